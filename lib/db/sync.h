/* Export, compare and stage, for one table: a whole load, or one step of a plan. */
#ifndef DL_SYNC_H
#define DL_SYNC_H

#include "db/client.h"
#include "delta/split.h"
#include "join/join.h"
#include "sql/load.h"

enum sync_fetch {
    FETCH_ROWS,
    FETCH_KEYS,    /* no row is an update */
    FETCH_NOTHING, /* every row is an insert, and there need be no key */
};

struct sync {
    const struct database *database;
    struct reader *source;
    struct load_settings settings; /* with its catalog entry, and the user's own rules */
    struct split_settings split;
    struct split_outputs outputs; /* any tables of rows to write on the way */
    enum join_type join_type;
    enum duplicates duplicates;
    const struct resources *resources;
    enum sync_fetch fetch;
    const char
        *scope; /* what follows the table's alias in the export, if not the settings' scope */
    bool may_load_directly;

    /* Results. */
    uint64_t compared[OP_DELETE + 1], changed[OP_DELETE + 1];
    struct load *load;
};

/* Reads the source to its end, and stages what differs. `client` is NULL if the script is saved. */
void sync_stage(struct sync *sync, struct script *script, const struct client *client, size_t part);

/* Applies the staged tables. With a client, runs the script, and takes `changed` from the database;
 * without, `changed` is what was staged. */
void sync_apply(struct sync *syncs, size_t count, struct script *script, struct client *client,
                bool commit);
/* The script that a client runs. Its errors will name the source's lines. */
struct script *sync_script_for(struct client *client, struct sync *syncs);

/* Rows that matched and were not changed; and changes that were left out. */
uint64_t sync_unchanged(const struct sync *sync);
uint64_t sync_left_out(const struct sync *sync);

#endif
