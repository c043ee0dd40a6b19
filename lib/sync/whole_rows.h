/* Compares a source with a table as multisets of rows, for a table with no key. A row that the
 * source has twice and the table three times is deleted once, and nothing is ever an update. */
#ifndef DL_WHOLE_ROWS_H
#define DL_WHOLE_ROWS_H

#include "sync/rules.h"

/* Before the table is read: adds to the export what its rows are to be known by. */
void whole_rows_mark(struct sync *sync, struct export *export);
/* Routes the source's rows that the table lacks as new, and notes the table's surplus in the load's
 * settings. The target's rows are those of that export. */
void whole_rows_compare(struct sync *sync, const struct sync_rules *rules, const struct join *join);

#endif
