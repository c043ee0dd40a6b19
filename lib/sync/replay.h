/* Applies a saved delta (saved.h), or takes it back, row for row. */
#ifndef DL_REPLAY_H
#define DL_REPLAY_H

#include "sync/sync.h"

/* The sync's source is the delta, and its settings are those of the load that saved it. This does
 * the work of both sync_stage and sync_apply. */
void replay(struct sync *sync, bool is_undo, bool is_dry_run);

#endif
