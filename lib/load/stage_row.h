/* Checks one row of a delta, and fits its values to their columns. */
#ifndef DL_STAGE_ROW_H
#define DL_STAGE_ROW_H

#include "load/load.h"

struct staging {
    struct fields fields;
    struct destination destination;
    struct rowset batch;
    struct buf unquoted, fitted;
    bool has_rows, is_row_sound;
    uint64_t deletes;
};

struct staged_row {
    const struct block *block;
    size_t index;
    const char *role; /* one of STAGED_ */
    uint64_t line;
    uint64_t place_of_delete; /* for one that is on no line, from 1 */
};

/* Adds the row, which is in the staging's fields, to its batch; false if it is rejected. */
bool stage_row(struct load *load, const struct staged_row *row);

#endif
