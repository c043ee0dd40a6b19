/* Deletes from a table with no key just so many copies of each row; see struct surplus. The steps
 * must be run. Each of these does nothing for any other load. */
#ifndef DL_SURPLUS_H
#define DL_SURPLUS_H

#include "load/load.h"

/* Once the inserts are staged. One that would be stored just as a row that is to go is no change,
 * so both are dropped. Then the deletes are counted. */
void surplus_settle(struct load *load);
/* What follows FROM, for the rows of which some copies are to go; NULL if there are none. */
const char *surplus_rows(const struct load *load);
void surplus_delete(const struct load *load);

#endif
