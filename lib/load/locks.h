/* Keeps other writers from the rows that a load is about, and from no others where that is safe: a
 * unique index stops a key from coming twice, and nothing could reach the rows that the delta does
 * not name. Otherwise the whole table is locked. */
#ifndef DL_LOCKS_H
#define DL_LOCKS_H

#include "load/load.h"

/* At the start of the transaction. It calls proofs_ask. */
void locks_take(struct steps *steps, struct load **loads, size_t count);
/* After the other checks: refuses a row that was replaced just as it was being locked. */
void locks_check(const struct load *load);

#endif
