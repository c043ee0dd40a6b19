/* Stands in for the database where nothing can be staged: for a user who may only read, or a table
 * that is not there yet. Values are then the same only if our own comparison says so, so it may see
 * a change where the database would not, but it misses none. */
#ifndef DL_ESTIMATE_H
#define DL_ESTIMATE_H

#include "sync/sync.h"

bool estimate_is_needed(const struct sync *sync, const struct steps *steps);
/* Sets the sync's `changed`, and writes its delta. */
void estimate(struct sync *sync);

#endif
