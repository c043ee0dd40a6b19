/* Dates and times as they are spelled in extracts. */
#ifndef DL_INSTANT_H
#define DL_INSTANT_H

#include <time.h>

#include "base/buf.h"

enum { DAY_SECONDS = 86400 };

struct instant {
    int64_t seconds; /* since 1970 in UTC, which is assumed where no offset is given */
    uint32_t nanoseconds;
    int32_t offset_seconds;
    bool has_date, has_time, has_offset;
};

/* Reads `date_format`, a strptime(3) format that may be NULL, or else ISO 8601: a date, a time or
 * both, with T or a space, and with seconds, fraction and offset optional. */
bool instant_parse(struct span text, const char *date_format, struct instant *instant);

/* The format alone, with no falling back on ISO 8601. */
bool instant_parse_as(struct span text, const char *date_format, struct instant *instant);
/* Whether the text is spelled well enough, but names no day or time that there is. */
bool instant_is_impossible(struct span text, const char *date_format);

/* Whether the format, which may be NULL, reads some date or time that a database exports as another
 * one, as %Y-%d-%m does. */
bool instant_format_misreads_iso(const char *format);

static inline bool instant_equal(const struct instant *a, const struct instant *b)
{
    return a->seconds == b->seconds && a->nanoseconds == b->nanoseconds;
}

/* Appends the instant's date, time or both, at its own offset but without it, as ISO 8601 with a
 * space. A fraction has only the digits that it needs. */
void instant_add(struct buf *out, const struct instant *instant);
/* As in +05:30. Any seconds are dropped. */
void instant_add_offset(struct buf *out, const struct instant *instant);
/* ISO 8601 has no room for an offset's seconds, so such an instant is to be written in UTC. */
static inline void instant_fit_offset(struct instant *instant)
{
    if (instant->offset_seconds % 60)
        instant->offset_seconds = 0;
}

/* Both, where it has an offset, so that the text reads back as the same instant. */
void instant_add_iso(struct buf *out, struct instant instant);

/* What a clock at the instant's own offset shows. */
struct tm instant_clock(const struct instant *instant);
/* In the years 1 to 9999. */
bool instant_is_in_range(const struct instant *instant);
/* The nanoseconds that the last of so many places after the point is worth. */
uint32_t instant_unit(int places);

#endif
