/* Checks one row of a delta, and fits its values to their columns. */
#ifndef DL_STAGE_ROW_H
#define DL_STAGE_ROW_H

#include "load/load.h"

struct staging {
    struct fields fields;
    struct destination destination;
    struct rowset batch;
    struct buf unquoted, fitted;
    bool has_rows;
};

struct staged_row {
    const struct block *block;
    size_t index;
    enum op op;
    uint64_t line;
};

/* Adds the row, which is in the staging's fields, to its batch. */
void stage_row(struct load *load, const struct staged_row *row);

#endif
