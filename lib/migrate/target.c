/* Turns each entry of the plan into a sync, and applies them all to one database. */
#include <ctype.h>

#include "load/cascade.h"
#include "migrate/migrate.h"
#include "script/script.h"
#include "state/state.h"
#include "sync/sync.h"

static struct sync sync_of_entry(const struct migration *migration, size_t index,
                                 const struct catalog *catalog)
{
    const struct entry *entry = &migration->plan.items[index];
    const struct dialect *dialect = catalog->database->engine->dialect;
    const struct table *table = entry_find_table(entry, catalog);
    struct rules *rules = NEW(struct rules);
    rules->date_format = migration->settings.fit.date_format;
    for (size_t i = 0; i < entry->key.count; i++) {
        columns_require(&table->columns, entry->key.items[i], "LookupColumns");
        APPEND(&rules->key, (struct ruled_column){entry->key.items[i]});
    }

    bool clears = entry->reloads && !migration->no_delete;
    enum mode mode = entry->reloads ? MODE_INSERT : entry->mode;
    struct sync sync = {.settings = migration->settings,
                        .join_type = mode == MODE_MIRROR ? JOIN_FULL : JOIN_LEFT,
                        .fetch = clears                ? FETCH_NOTHING
                                 : mode == MODE_INSERT ? FETCH_KEYS
                                                       : FETCH_ROWS};
    struct load_settings *settings = &sync.settings;
    settings->catalog = table;
    settings->rules = rules;
    settings->apply_deletes = !migration->no_delete;
    settings->no_insert = migration->no_load;
    settings->no_update = migration->no_load || mode == MODE_INSERT;
    settings->joins = entry_joins(&migration->plan, entry, dialect);
    settings->filter = entry_filter(&migration->plan, entry, dialect);
    settings->without_heirs = plan_has_heir(&migration->plan, table, catalog);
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

/* Named as a folder given to --from has them. Every table has one, so the plan can be run on it. */
static void open_rejects(const struct migration *migration, size_t index, struct sync *syncs)
{
    const char *folder = path_of_target(migration, index, migration->reject_folder);
    migrate_make_folder(folder);
    for (size_t i = 0; i < migration->plan.count; i++) {
        const char *name = table_name_text(migration->plan.items[i].table);
        if (strchr(name, '/'))
            fail("no file of rejects can be named after the table %s", quoted(name));
        syncs[i].reject_output = output_open(format("%s/%s.csv", folder, name));
        syncs[i].reject_limit = migration->reject_limit;
    }
}

/* NULL if the steps are to be run. */
static struct script *open_script(const struct migration *migration, size_t index, struct run *run)
{
    const struct database *database = migration->targets.items[index].database;
    if (migration->script_folder)
        return script_open(database->engine,
                           output_open(format("%s.sql", path_of_target(migration, index,
                                                                       migration->script_folder))),
                           database->lock_milliseconds);
    return migration->settings.only_compares && !run_may_stage(run)
               ? script_to_nowhere(database->engine)
               : NULL;
}

static void take_turns(struct run *run, const struct sync *syncs, size_t count)
{
    struct table_name *tables = NEW_ARRAY(struct table_name, count);
    for (size_t i = 0; i < count; i++)
        tables[i] = syncs[i].settings.catalog->name;
    run_take_turns(run, tables, count);
    free(tables);
}

static void note_tallies(uint64_t *tallies, const struct sync *sync,
                         const struct snapshot_part *source)
{
    tallies[TALLY_INSERTED] = sync->changed[OP_INSERT];
    tallies[TALLY_UPDATED] = sync->changed[OP_UPDATE];
    tallies[TALLY_DELETED] = sync->changed[OP_DELETE];
    tallies[TALLY_IGNORED] = sync_unchanged(sync) + sync_left_out(sync);
    tallies[TALLY_REJECTED] = sync_rejected(sync);
    tallies[TALLY_CASCADED] = cascade_total(sync->load);
    if (!state_rows_read(source->state, &tallies[TALLY_SOURCE_READ]))
        tallies[TALLY_SOURCE_READ] = sync->source->rows;
    tallies[TALLY_TARGET_READ] = sync->target_rows_read;
}

void migrate_target(const struct migration *migration, size_t index,
                    const struct resources *resources)
{
    const struct plan *plan = &migration->plan;
    const struct target *target = &migration->targets.items[index];
    bool checks = migration->settings.only_compares;
    enum access access = migration->script_folder ? ACCESS_READ
                         : checks                 ? ACCESS_COMPARE
                                                  : ACCESS_WRITE;
    struct run *run = run_new(connection_open(target->database, access), resources);
    struct script *script = open_script(migration, index, run);
    struct steps *steps = script ? &script->steps : &run->steps;
    struct catalog catalog = plan_read_catalog(plan, run->connection);
    struct sync *syncs = NEW_ARRAY(struct sync, plan->count);
    for (size_t i = 0; i < plan->count; i++)
        syncs[i] = sync_of_entry(migration, i, &catalog);
    const struct database *source = migration->snapshot.database;
    bool is_own_source =
        migration->no_load && source && connection_leads_to(run->connection, source);
    if (migration->reject_folder)
        open_rejects(migration, index, syncs);
    if (!script && !checks)
        take_turns(run, syncs, plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        const struct strings *key = &plan->items[i].key;
        syncs[i].target = run;
        syncs[i].settings.has_hidden_references =
            syncs[i].settings.reload &&
            connection_hides_tables(run->connection, syncs[i].settings.catalog->name.schema);
        syncs[i].settings.is_own_source = is_own_source;
        syncs[i].resources = resources;
        syncs[i].state_folder = migration->state_folder;
        syncs[i].source = snapshot_open(
            &migration->snapshot, i, key->count ? key : &syncs[i].settings.catalog->columns.names);
        if (source)
            syncs[i].typed_source = (struct typed_source){source->engine->dialect,
                                                          &migration->snapshot.parts[i].export};
        sync_stage(&syncs[i], steps, i);
        reader_close(syncs[i].source);
    }
    sync_apply(syncs, plan->count, steps, migration->dry_run);
    for (size_t i = 0; i < plan->count; i++)
        note_tallies(target->outcome->tallies[i], &syncs[i], &migration->snapshot.parts[i]);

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
    connection_close(run->connection);
    for (size_t i = 0; i < plan->count; i++)
        sync_save_state(&syncs[i]);
    free(syncs);
}
