/* Turns each entry of the plan into a sync, and applies them all to one database. */
#include <ctype.h>
#include <inttypes.h>
#include <unistd.h>

#include "load/cascade.h"
#include "migrate/migrate.h"
#include "migrate/snapshot.h"
#include "schema/survey.h"
#include "script/script.h"
#include "state/state.h"
#include "sync/create.h"
#include "sync/opening.h"

static bool has_own_scope(const struct sync *sync)
{
    return sync->settings.scope.where || scope_columns(&sync->settings.scope).count;
}

void migrate_check_entry(const struct migration *migration, size_t index)
{
    const struct entry *entry = &migration->plan.items[index];
    const struct sync *sync = &migration->syncs[index];
    const char *clash = NULL;
    if (has_own_scope(sync) && (entry->join || entry->reloads))
        clash = "--where, --history and --soft-delete cannot go with JoinCriteria or NeedToDelete";
    else if (entry->key.count && sync->by_whole_rows)
        clash = "--whole-rows cannot go with LookupColumns";
    else if (entry->reloads &&
             (sync->by_whole_rows || sync->join_type != JOIN_FULL || sync->settings.no_insert))
        clash = "--whole-rows, --partial and --no-insert cannot go with NeedToDelete";
    else if (entry->join && sync->by_whole_rows)
        clash = "--whole-rows cannot go with JoinCriteria";
    if (clash)
        fail_at(migration->plan.name, entry->line, "%s", clash);
}

/* --key, if it is given, comes before LookupColumns. */
static const struct rules *rules_of_entry(const struct entry *entry,
                                          const struct load_settings *settings)
{
    struct rules *rules = NEW(struct rules);
    *rules = *settings->rules;
    for (size_t i = 0; i < entry->key.count && !settings->rules->key.count; i++) {
        if (settings->catalog)
            columns_require(&settings->catalog->columns, entry->key.items[i], "LookupColumns");
        APPEND(&rules->key, (struct ruled_column){entry->key.items[i]});
    }
    return rules;
}

static void set_extent(struct sync *sync, const struct plan *plan, const struct entry *entry,
                       const struct dialect *dialect)
{
    struct load_settings *settings = &sync->settings;
    if (!has_own_scope(sync) && !sync->by_whole_rows) {
        settings->joins = entry_joins(plan, entry, dialect);
        settings->filter = entry_filter(plan, entry, dialect);
    } else if (entry->where) {
        const char *own = settings->scope.where,
                   *criteria = plan_bind(plan, entry, entry->where, dialect);
        settings->scope.where = own ? format("(%s\n) AND (%s\n)", own, criteria) : criteria;
    }
}

static struct sync sync_of_entry(const struct migration *migration, size_t index,
                                 const struct plan_tables *tables)
{
    const struct entry *entry = &migration->plan.items[index];
    struct sync sync = migration->syncs[index];
    struct load_settings *settings = &sync.settings;
    settings->table = plan_table_name(tables, entry);
    settings->catalog =
        (migration->create ? catalog_find : catalog_require)(&tables->catalog, settings->table);
    settings->rules = rules_of_entry(entry, settings);
    settings->without_heirs = settings->catalog && plan_has_heir(tables, settings->catalog);
    set_extent(&sync, &migration->plan, entry, tables->catalog.database->engine->dialect);

    bool clears = entry->reloads && !migration->no_delete;
    enum mode mode = entry->reloads ? MODE_INSERT : entry->mode;
    bool deletes = mode == MODE_MIRROR || settings->apply_deletes || settings->scope.soft_delete;
    if (!deletes || entry->reloads || (migration->no_delete && settings->scope.soft_delete))
        sync.join_type = JOIN_LEFT;
    sync.fetches_nothing = clears;
    sync.is_planned = true;
    settings->apply_deletes = !migration->no_delete;
    settings->no_insert |= migration->no_load;
    settings->no_update |= migration->no_load || mode == MODE_INSERT;
    settings->reload = !clears              ? RELOAD_NONE
                       : migration->no_load ? RELOAD_REMOVES
                                            : RELOAD_REPLACES;
    return sync;
}

/* Numbered, since two targets can differ in nothing that a file's name can hold. */
static const char *path_of_target(const struct migration *migration, size_t index,
                                  const char *folder)
{
    const char *label = migration->targets.items[index].database->label;
    char *name = alloc_string((struct span){label, strcspn(label, "?")});
    name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return format("%s/%02zu-%.100s", folder, index + 1, name);
}

/* Every table has a file, so that the plan can be run on their folder. */
static void open_rejects(const struct migration *migration, size_t index, struct sync *syncs)
{
    const char *folder = path_of_target(migration, index, migration->reject_folder);
    migrate_make_folder(folder);
    for (size_t i = 0; i < migration->plan.count; i++) {
        const struct entry *entry = &migration->plan.items[i];
        const char *own = plan_own_rejects_name(&migration->plan, entry);
        const char *name = own ? own : format("%s.csv", table_name_text(entry->table));
        if (strchr(name, '/'))
            fail("no file of rejects can be named %s", quoted(name));
        syncs[i].reject_output = output_open(format("%s/%s", folder, name));
    }
}

/* NULL if the steps are to be run. */
static struct script *open_script(const struct migration *migration, size_t index,
                                  const struct sync *syncs)
{
    const struct database *database = migration->targets.items[index].database;
    if (migration->script_folder)
        return script_open(database->engine,
                           output_open(format("%s.sql", path_of_target(migration, index,
                                                                       migration->script_folder))),
                           database->lock_milliseconds);
    bool must_pretend = create_must_pretend(syncs, migration->plan.count, migration->dry_run);
    return must_pretend ? script_to_nowhere(database->engine) : NULL;
}

static void take_turns(struct run *run, const struct sync *syncs, size_t count)
{
    struct table_name *tables = NEW_ARRAY(struct table_name, count);
    for (size_t i = 0; i < count; i++)
        tables[i] = syncs[i].settings.catalog->name;
    run_take_turns(run, tables, count);
    free(tables);
}

static void note_tallies(uint64_t *tallies, const struct sync *sync)
{
    tallies[TALLY_INSERTED] = sync->changed[OP_INSERT];
    tallies[TALLY_UPDATED] = sync->changed[OP_UPDATE];
    tallies[TALLY_DELETED] = sync->changed[OP_DELETE];
    tallies[TALLY_UNCHANGED] = sync_unchanged(sync);
    tallies[TALLY_IGNORED] = sync_left_out(sync);
    tallies[TALLY_REJECTED] = sync_rejected(sync);
    tallies[TALLY_CASCADED] = cascade_total(sync->load);
    if (!state_rows_read(sync->extract->state, &tallies[TALLY_SOURCE_READ]))
        tallies[TALLY_SOURCE_READ] = sync->source->rows;
    tallies[TALLY_TARGET_READ] = sync->target_rows_read;
}

/* Two names may lead to one table, and each row's load would then delete the other's rows. */
static void refuse_one_table_twice(const struct plan *plan, const struct sync *syncs)
{
    for (size_t i = 0; i < plan->count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (table_names_equal(syncs[i].settings.catalog->name,
                                  syncs[earlier].settings.catalog->name))
                fail_at(plan->name, plan->items[i].line,
                        "%s is in the plan twice, here and on line %" PRIu64
                        "\ngive one of them a TargetTable",
                        syncs[i].settings.catalog->columns.owner, plan->items[earlier].line);
}

/* Ends a live try that has changed nothing. */
static noreturn void ask_for_snapshot(const struct migration *migration)
{
    migration->targets.items->outcome->needs_snapshot = true;
    _exit(EXIT_SUCCESS);
}

/* Only a load of new tables is sure to read each source once, in turn, and to lock none of it. */
static void go_live(const struct migration *migration, struct run *run,
                    const struct plan_tables *tables)
{
    for (size_t i = 0; i < migration->plan.count; i++)
        if (catalog_find(&tables->catalog, plan_table_name(tables, &migration->plan.items[i])))
            ask_for_snapshot(migration);
    if (!run || connection_leads_to(run->connection, migration->source))
        ask_for_snapshot(migration);
    snapshot_live(migration, &migration->targets.items->outcome->needs_snapshot);
}

static struct sync *plan_syncs(const struct migration *migration, size_t index, struct run *run,
                               const struct resources *resources)
{
    const struct plan *plan = &migration->plan;
    const struct database *database = migration->targets.items[index].database;
    struct plan_tables tables = run ? plan_read_tables(plan, PLAN_IN_TARGET, run->connection)
                                    : (struct plan_tables){plan, PLAN_IN_TARGET, {database}};
    if (migration->is_live)
        go_live(migration, run, &tables);
    bool is_own_source = run && migration->no_load && migration->source &&
                         connection_leads_to(run->connection, migration->source);
    struct sync *syncs = NEW_ARRAY(struct sync, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        struct load_settings *settings = &syncs[i].settings;
        syncs[i] = sync_of_entry(migration, i, &tables);
        syncs[i].target = run;
        syncs[i].resources = resources;
        settings->is_own_source = is_own_source;
        settings->has_hidden_references =
            run && settings->reload && settings->catalog &&
            connection_hides_tables(run->connection, settings->catalog->name.schema);
    }
    if (migration->reject_folder)
        open_rejects(migration, index, syncs);
    create_design(syncs, plan->count, database->engine->dialect);
    refuse_one_table_twice(plan, syncs);
    for (size_t i = 0; i < plan->count; i++) {
        if (migration->is_live && survey_needs_every_row(syncs[i].design))
            ask_for_snapshot(migration);
        for (size_t later = i + 1; later < plan->count; later++)
            syncs[i].settings.refers_ahead |=
                table_refers_to(syncs[i].settings.catalog, syncs[later].settings.catalog);
        if (syncs[i].new_columns == NEW_COLUMNS_ADD)
            sync_open_source(&syncs[i]);
    }
    return syncs;
}

static void stage(struct sync *sync, struct steps *steps, size_t part)
{
    if (!sync->source)
        sync_open_source(sync);
    sync_stage(sync, steps, part);
    reader_close(sync->source);
}

/* Making a table starts the transaction, so those that are there are read first. */
static void stage_all(struct sync *syncs, size_t count, struct steps *steps)
{
    bool are_all_new = true;
    for (size_t i = 0; i < count; i++)
        if (!syncs[i].design) {
            stage(&syncs[i], steps, i);
            are_all_new = false;
        }
    create_tables(syncs, count, steps);
    for (size_t i = 0; i < count; i++)
        if (syncs[i].design) {
            syncs[i].may_load_directly = are_all_new;
            stage(&syncs[i], steps, i);
        }
}

void migrate_target(const struct migration *migration, size_t index,
                    const struct resources *resources)
{
    const struct plan *plan = &migration->plan;
    const struct target *target = &migration->targets.items[index];
    bool checks = migration->only_compares;
    struct purpose purpose = {migration->script_folder, checks, migration->dry_run,
                              migration->create};
    struct run *run = opening_connect(target->database, purpose, resources);
    struct sync *syncs = plan_syncs(migration, index, run, resources);
    struct script *script = open_script(migration, index, syncs);
    struct steps *steps = script ? &script->steps : &run->steps;
    if (!script && !checks)
        take_turns(run, syncs, plan->count);
    stage_all(syncs, plan->count, steps);
    if (migration->is_live)
        connection_close(syncs->extract->live);
    sync_apply(syncs, plan->count, steps, migration->dry_run);
    for (size_t i = 0; i < plan->count; i++)
        note_tallies(target->outcome->tallies[i], &syncs[i]);

    if (script) {
        script_close(script, !migration->dry_run);
    } else if (migration->dry_run && !checks) {
        run_rollback(run);
    } else if (!checks) {
        outputs_prepare();
        target->outcome->verdict = VERDICT_UNKNOWN;
        run_commit(run);
        diag_commit_done(EXIT_SUCCESS);
        target->outcome->verdict = VERDICT_DONE;
    }
    outputs_finish();
    target->outcome->verdict = VERDICT_DONE;
    for (size_t i = 0; i < plan->count; i++)
        sync_notice(&syncs[i]);
    if (run)
        connection_close(run->connection);
    for (size_t i = 0; i < plan->count; i++)
        sync_save_state(&syncs[i]);
    free(syncs);
}
