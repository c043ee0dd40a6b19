#include "sync/target.h"

#include "load/expressions.h"
#include "state/state.h"
#include "sync/few.h"
#include "sync/seen.h"
#include "sync/whole_rows.h"

static bool take_nothing(struct reader *reader, struct block *block)
{
    (void)reader, (void)block;
    return false;
}

bool target_has_rows(struct connection *connection, const char *from, size_t count)
{
    const char *first =
        FILL(connection->dialect->phrases->first_rows, {"count", format("%zu", count)},
             {"rest", format("1 AS one FROM %s", from)});
    struct answer found =
        connection_ask(connection, format("SELECT COUNT(*) AS n FROM (%s) dl_rows", first));
    return strtoull(*found.values.items, NULL, 10) >= count;
}

/* What follows FROM, for the rows in scope that meet the condition, which may be "". */
static const char *rows_in_scope(const struct sync *sync, const char *condition)
{
    const struct load_settings *settings = &sync->settings;
    struct steps *steps = &sync->target->steps;
    const char *rows = quote_rows(steps->dialect, settings->table, settings->without_heirs);
    if (settings->joins && *settings->filter && *condition)
        return format("%s x%s%s AND %s", rows, settings->joins, settings->filter, condition);
    if (settings->joins)
        return format("%s x%s%s%s", rows, settings->joins, settings->filter,
                      where_clause(condition));
    struct scope_tests scope =
        scope_ask(steps, table_parts(steps->dialect, settings->table), &settings->scope);
    return format("%s x%s", rows, where_clause(ALL_OF(scope_of_export(scope), condition)));
}

const char *target_in_scope(const struct sync *sync)
{
    const char *from = sync->fetches_nothing ? NULL : rows_in_scope(sync, "");
    return from && target_has_rows(sync->target->connection, from, 1) ? from : NULL;
}

static struct export export_of_target(const struct sync *sync, const struct sync_rules *rules,
                                      const struct steps *steps, const char *from)
{
    const struct load_settings *settings = &sync->settings;
    const struct table *table = settings->catalog;
    struct export export = export_of_table(table, rules->fetched, from);
    for (size_t i = 0; i < export.count; i++)
        if (rules->notes[columns_find(&table->columns, export.items[i].name)].is_tagged)
            export.items[i].type.traits |= TYPE_TAGGED;
    struct columns added = columns_new("--new-columns", sync->added_columns);
    for (size_t i = 0; i < export.count && !steps->is_run; i++)
        if (columns_has(&added, export.items[i].name))
            export.items[i] = (struct export_column){
                export.items[i].name,
                steps->dialect->type_declared(steps->dialect->declarations->text), "NULL"};
    bool is_whole = !settings->scope.where && !scope_columns(&settings->scope).count &&
                    !load_has_criteria(settings);
    /* Which of two rows with one key comes first must not depend on the table's size. */
    if (table->is_large && is_whole && sync->resources->threads > 1 && !sync->duplicates &&
        !steps->is_begun)
        export.large_table = &table->name;
    return export;
}

/* NULL if there is to be none. */
static struct state *new_state(const struct sync *sync, struct export export)
{
    const struct load_settings *settings = &sync->settings;
    if (!sync->state_folder || settings->reload || !settings->rules->key.count)
        return NULL;
    if (sync->duplicates) {
        notice("%s is read in full, since --duplicates depends on the order of its rows",
               export.name);
        return NULL;
    }
    const char *scope = LIST_OF(settings->scope.where, settings->joins, settings->filter);
    struct state_request request = {sync->state_folder, format("target %s", scope),
                                    settings->catalog, rules_key_names(settings->rules)};
    return state_new(sync->target->connection, &export, &request);
}

struct reader *target_open(struct sync *sync, const struct sync_rules *rules,
                           const struct steps *steps, const char *from, struct reader **source)
{
    struct export export = sync->fetched = export_of_target(sync, rules, steps, from);
    if (!from) {
        struct reader *empty = NEW(struct reader);
        *empty = reader_replay(export.name, columns_new(export.name, export_names(&export)),
                               take_nothing, NULL);
        return empty;
    }
    if (sync->by_whole_rows) {
        whole_rows_mark(sync, &export);
        return export_open(sync->target->connection, &export);
    }
    const char *keys = few_condition(sync, rules, source, from);
    if (*keys) {
        export.from = rows_in_scope(sync, keys);
        export.large_table = NULL;
    } else if (!steps->is_begun && !sync->added_columns.count &&
               (sync->state = new_state(sync, export))) {
        return reader_open_bare(state_read(sync->state), export_names(&export));
    }
    return export_open(sync->target->connection, &export);
}

void target_close(struct sync *sync, struct reader *rows)
{
    if (!state_rows_read(sync->state, &sync->target_rows_read))
        sync->target_rows_read = rows->rows;
    if (rows->input)
        reader_close(rows);
}

static bool was_changed(void *seen, struct span row)
{
    return seen_is_staged(seen, row);
}

void target_note_changes(struct sync *sync)
{
    const struct load *load = sync->load;
    if (sync->state && load->rows_in_stage) {
        /* A row that is outside a plan's criteria is found out by the next run. */
        const char *staged = joined_on(load, row_matches(load, STAGED_WRITTEN));
        state_note_changes(sync->state,
                           load->staged[OP_UPDATE] + load->staged[OP_DELETE] ? was_changed : NULL,
                           sync->seen, staged);
    } else if (sync->state_folder && !sync->fetched.from && !sync->settings.reload) {
        struct export all = sync->fetched;
        all.from = rows_in_scope(sync, "");
        all.large_table = NULL;
        if ((sync->state = new_state(sync, all)))
            state_note_all(sync->state);
    }
}
