/* Turns each step of the plan into a sync, and applies them all to one database. */
#include <ctype.h>

#include "db/client.h"
#include "db/sync.h"
#include "migrate/migrate.h"
#include "sql/changes.h"

static const char *row_identity(const struct dialect *dialect, const struct table *table)
{
    for (const struct unique_index *index = table->indexes.items;
         index < table->indexes.items + table->indexes.count; index++) {
        struct strings columns = {0};
        for (size_t i = 0; index->is_primary && i < index->columns.count; i++)
            APPEND(&columns, format("x.%s", quote_name(dialect, index->columns.items[i])));
        if (columns.count)
            return join_strings(&columns, ", ");
    }
    return dialect->row_identity ? dialect->row_identity : "";
}

static const char *clearing(const struct dialect *dialect, const struct table *table,
                            const char *joins, const char *filter)
{
    const char *target = quote_table(dialect, table->name),
               *unlinking = unlink_from_own_table(dialect, table);
    return format("%s%s",
                  *unlinking ? format("UPDATE %s x%s SET %s%s;\n", target, joins, unlinking, filter)
                             : "",
                  FILL(dialect->delete_scope, target, format("%s%s", joins, filter),
                       row_identity(dialect, table)));
}

static struct sync sync_of_step(const struct migration *migration, size_t index,
                                const struct catalog *catalog)
{
    const struct step *step = &migration->plan.items[index];
    const struct dialect *dialect = catalog->database->dialect;
    const struct table *table = step_find_table(step, catalog);
    const char *joins = step_joins(&migration->plan, step, dialect);
    const char *filter = step_filter(&migration->plan, step, dialect);
    struct rules *rules = NEW(struct rules);
    rules->date_format = migration->settings.fit.date_format;
    for (size_t i = 0; i < step->key.count; i++) {
        columns_require(&table->columns, step->key.items[i], "LookupColumns");
        APPEND(&rules->key, (struct ruled_column){step->key.items[i]});
    }

    bool clears = step->reloads && !migration->no_delete;
    enum mode mode = step->reloads ? MODE_INSERT : step->mode;
    struct sync sync = {.database = catalog->database,
                        .settings = migration->settings,
                        .join_type = mode == MODE_MIRROR ? JOIN_FULL : JOIN_LEFT,
                        .fetch = clears                ? FETCH_NOTHING
                                 : mode == MODE_INSERT ? FETCH_KEYS
                                                       : FETCH_ROWS,
                        .scope = format("%s%s", joins, filter)};
    struct load_settings *settings = &sync.settings;
    settings->catalog = table;
    settings->rules = rules;
    settings->apply_deletes = !migration->no_delete;
    settings->no_insert = migration->no_load;
    settings->no_update = migration->no_load || mode == MODE_INSERT;
    settings->brake_scope = format("%s x%s", quote_table(dialect, table->name), sync.scope);
    settings->clear_first = clears ? clearing(dialect, table, joins, filter) : NULL;
    return sync;
}

static bool is_reloaded(const struct sync *syncs, size_t count, struct table_name name)
{
    for (size_t i = 0; i < count; i++)
        if (syncs[i].settings.clear_first &&
            table_names_equal(syncs[i].settings.catalog->name, name))
            return true;
    return false;
}

/* The parents come back in the reload, but rows that a cascade took with them would not. */
static void refuse_cascades(const struct database *database, const struct sync *syncs, size_t count)
{
    struct catalog all = catalog_read(database, NULL, 0);
    for (const struct table *child = all.items; child < all.items + all.count; child++)
        for (size_t i = 0; i < child->references.count; i++) {
            const struct reference *reference = &child->references.items[i];
            if (reference->cascades && is_reloaded(syncs, count, reference->parent) &&
                !is_reloaded(syncs, count, child->name))
                fail(
                    "reloading %s would cascade to %s, which is not reloaded\n"
                    "give both NeedToDelete, or give the first the Mode mirror",
                    quoted(reference->parent.name), child->columns.owner);
        }
}

/* Numbered, since two targets can differ in nothing that a file's name can hold. */
static const char *script_path(const struct migration *migration, size_t index)
{
    const char *label = migration->targets.items[index].database->label;
    char *name = alloc_string((struct span){label, strcspn(label, "?")});
    name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return format("%s/%02zu-%.100s.sql", migration->script_folder, index + 1, name);
}

void migrate_target(const struct migration *migration, size_t index,
                    const struct resources *resources)
{
    const struct plan *plan = &migration->plan;
    const struct target *target = &migration->targets.items[index];
    struct catalog catalog = plan_read_catalog(plan, target->database);
    struct sync *syncs = NEW_ARRAY(struct sync, plan->count);
    bool reloads = false;
    for (size_t i = 0; i < plan->count; i++) {
        syncs[i] = sync_of_step(migration, i, &catalog);
        reloads |= syncs[i].settings.clear_first && !migration->no_load;
    }
    if (reloads)
        refuse_cascades(target->database, syncs, plan->count);

    struct client *client = migration->script_folder ? NULL : client_start(target->database);
    struct script *script =
        client ? sync_script_for(client, syncs)
               : script_open(target->database->dialect, output_open(script_path(migration, index)));
    for (size_t i = 0; i < plan->count; i++) {
        const struct strings *key = &plan->items[i].key;
        syncs[i].resources = resources;
        syncs[i].source = snapshot_open(
            &migration->snapshot, i, key->count ? key : &syncs[i].settings.catalog->columns.names);
        sync_stage(&syncs[i], script, client, i);
        reader_close(syncs[i].source);
    }
    sync_apply(syncs, plan->count, script, client, !migration->dry_run);
    outputs_finish();

    for (size_t i = 0; i < plan->count; i++) {
        uint64_t *tallies = target->outcome->tallies[i];
        tallies[TALLY_INSERTED] = syncs[i].changed[OP_INSERT];
        tallies[TALLY_UPDATED] = syncs[i].changed[OP_UPDATE];
        tallies[TALLY_DELETED] = syncs[i].changed[OP_DELETE];
        tallies[TALLY_IGNORED] = sync_unchanged(&syncs[i]) + sync_left_out(&syncs[i]);
    }
    free(syncs);
}
