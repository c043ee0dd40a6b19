#include "sync/sync.h"

#include "db/catalog.h"
#include "db/export.h"
#include "key/dates.h"
#include "key/instant.h"
#include "sync/handover.h"
#include "sync/rules.h"

static bool take_nothing(struct reader *reader, struct block *block)
{
    (void)reader, (void)block;
    return false;
}

static bool has_no_rows(struct connection *connection, const char *from)
{
    const char *query = FILL(connection->dialect->phrases->first_rows, {"count", "1"},
                             {"rest", format("1 AS one FROM %s", from)});
    struct answer first = connection_ask(connection, query);
    return !answer_rows(&first);
}

/* What follows FROM, for the rows that the source is compared with. */
static const char *rows_in_scope(const struct sync *sync)
{
    const struct load_settings *settings = &sync->settings;
    struct steps *steps = &sync->target->steps;
    const char *rows = quote_rows(steps->dialect, settings->table, settings->without_heirs);
    if (settings->joins)
        return format("%s x%s%s", rows, settings->joins, settings->filter);
    struct scope_tests scope =
        scope_ask(steps, table_parts(steps->dialect, settings->table), &settings->scope);
    return format("%s x%s", rows, where_clause(scope.both));
}

static struct reader *open_target(struct sync *sync, const struct sync_rules *rules)
{
    struct load_settings *settings = &sync->settings;
    bool fetches = sync->fetch != FETCH_NOTHING;
    struct export export =
        export_of_table(settings->catalog, rules->fetched, fetches ? rows_in_scope(sync) : NULL);
    bool is_empty =
        fetches ? sync->may_load_directly && has_no_rows(sync->target->connection, export.from)
                : !!settings->create_first;
    settings->into_empty_table = sync->may_load_directly && is_empty;
    if (fetches && !is_empty)
        return export_open(sync->target->connection, &export);
    struct reader *empty = NEW(struct reader);
    *empty = reader_replay(export.name, columns_new(export.name, export_names(&export)),
                           take_nothing, NULL);
    return empty;
}

/* For a table with no key, which can only be reloaded. */
static void route_all_as_new(const struct join *join)
{
    struct lane *lane = lane_new(join->router);
    struct block block = {0};
    while (reader_next(join->source.reader, &block)) {
        for (size_t row = 0; row < block_rows(&block); row++)
            join->router->route(
                join->router, lane,
                &(struct pair){.source = block_row(&block, row), .block = &block, .row = row});
        lane_flush(lane, join->router);
    }
    block_free(&block);
    lane_free(lane);
}

/* The target's dates are in ISO 8601, so a format that would misread those is applied to the source
 * here, and then forgotten. */
static struct reader *with_safe_dates(struct sync *sync, struct sync_rules *rules)
{
    const char *date_format = rules->loading.date_format;
    if (!instant_format_misreads_iso(date_format))
        return sync->source;
    struct rule *by_column = rules_by_column(&rules->comparing, &sync->source->columns);
    bool *is_time = NEW_ARRAY(bool, sync->source->columns.names.count);
    for (size_t i = 0; i < sync->source->columns.names.count; i++)
        is_time[i] = by_column[i].flags & RULE_TIME;
    free(by_column);
    rules->loading.date_format = rules->matching.date_format = rules->comparing.date_format = NULL;
    sync->settings.fit.date_format = NULL;
    return dates_as_iso(sync->source, is_time, date_format);
}

static struct join prepare_join(struct sync *sync, struct sync_rules *rules)
{
    struct reader *source = with_safe_dates(sync, rules), *target = open_target(sync, rules);
    struct join join = {side_new(source, &rules->matching, sync->duplicates),
                        side_new(target, &rules->matching, sync->duplicates), sync->join_type,
                        .resources = sync->resources};
    /* What the catalog's types refuse is found in staging, and only in the rows written. */
    join.source.typed = key_of_typed_columns(&rules->loading, &source->columns);
    join.target.typed.count = 0;
    sync->split.with_lines = sync->split.without_header = true;
    struct router *router = split_router(&source->columns, &target->columns, &rules->comparing,
                                         &sync->split, &sync->outputs);
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        router->counters[op] = &sync->compared[op];
    join.router = router;
    return join;
}

/* A column that is not compared must not open a new version when another is updated in place. */
static void overwrite_ignored(struct sync *sync)
{
    for (size_t i = 0; i < sync->split.ignore.count && scope_has_history(&sync->settings.scope);
         i++)
        if (columns_has(&sync->source->columns, sync->split.ignore.items[i]))
            APPEND(&sync->settings.overwrite, sync->split.ignore.items[i]);
}

static struct strings delta_names(const struct sync *sync, const struct join *join)
{
    struct strings names = {0}, old = join->target.reader->columns.names;
    strings_add_all(&names, *STRINGS(DELTA_OP, "_line"));
    strings_add_all(&names, split_written_names(join->router));
    if (sync->split.with_old)
        APPEND(&names, DELTA_CHANGED);
    for (size_t i = 0; sync->split.with_old && i < old.count; i++)
        APPEND(&names, format(TARGET_PREFIX "%s", old.items[i]));
    return names;
}

void sync_stage(struct sync *sync, struct steps *steps, size_t part)
{
    struct sync_rules *rules = sync_rules_new(sync);
    struct load_settings *settings = &sync->settings;
    settings->rules = &rules->loading;
    settings->table = settings->catalog->name;
    settings->origin = sync->source->name;
    overwrite_ignored(sync);

    struct handover *handover = handover_new();
    sync->outputs.delta = handover_output(handover);
    struct join join = prepare_join(sync, rules);
    settings->value_count = split_written_names(join.router).count;
    struct columns header = columns_new(sync->source->name, delta_names(sync, &join));
    sync->load = load_begin(steps, part, settings, &header);
    handover_start(handover, sync->load, &header);
    if (join.source.key.count)
        hash_join(&join);
    else
        route_all_as_new(&join);
    handover_finish(handover);
    load_end_staging(sync->load);
    if (join.target.reader->input)
        reader_close(join.target.reader);
}

static bool may_cascade(const struct sync *sync)
{
    return sync->settings.reload || sync->load->staged[OP_UPDATE] || sync->load->staged[OP_DELETE];
}

void sync_apply(struct sync *syncs, size_t count, struct steps *steps, bool is_dry_run)
{
    struct load **loads = NEW_ARRAY(struct load *, count);
    const struct references *actions = NULL;
    for (size_t i = 0; i < count; i++) {
        loads[i] = syncs[i].load;
        if (!actions && may_cascade(&syncs[i]))
            actions = catalog_read_actions(syncs[i].target->connection);
        syncs[i].settings.actions = actions;
    }
    loads_apply(steps, loads, count, is_dry_run);
    for (size_t i = 0; i < count; i++)
        for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
            syncs[i].changed[op] = steps->is_run ? strtoull(load_changed(loads[i], op), NULL, 10)
                                                 : loads[i]->staged[op];
    free(loads);
}

uint64_t sync_unchanged(const struct sync *sync)
{
    uint64_t staged = sync->load->staged[OP_UPDATE];
    return sync->compared[OP_UNCHANGED] + staged - MIN(sync->changed[OP_UPDATE], staged);
}

uint64_t sync_left_out(const struct sync *sync)
{
    const uint64_t *left_out = sync->load->left_out;
    return left_out[OP_INSERT] + left_out[OP_UPDATE] + left_out[OP_DELETE];
}

uint64_t sync_cascaded(const struct sync *sync)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < sync->load->cascades.count; i++)
        if (sync->load->cascades.items[i].rows)
            rows += strtoull(sync->load->cascades.items[i].rows, NULL, 10);
    return rows;
}

void sync_notice_cascades(const struct sync *sync)
{
    for (size_t i = 0; i < sync->load->cascades.count; i++) {
        struct cascade each = sync->load->cascades.items[i];
        const char *table = sync->settings.catalog->columns.owner;
        const char *child = quoted(each.reference->child_label);
        if (!each.rows)
            notice("changes to %s may have cascaded to %s, which could not be read", table, child);
        else if (strcmp(each.rows, "0") != 0)
            notice("changes to %s cascaded to %s row%s of %s", table, each.rows,
                   strcmp(each.rows, "1") == 0 ? "" : "s", child);
    }
}
