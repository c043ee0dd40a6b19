/* Remembers, as hashes, the table's rows that the comparison found to differ, so that one which
 * someone changes before we have locked it is not overwritten. The rows are read again the same
 * way, so no value has to survive a journey into the stage. */
#ifndef DL_SEEN_H
#define DL_SEEN_H

#include "db/export.h"
#include "join/router.h"
#include "load/load.h"

struct seen *seen_new(void);
/* For a saved delta, where a value may have gained or lost quotes: one of the rows that it expects.
 */
void seen_add_saved(struct seen *seen, struct span row, size_t columns);
/* A router that passes pairs on to a split that writes only a delta. */
const struct router *seen_router(struct seen *seen, const struct router *split);
/* Under the locks: fails unless every row to be updated or deleted is as it was. `fetched` has the
 * columns that were read. */
void seen_verify(struct seen *seen, struct connection *connection, const struct load *load,
                 struct export fetched, bool must_know_which);
/* Afterwards, if it had to know: whether this is one of those rows. */
bool seen_is_staged(const struct seen *seen, struct span row);

#endif
