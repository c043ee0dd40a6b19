/* Finds, in sets, the staged rows that would break a CHECK, a foreign key or a unique index, so
 * that they need not be looked for one by one (db/trial.h). The database evaluates each constraint.
 *
 * A screen may miss a row, but must never blame a good one. So a constraint on a column that is not
 * staged is passed over. And where a trigger might mend a row, or a policy hide its parent, the row
 * is only a suspect, which is tried on its own. */
#ifndef DL_SCREENS_H
#define DL_SCREENS_H

#include "load/load.h"

/* Screens all the loads, until no more rows fall. */
void screens_run(struct load **loads, size_t count);

/* Whether a trigger could alter a row before its constraints are checked. */
bool screens_rows_may_be_mended(const struct load *load);
/* Rejects the row, or else suspects it. */
void screens_blame(struct load *load, bool is_sure, int64_t line, const char *reason);

/* For a reason, as in: "a", "b". */
const char *screens_quote_names(const struct strings *columns);

#endif
