/* The lines among a file's rows that are not rows. A real row that was skipped would become a
 * delete, so each kind is one that our own writers never produce. */
#ifndef DL_SKIPPING_H
#define DL_SKIPPING_H

#include "base/buf.h"

struct skipping {
    struct span headers[2]; /* in canonical form, without and with a byte-order mark */
    bool has_quoted_header; /* so "","" is how this file spells an empty row */
    /* For a row's first and second bytes: a bit for each of those three that has it there. */
    uint8_t first[256], second[256];
};

static inline bool skipping_may_apply(const struct skipping *skipping, const char *row)
{
    return skipping->first[(uint8_t)row[0]] & skipping->second[(uint8_t)row[1]];
}

/* The headers are canonical, and must last. NULL if nothing may be skipped. */
struct skipping *skipping_new(struct span header, struct span marked_header, size_t columns);
/* `skipping` may be NULL. */
bool skipping_is_header(const struct skipping *skipping, struct span row);
bool skipping_is_empty_row(const struct skipping *skipping, struct span row);

#endif
