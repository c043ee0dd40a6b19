/* Carries out a plan on many databases. Each target is one transaction in a process of its own, so
 * one that fails is left as it was and does not stop the others.
 *
 * The source is read first, into a snapshot that they share. But a first copy into one database is
 * tried live, with the source read as it is loaded, which is faster and needs no disk. If that try
 * finds that it needs the snapshot after all, it is rolled back, and the usual way follows. */
#ifndef DL_MIGRATE_H
#define DL_MIGRATE_H

#include "migrate/plan.h"
#include "sync/sync.h"

enum tally {
    TALLY_INSERTED,
    TALLY_UPDATED,
    TALLY_DELETED,
    TALLY_UNCHANGED,
    TALLY_IGNORED,
    TALLY_REJECTED,
    TALLY_CASCADED,
    TALLY_SOURCE_READ,
    TALLY_TARGET_READ,
    TALLIES
};

enum verdict { VERDICT_FAILED, VERDICT_UNKNOWN, VERDICT_DONE, VERDICTS };

/* Shared between the target's process and its parent. */
struct outcome {
    enum verdict verdict; /* always true, however the process ends */
    bool needs_snapshot;  /* after a live try */
    char error[2048];
    uint64_t tallies[][TALLIES]; /* per entry */
};

struct target {
    const struct database *database;
    struct outcome *outcome;
};

struct migration {
    struct plan plan;
    struct sync *syncs;            /* for each entry, as its options have it */
    const struct database *source; /* NULL for a folder */
    struct spill snapshot;
    struct {
        struct target *items;
        size_t count, capacity;
    } targets;
    struct resources resources; /* for all the jobs together */
    size_t jobs;
    bool is_live;
    bool no_delete, no_load, dry_run, only_compares, create;
    const char *script_folder; /* scripts go here in place of being run */
    const char *reject_folder; /* each target's bad rows go into a folder of its own in this */
};

/* Fails if an entry's options cannot go with the rest of its row. */
void migrate_check_entry(const struct migration *migration, size_t index);
/* Whether to set `is_live`, and leave any snapshot to migrate. */
bool migrate_may_be_live(const struct migration *migration);
/* Counts the targets that had each verdict. */
void migrate(struct migration *migration, size_t verdicts[VERDICTS]);
/* Unless the path is NULL, or it is there. */
void migrate_make_folder(const char *path);
/* The work of one target's process. */
void migrate_target(const struct migration *migration, size_t index,
                    const struct resources *resources);

/* Whether any target that was done had a row inserted, updated or deleted. */
bool report_has_changes(const struct migration *migration);
void report_heading(const struct migration *migration, struct buf *out);
void report_as_table(const struct migration *migration, struct buf *out);
/* The members of a JSON object, each after a comma. */
const char *report_as_json(const struct migration *migration);

#endif
