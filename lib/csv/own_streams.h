/* The columns that mark the two streams that only we write. See deltaload-streams(5). */
#ifndef DL_OWN_STREAMS_H
#define DL_OWN_STREAMS_H

#include "base/alloc.h"

#define DELTA_OP "_op"
#define JOINED_MARK "_match"

static inline bool own_streams_has_header(const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcasecmp(names->items[i], i ? JOINED_MARK : DELTA_OP) == 0)
            return true;
    return false;
}

#endif
