/* A time zone's offsets, as the C library gives them. */
#ifndef DL_ZONE_H
#define DL_ZONE_H

#include <stdint.h>

/* NULL if the system has no zone of that name. It sets TZ for a moment, so call it before there are
 * threads. */
const struct zone *zone_load(const char *name);
const char *zone_name(const struct zone *zone);

/* How many times the zone's clocks showed `clock`, which is in seconds from 1970: 0, 1 or 2. If
 * once, *offset is what they were ahead of UTC. */
int zone_find_offset(const struct zone *zone, int64_t clock, int32_t *offset);

#endif
