/* A reader of another's rows, with some fields rewritten. Lines are kept. It has no `input` of its
 * own, so look at, set up and close the other. */
#ifndef DL_REWRITE_H
#define DL_REWRITE_H

#include "csv/reader.h"

struct rewritten_field {
    struct span field;
    size_t column;
    const struct reader *from;
    uint64_t line;
};

/* Appends the field in its new spelling, or returns false to leave it as it is. */
typedef bool rewriter(void *context, const struct rewritten_field *field, struct buf *out);

/* `columns` flags those that `rewrite` is called for. */
struct reader *rewrite_reader(struct reader *from, const bool *columns, rewriter *rewrite,
                              void *context);

#endif
