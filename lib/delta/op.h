/* The delta stream's words. */
#ifndef DL_OP_H
#define DL_OP_H

#include "csv/own_streams.h"
#include "csv/partial.h"

#define DELTA_CHANGED "_changed"

enum op { OP_UNCHANGED, OP_INSERT, OP_UPDATE, OP_DELETE, OP_UPSERT, OP_COUNT };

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
