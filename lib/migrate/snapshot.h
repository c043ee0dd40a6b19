/* The source's rows for every step of a plan, read once and kept on disk for all the targets. */
#ifndef DL_SNAPSHOT_H
#define DL_SNAPSHOT_H

#include <stdatomic.h>

#include "db/export.h"
#include "io/spill.h"
#include "migrate/plan.h"

struct snapshot {
    struct spill spill;
    struct snapshot_part {
        const char *name;
        struct export export; /* has no columns if the part is a file's bytes */
    } * parts;
    size_t count;
    const struct layout *layout;
    const struct database *database;

    /* Shared with the processes that are started before the rows are there. */
    struct snapshot_contents {
        atomic_bool is_whole;
        struct extent extents[];
    } * contents;
};

/* Reads only the catalog; follow with snapshot_take. */
struct snapshot snapshot_of_database(const struct plan *plan, const struct database *database,
                                     const char *temp_dir);
/* Reads all tables in one transaction, unless the snapshot is whole already. */
void snapshot_take(struct snapshot *snapshot);
/* From files named after the tables. */
struct snapshot snapshot_of_folder(const struct plan *plan, const char *folder,
                                   const struct layout *layout, const char *temp_dir);

/* Any number of processes may read a part at once. No row comes until the snapshot is whole.
 * `wanted` finds a file's header. */
struct reader *snapshot_open(const struct snapshot *snapshot, size_t step,
                             const struct strings *wanted);

#endif
