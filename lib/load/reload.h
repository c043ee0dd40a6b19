/* Deletes every row in a load's extent, before any is loaded. */
#ifndef DL_RELOAD_H
#define DL_RELOAD_H

#include "load/load.h"

/* Before any table is cleared, since one's extent may be found by a join to another. */
void reload_check(struct load *load);
/* Clears the tables that are reloaded, each after those that refer to it. */
void reloads_clear(struct load **loads, size_t count);
/* Once every table is loaded. */
void reload_prove(const struct load *load);

#endif
