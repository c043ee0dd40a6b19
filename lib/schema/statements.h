/* Turns designs into catalog entries, and into the statements that make their tables. */
#ifndef DL_SCHEMA_STATEMENTS_H
#define DL_SCHEMA_STATEMENTS_H

#include "schema/design.h"

/* A table of the source, and the one that its rows go into. That is a design's own, or else is
 * there already. */
struct counterpart {
    const struct table *source, *target;
    struct design *design; /* NULL if the table is there */
};

/* Once the designs among them are surveyed. A foreign key is carried over if its parent is one of
 * these. With `builds_first`, indexes and foreign keys are to be made before the rows go in, and
 * the catalog entries show them. */
void designs_settle(const struct counterpart *all, size_t count, bool builds_first);

#endif
