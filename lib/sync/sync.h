/* Export, compare and stage, for one table: a whole load, or one table of a plan. */
#ifndef DL_SYNC_H
#define DL_SYNC_H

#include "db/export.h"
#include "db/run.h"
#include "delta/split.h"
#include "join/join.h"
#include "sync/ledger.h"

enum sync_fetch {
    FETCH_ROWS,
    FETCH_KEYS,    /* no row is an update */
    FETCH_NOTHING, /* every row is an insert, and there need be no key */
};

/* For a source that is a database. */
struct typed_source {
    const struct dialect *dialect;
    const struct export *export;
};

struct sync {
    struct run *target; /* through which it is read; may be NULL if nothing is fetched */
    struct reader *source;
    struct typed_source typed_source;
    struct load_settings settings; /* with its catalog entry, and the user's own rules */
    struct split_settings split;
    struct output
        *tables[OP_DELETE + 1]; /* of the rows, by what they turn out to be; may be NULL */
    enum join_type join_type;
    enum duplicates duplicates;
    const struct resources *resources;
    enum sync_fetch fetch;
    bool by_whole_rows; /* there is no key; see whole_rows.h */
    bool may_load_directly;
    struct output *reject_output; /* if set, bad rows go here, and the rest are loaded */
    struct row_limit reject_limit;
    struct capture *capture;  /* if set, it gets the changes */
    const char *state_folder; /* if set, the table's rows are remembered there */

    /* Results. */
    uint64_t compared[OP_DELETE + 1], changed[OP_DELETE + 1];
    struct load *load;
    struct ledger ledger;
    struct export fetched; /* the columns that were read */
    struct seen *seen;
    struct state *state;
    uint64_t target_rows_read, salt;
};

/* Reads the source to its end, and stages what differs. `steps` are the target's own, or a script.
 */
void sync_stage(struct sync *sync, struct steps *steps, size_t part);

/* Applies the staged tables, short of the commit. If the steps are run, `changed` is what the
 * database did, or would do; if not, it is what was staged. */
void sync_apply(struct sync *syncs, size_t count, struct steps *steps, bool is_dry_run);

/* After the commit, or in place of one. */
void sync_save_state(const struct sync *sync);

bool sync_finds_deletes(const struct sync *sync);
/* Rows that matched and were not changed; changes that were left out; and rows set aside. */
uint64_t sync_unchanged(const struct sync *sync);
uint64_t sync_left_out(const struct sync *sync);
uint64_t sync_rejected(const struct sync *sync);
/* Says what else happened, even when nobody is watching: cascades, and rows set aside. */
void sync_notice(const struct sync *sync);

#endif
