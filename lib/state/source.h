/* A database that is a source, read through its state. */
#ifndef DL_STATE_SOURCE_H
#define DL_STATE_SOURCE_H

#include "state/state.h"

/* The export's rows. `folder` may be NULL, and so may `table`, which is for an export of that
 * table's own columns. *state is set to NULL if they come straight from the database. */
struct input *source_read(struct connection *connection, const struct export *export,
                          const struct table *table, const char *folder, struct state **state);

#endif
