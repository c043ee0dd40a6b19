/* Reads the rows that a source is compared with: all those in scope, just those with the source's
 * keys (few.h), or a copy of them from an earlier run (state/state.h). */
#ifndef DL_SYNC_TARGET_H
#define DL_SYNC_TARGET_H

#include "sync/rules.h"

/* Whether there are at least so many. `from` is what follows FROM. */
bool target_has_rows(struct connection *connection, const char *from, size_t count);
/* What follows FROM, for the rows in scope; NULL if there are none. */
const char *target_in_scope(const struct sync *sync);
/* `from` is that. *source may be replaced by a reader of the same rows. */
struct reader *target_open(struct sync *sync, const struct sync_rules *rules,
                           const struct steps *steps, const char *from, struct reader **source);
void target_close(struct sync *sync, struct reader *rows);
/* Once the load has changed the table: brings the state up to date with that. */
void target_note_changes(struct sync *sync);

#endif
