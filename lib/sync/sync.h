/* Export, compare and stage, for one table: a whole load, or one table of a plan. */
#ifndef DL_SYNC_H
#define DL_SYNC_H

#include "db/export.h"
#include "db/run.h"
#include "delta/split.h"
#include "join/join.h"
#include "sync/extract.h"
#include "sync/ledger.h"

/* What is done with a column of the source that the table lacks. */
enum new_columns { NEW_COLUMNS_ERROR, NEW_COLUMNS_IGNORE, NEW_COLUMNS_ADD };

struct sync {
    struct run *target; /* through which it is read; may be NULL if nothing is fetched */
    struct extract *extract;
    struct reader *source;         /* see sync_open_source */
    struct load_settings settings; /* with its catalog entry, and the user's own rules */
    struct split_settings split;
    struct output
        *tables[OP_DELETE + 1]; /* of the rows, by what they turn out to be; may be NULL */
    enum join_type join_type;
    enum duplicates duplicates;
    const struct resources *resources;
    bool fetches_nothing; /* every row is an insert, and there need be no key */
    enum new_columns new_columns;
    struct design *design; /* if the table is to be made */
    bool by_whole_rows;    /* there is no key; see whole_rows.h */
    bool is_planned;
    bool may_load_directly;
    struct output *reject_output; /* if set, bad rows go here, and the rest are loaded */
    struct row_limit reject_limit;
    struct capture *capture;  /* if set, it gets the changes */
    const char *state_folder; /* if set, the table's rows are remembered there */

    /* Results. */
    uint64_t compared[OP_DELETE + 1], changed[OP_DELETE + 1];
    struct load *load;
    struct strings added_columns;
    struct ledger ledger;
    struct export fetched; /* the columns that were read */
    struct seen *seen;
    struct state *state;
    uint64_t target_rows_read, salt;
};

/* For a source that is a database, once its extract has an export. */
void sync_start_export(const struct sync *sync, struct connection *connection);
/* Once it has a catalog entry. */
void sync_open_source(struct sync *sync);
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
/* The table's columns that the source lacks, other than those that the load or the database sets.
 */
struct strings sync_missing_columns(const struct sync *sync);
/* Says what else happened, even when nobody is watching: what a new table lacks, new columns,
 * rows set aside, and cascades. */
void sync_notice(const struct sync *sync);

#endif
