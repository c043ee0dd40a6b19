/* Makes the tables, and the columns, that sources have and their target lacks. */
#ifndef DL_CREATE_H
#define DL_CREATE_H

#include "sync/sync.h"

/* Gives a design to each sync that has no catalog entry, and then an entry. Such a sync's
 * settings.table is the name to make, and its extract has been kept. */
void create_design(struct sync *syncs, size_t count, const struct dialect *dialect);
/* Whether the load can go only into a script that goes nowhere: there is no database yet, a check
 * may not stage its rows, or a definition would outlast the run. */
bool create_must_pretend(const struct sync *syncs, size_t count, bool is_dry_run);
/* Before those syncs are staged. */
void create_tables(const struct sync *syncs, size_t count, struct steps *steps);
/* Once the rows are in: the indexes and foreign keys that were left until then. */
void create_constraints(const struct sync *syncs, size_t count, struct steps *steps);

/* Does as sync->new_columns says, once the source is open. */
void create_new_columns(struct sync *sync, struct steps *steps);

#endif
