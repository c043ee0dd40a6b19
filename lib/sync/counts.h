/* Reports what one table's sync did, in --stats and in a line of text. */
#ifndef DL_COUNTS_H
#define DL_COUNTS_H

#include "sync/sync.h"

void counts_to_stats(const struct sync *sync);
/* For a load that is not committed; `caveat` ends the line. */
void counts_print(const struct sync *sync, struct output *counts, const char *caveat);
/* Commits, and prints the line unless `counts` is NULL. Whatever can fail does so before the
 * commit. After it, the process ends with `status` come what may. */
void counts_commit(const struct sync *sync, struct output *counts, int status);

#endif
