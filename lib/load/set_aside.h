/* Keeps the stage in step with the rejects. Each of these does nothing unless rows are set aside.
 */
#ifndef DL_SET_ASIDE_H
#define DL_SET_ASIDE_H

#include "load/load.h"

/* Takes the rows that have been rejected since the last call out of the stage, and counts what is
 * left. Returns whether there were any. */
bool set_aside_withdraw(struct load *load);
/* Likewise for these rows, whether or not rows are set aside. */
void set_aside_drop(struct load *load, struct lines lines);
/* Whether there are rejects to withdraw. */
bool set_aside_is_pending(const struct load *load);

/* Leaves the load's `parked` rows out for now. They clash with rows that may yet be rejected
 * themselves, and then the second brings them back. The third rejects them for good. */
void set_aside_park(struct load *load);
void set_aside_unpark(struct load *load);
void set_aside_reject_parked(struct load *load);

/* Where only the database can say which keys are the same: cancels the deletes of the rows that
 * `keys` names. That is a load of the same table, with just the rejected rows' keys staged. */
void set_aside_spare(struct load *load, struct load *keys);
/* Cancels every delete, if a rejected row's key could not be read. */
void set_aside_withhold_deletes(struct load *load);

#endif
