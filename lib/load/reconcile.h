/* The database says which keys are the same. The comparison pairs only those that are spelled
 * alike, so under a collation that ignores accents, a key that goes from resume to résumé comes as
 *
 *   insert  résumé
 *   delete  resume
 *
 * The insert then finds its row in the table and becomes an update, and the delete is cancelled.
 *
 * A source that has both spellings must be refused, so the database needs witnesses: the deletes,
 * even those that are left out; or, if deletes are not looked for, the rows that are unchanged. */
#ifndef DL_RECONCILE_H
#define DL_RECONCILE_H

#include "load/load.h"

/* Once the rows are staged: whether any insert has a row, or might. If so, stage the whole delta
 * once more, for its witnesses. */
bool reconcile_begin(struct load *load);
/* Cancels the deletes of the keys in this table, which has them under their staged names. */
void reconcile_cancel_deletes(const struct load *load, const char *keys);
/* Under the lock, before the checks; and after them. */
void reconcile_resolve(struct load *load);
void reconcile_settle(struct load *load);

#endif
