/* The updates that open a new version in a history. */
#ifndef DL_VERSIONS_H
#define DL_VERSIONS_H

#include "load/load.h"

/* Rows to insert. */
struct insertion {
    const char *values;       /* one for each of the load's columns */
    const char *more_columns; /* names that serve as values too, each after a comma */
    const char *from;         /* what follows FROM; it ends with a condition on s */
};

/* Marks them in the stage, and copies the versions that they will close. Sets the load's `versions`
 * and `new_versions`, unless there can be none. */
void versions_plan(struct load *load);

#endif
