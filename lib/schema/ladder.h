/* The types that a new column could have, narrowest first. The first is the one that its
 * source's type calls for. So PostgreSQL's timestamptz has, in
 * MySQL,
 *
 *   timestamp(6)   datetime(6)   longtext
 *
 * and it is the second if some value is before 1970, or the third if one is infinity. */
#ifndef DL_LADDER_H
#define DL_LADDER_H

#include "schema/design.h"

/* Sets the column's `ladder`, `type` and `is_surveyed`. *row_characters is what bounded text has
 * taken of the row so far. */
void ladder_start(const struct design *design, struct designed_column *column, int *row_characters);
/* Climbs until the value, which is not NULL, fits. False if it fits none. */
bool ladder_climb(const struct design *design, struct designed_column *column, struct span value,
                  struct buf *scratch);
/* For values that cannot be surveyed: a number of no known size gets the widest type. */
void ladder_widen(const struct design *design, struct designed_column *column);
/* Makes it just this. */
void ladder_fix(const struct design *design, struct designed_column *column,
                const char *declaration);

#endif
