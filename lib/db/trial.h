/* Runs a load's changes, and finds the rows that the database refuses.
 *
 * All the rows are tried at once. If that fails, they are tried some at a time, each try under a
 * savepoint, and what goes in is kept. With eight rows, of which 3 breaks a rule and 5 needs a
 * unique value that 7 gives up:
 *
 *   1-8 fails, 1-4 fails, 1-2 goes in, 3 fails, 4 goes in, 5 fails, 6 and then 7-8 go in
 *   and again, from the last: 5 goes in, and 3 fails for good
 *
 * So of two rows that clash it is the later that fails. A row that fails for good is rejected, or
 * ends the process with its line. */
#ifndef DL_DB_TRIAL_H
#define DL_DB_TRIAL_H

#include "db/connection.h"
#include "load/steps.h"

/* Returns how many rows the counted change had. Sets *is_lost if a trigger that refused a row ended
 * the transaction with it; such rows have then been rejected, and the load can begin again. */
uint64_t trial_run(struct connection *connection, const struct trial *trial, bool *is_lost);

#endif
