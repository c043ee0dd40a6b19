/* What is done to canonical rows as they are read: NULLs are spelled our way, and columns are
 * dropped or put in order. Local numbers and dates are another matter: see spelling/spelling.h. */
#ifndef DL_RESPELLING_H
#define DL_RESPELLING_H

#include "csv/irregular.h"
#include "csv/scan.h"
#include "csv/skipping.h"

/* All zeroes is none. */
struct respelling {
    const char *null_marker;
    bool empty_is_null;
    size_t unnamed_columns; /* at the end of each row; they must be empty, and are dropped */
    const size_t *order;    /* for each field of the result, its place in the record; or NULL */
    const struct skipping *skipping; /* or NULL */
};

static inline bool respelling_is_needed(const struct respelling *respelling)
{
    return respelling->null_marker || respelling->empty_is_null || respelling->unnamed_columns ||
           respelling->order;
}

/* Replaces `out` by the scan's rows, respelled, as far as any fault. `syntax` is the scan's. */
struct record respelling_apply(const struct respelling *respelling, const struct scan *scan,
                               const struct syntax *syntax, struct buf *out);

#endif
