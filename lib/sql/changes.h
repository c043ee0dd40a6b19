/* The set-based statements that change a table. */
#ifndef DL_CHANGES_H
#define DL_CHANGES_H

#include "sql/load.h"

/* Settles, under the lock, which upserts are inserts and which inserts are revivals. */
void changes_resolve(const struct load *load);
/* After the checks: settles which updates are new versions, and counts the rows to change. */
void changes_plan(const struct load *load);

enum { CHANGES_DELETES = 1, CHANGES_LOADS = 2 };
void changes_apply(const struct load *load, unsigned which);

/* Where foreign keys are checked row by row: the assignments that let rows which refer to each
 * other be deleted in any order. Else "". `table` may be NULL. */
const char *unlink_from_own_table(const struct dialect *dialect, const struct table *table);

#endif
