#include "migrate/migrate.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "io/child.h"
#include "migrate/snapshot.h"

static struct outcome *own_outcome;

static void note_error(struct outcome *outcome, const char *message)
{
    struct span kept = text_prefix(span_of(message), sizeof outcome->error - 1);
    memcpy(outcome->error, kept.data, kept.size);
}

static void note_own_error(const char *message)
{
    if (diag_commit_state() == COMMIT_NONE)
        own_outcome->verdict = VERDICT_FAILED;
    note_error(own_outcome, message);
}

static pid_t start_target(const struct migration *migration, size_t index,
                          const struct resources *share)
{
    struct target *target = &migration->targets.items[index];
    target->outcome = child_share(sizeof *target->outcome +
                                  migration->plan.count * sizeof *target->outcome->tallies);
    pid_t child = child_fork();
    if (child)
        return child;
    own_outcome = target->outcome;
    diag_start(format("%s: target %s", diag_program(), quoted(target->database->label)));
    diag_on_failure(note_own_error);
    migrate_target(migration, index, share);
    _exit(EXIT_SUCCESS);
}

static void await_one(const struct migration *migration, const pid_t *children)
{
    int status;
    pid_t ended;
    while ((ended = wait(&status)) < 0)
        if (errno != EINTR)
            fail_system("could not wait for a process");
    for (size_t i = 0; i < migration->targets.count; i++) {
        const struct target *target = &migration->targets.items[i];
        if (children[i] == ended && target->outcome->verdict != VERDICT_DONE &&
            !*target->outcome->error && !target->outcome->needs_snapshot) {
            note_error(target->outcome, format("its process %s", child_describe_end(status)));
            notice("target %s: %s", quoted(target->database->label), target->outcome->error);
        }
    }
}

void migrate_make_folder(const char *path)
{
    if (path && mkdir(path, 0777) != 0 && errno != EEXIST)
        fail_system("could not create the folder %s", quoted(path));
}

static void load_targets(struct migration *migration)
{
    const struct resources *all = &migration->resources;
    size_t count = migration->targets.count;
    size_t jobs =
        MIN(MIN(migration->jobs, count), MAX(all->memory_bytes / 2 / RESOURCES_MIN_MEMORY, 1));
    /* Staging runs beside each job's comparison, and needs some of its share. */
    struct resources share = {
        MAX(all->memory_bytes / jobs - RESOURCES_MIN_MEMORY / 2, RESOURCES_MIN_MEMORY),
        MAX(all->threads / jobs, 1), all->temp_dir};
    resources_settle(&share);
    migrate_make_folder(migration->script_folder);
    migrate_make_folder(migration->reject_folder);

    pid_t *children = NEW_ARRAY(pid_t, count);
    for (size_t i = 0; i < count + jobs; i++) {
        if (i >= jobs)
            await_one(migration, children);
        if (i < count)
            children[i] = start_target(migration, i, &share);
    }
    free(children);
}

bool migrate_may_be_live(const struct migration *migration)
{
    return migration->create && migration->source && migration->targets.count == 1 &&
           !migration->targets.items->database->engine->dialect->ddl_commits &&
           !migration->script_folder && !migration->reject_folder && !migration->only_compares &&
           !migration->dry_run && !migration->syncs->state_folder;
}

void migrate(struct migration *migration, size_t verdicts[VERDICTS])
{
    load_targets(migration);
    if (migration->is_live && migration->targets.items->outcome->needs_snapshot) {
        migration->is_live = false;
        diag_commit_refused();
        snapshot_of_database(migration);
        diag_commit_begins();
        load_targets(migration);
    }
    for (size_t i = 0; i < migration->targets.count; i++)
        verdicts[migration->targets.items[i].outcome->verdict]++;
}
