/* Decides from a file's first rows how each column is read; see spelling.h. */
#ifndef DL_SETTLE_H
#define DL_SETTLE_H

#include "spelling/column.h"

struct spelled_columns {
    struct spelled_column *items;
    size_t count, capacity;
    bool sets_rows_aside;
};

/* The columns of one file that must be looked at, in order. */
struct settlement {
    struct settled_column *items;
    size_t *indexes;
    size_t count;
};

/* NULL if there are none. Call for each file in turn. */
struct settlement *settle_columns(struct spelled_columns *columns, struct block *sample);

#endif
