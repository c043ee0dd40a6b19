/* The set-based statements that change a table. */
#ifndef DL_CHANGES_H
#define DL_CHANGES_H

#include "load/load.h"

/* Settles, under the lock, which upserts are inserts and which inserts are revivals. */
void changes_resolve(const struct load *load);
/* After the checks: settles which updates are new versions, and counts the rows to add. */
void changes_plan(struct load *load);
/* The pairs of s and x that are updated in place; "" if there can be none. */
const char *changes_update_condition(const struct load *load);

enum { CHANGES_DELETES = 1, CHANGES_LOADS = 2 };
/* `is_alone` if no other table is loaded. */
void changes_apply(struct load *load, unsigned which, bool is_alone);

/* Where foreign keys are checked row by row: the assignments that let rows which refer to each
 * other be deleted in any order. Else "". */
const char *changes_unlinking(const struct load *load);

#endif
