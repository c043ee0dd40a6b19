/* The source's rows for every table of a plan, read once and kept on disk for all the targets. */
#ifndef DL_SNAPSHOT_H
#define DL_SNAPSHOT_H

#include "db/export.h"
#include "io/spill.h"
#include "migrate/plan.h"

struct snapshot {
    struct spill spill;
    struct snapshot_part {
        const char *name;
        struct export export; /* has no columns if the part is a file's bytes */
        struct extent extent;
        const struct table *table; /* if the export has just its columns */
        struct state *state;
    } * parts;
    const struct layout *layout;
    const struct database *database; /* NULL for a folder */
};

/* Reads all the tables in one transaction. `state_folder` may be NULL. */
struct snapshot snapshot_of_database(const struct plan *plan, const struct database *database,
                                     const struct layout *layout, const char *temp_dir,
                                     const char *state_folder);
/* From files named after the tables. */
struct snapshot snapshot_of_folder(const struct plan *plan, const char *folder,
                                   const struct layout *layout, const char *temp_dir);

/* Any number of processes may read a part at once. `wanted` finds a file's header. */
struct reader *snapshot_open(const struct snapshot *snapshot, size_t entry,
                             const struct strings *wanted);

#endif
