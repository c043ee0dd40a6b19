/* Where nothing can be deleted and the source is small beside the table, only the table's rows with
 * the source's keys need be read. */
#ifndef DL_FEW_H
#define DL_FEW_H

#include "sync/rules.h"

/* May read *source ahead, and then replaces it. Returns a condition on x that holds for every row
 * which the source could pair with, or "" if all are to be read. `from` has the rows in scope. */
const char *few_condition(const struct sync *sync, const struct sync_rules *rules,
                          struct reader **source, const char *from);

#endif
