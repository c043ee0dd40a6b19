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

    /* The rows that are being sent, and the line of each, for an error that comes late. */
    const struct destination *destination;
    struct buf lines;
    struct spill older_lines;
};

struct run *run_new(struct connection *connection, const struct resources *resources);
/* See loads_take_turns. */
void run_take_turns(struct run *run, struct table_name *tables, size_t count);

/* Returns only if it is committed; see diag_commit_begins. */
void run_commit(struct run *run);
void run_rollback(struct run *run);

#endif
