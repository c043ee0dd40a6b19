/* Runs a load's steps on a connection. A refusal, or an error of the database's, ends the process,
 * and names the source's line where a row is at fault. */
#ifndef DL_RUN_H
#define DL_RUN_H

#include "base/resources.h"
#include "db/connection.h"
#include "io/spill.h"
#include "load/load.h"

struct run {
    struct steps steps;
    struct connection *connection;
    bool is_lost; /* a trigger has ended the transaction, so steps are passed over */

    /* The rows that are being sent, and the line of each, for an error that comes late. */
    const struct destination *destination;
    struct buf lines;
    struct spill older_lines;
};

struct run *run_new(struct connection *connection, const struct resources *resources);
/* See loads_take_turns. */
void run_take_turns(struct run *run, struct table_name *tables, size_t count);

/* Whether temporary tables can be made. */
bool run_may_stage(struct run *run);

/* Changes that may have to be taken back, to be made again without some rows. The second is false
 * if the whole transaction has gone with them. */
void run_mark_pass(struct run *run);
bool run_undo_pass(struct run *run);

/* Returns only if it is committed; see diag_commit_begins. */
void run_commit(struct run *run);
void run_rollback(struct run *run);

#endif
