/* Finds which row a set-based change failed on, since databases seldom say. */
#ifndef DL_CULPRIT_H
#define DL_CULPRIT_H

#include "db/connection.h"
#include "load/steps.h"

/* `sql` has just failed, after a savepoint. Returns the line of a row that fails in the same way,
 * and leaves that row's error in the connection; or 0, and the error as it was. The transaction is
 * then fit only to be rolled back. */
uint64_t culprit_of_change(struct connection *connection, const char *sql, const struct step *step);

#endif
