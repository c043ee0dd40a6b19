/* The delta stream's words. */
#ifndef DL_OP_H
#define DL_OP_H

#include "base/span.h"

#define DELTA_OP "_op"
#define DELTA_CHANGED "_changed"
/* An empty column that marks a table from which rows were rejected, so none is a delete. */
#define PARTIAL_MARK "_partial"

enum op { OP_UNCHANGED, OP_INSERT, OP_UPDATE, OP_DELETE, OP_UPSERT, OP_COUNT };

static inline bool is_partial_mark(const char *name)
{
    return strcasecmp(name, PARTIAL_MARK) == 0;
}

static inline const char *op_name(enum op op)
{
    static const char *const names[] = {"unchanged", "insert", "update", "delete", "upsert"};
    return names[op];
}

/* OP_COUNT if there is none. */
static inline enum op op_named(struct span word)
{
    enum op op = OP_UNCHANGED;
    while (op < OP_COUNT && !span_is_ignoring_case(word, op_name(op)))
        op++;
    return op;
}

#endif
