/* What the database confirms, under the lock, before it changes a table. Each check only notes a
 * reason; steps_refuse acts on them. */
#ifndef DL_CHECKS_H
#define DL_CHECKS_H

#include "load/load.h"

/* What makes the table unsafe to load at all. */
void checks_obstacles(const struct load *load);
void checks_still_empty(const struct load *load);
/* Rows that these find fault with in themselves may be set aside. */
void checks_before(struct load *load);
/* Among the staged rows or, after a direct load, in the table. */
void checks_no_key_twice(struct load *load);

#endif
