#include "sync/sync.h"

#include "csv/table_header.h"
#include "key/dates.h"
#include "key/instant.h"
#include "load/reconcile.h"
#include "load/set_aside.h"
#include "load/surplus.h"
#include "schema/survey.h"
#include "spelling/spelling.h"
#include "sync/bad_rows.h"
#include "sync/create.h"
#include "sync/handover.h"
#include "sync/rules.h"
#include "sync/seen.h"
#include "sync/tables.h"
#include "sync/target.h"
#include "sync/whole_rows.h"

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
static struct reader *with_safe_dates(struct sync *sync, struct sync_rules *rules,
                                      struct reader *source)
{
    const char *date_format = rules->loading.date_format;
    if (!instant_format_misreads_iso(date_format))
        return source;
    struct rule *by_column = rules_by_column(&rules->comparing, &source->columns);
    bool *is_time = NEW_ARRAY(bool, source->columns.names.count);
    for (size_t i = 0; i < source->columns.names.count; i++) {
        const struct type *own = rules->conversions[i].from;
        is_time[i] = by_column[i].flags & RULE_TIME && !(own && type_rule(own) == RULE_TIME);
    }
    free(by_column);
    rules->loading.date_format = rules->comparing.date_format = NULL;
    sync->settings.fit.date_format = NULL;
    return dates_as_iso(source, is_time, date_format);
}

static struct join prepare_join(struct sync *sync, struct sync_rules *rules, struct reader *source,
                                struct reader *target, struct output *delta)
{
    struct join join = {side_new(source, &rules->comparing, sync->duplicates),
                        side_new(target, &rules->comparing, sync->duplicates), sync->join_type,
                        .resources = sync->resources};
    /* What the catalog's types refuse is found in staging, and only in the rows written. */
    join.source.typed = key_of_typed_columns(&rules->loading, &source->columns);
    join.target.typed.count = 0;
    join.source.key.rejects = join.source.typed.rejects = sync->settings.rejects;
    sync->split.with_lines = sync->split.without_header = true;
    sync->split.with_unchanged =
        sync->tables[OP_UNCHANGED] || sync->settings.witnesses == WITNESS_UNCHANGED;
    struct router *router = split_router(&source->columns, &target->columns, &rules->comparing,
                                         &sync->split, &(struct split_outputs){.delta = delta});
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        router->counters[op] = &sync->compared[op];
    join.router = router;
    return join;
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

bool sync_finds_deletes(const struct sync *sync)
{
    return sync->join_type == JOIN_FULL && !columns_has(&sync->source->columns, PARTIAL_MARK);
}

static enum witnesses witnesses_of(const struct sync *sync)
{
    return sync_finds_deletes(sync) ? WITNESS_DELETES : WITNESS_UNCHANGED;
}

static void compare_and_stage(struct sync *sync, const struct sync_rules *rules, struct join join,
                              struct handover *handover)
{
    struct load *load = sync->load;
    bool is_run = load->steps->is_run;
    bool keeps_rows = tables_are_wanted(sync) || sync->settings.witnesses || sync->reject_output ||
                      (sync->capture && !is_run);
    if (is_run && !sync->settings.only_compares && join.source.key.count)
        join.router = seen_router(sync->seen = seen_new(), join.router);
    handover_start(handover, load, &sync->ledger.header, keeps_rows ? &sync->ledger : NULL);
    if (join.source.key.count)
        hash_join(&join);
    else if (sync->settings.surplus)
        whole_rows_compare(sync, rules, &join);
    else
        route_all_as_new(&join);
    handover_finish(handover);
    bad_rows_check(sync);
    load_end_staging(load);
    bad_rows_check(sync);
    target_close(sync, join.target.reader);
    if (is_run)
        set_aside_withdraw(load);
    if (reconcile_begin(load))
        load_stage_all(load, ledger_replay(&sync->ledger));
    if (is_run)
        bad_rows_spare_keys(sync);
    surplus_settle(load);
}

/* Which of two rows with one key is taken depends on their order, which a state does not keep. */
void sync_start_export(const struct sync *sync, struct connection *connection)
{
    extract_start_export(sync->extract, connection, sync->duplicates ? NULL : sync->state_folder);
}

void sync_open_source(struct sync *sync)
{
    struct strings key = rules_key_names(sync->settings.rules);
    sync->source =
        extract_open(sync->extract, key.count ? &key : &sync->settings.catalog->columns.names);
}

void sync_stage(struct sync *sync, struct steps *steps, size_t part)
{
    struct load_settings *settings = &sync->settings;
    settings->table = settings->catalog->name;
    settings->origin = sync->source->name;
    settings->stays_in_scope = sync->extract->dialect;
    scope_spell_as(&settings->scope, &settings->catalog->columns);
    if (sync->by_whole_rows && !steps->is_run && !settings->is_new)
        fail(
            "--whole-rows needs the database's answers, so it makes no script, and needs the right "
            "to make temporary tables");
    create_new_columns(sync, steps);
    bad_rows_begin(sync);
    /* With no stage, the old values for a delta come from the comparison. */
    sync->split.with_old |= sync->capture && !steps->is_run;
    const char *from = target_in_scope(sync),
               *is_untouched = steps->dialect->questions->is_untouched;
    if (from && is_untouched && steps->is_run)
        settings->is_untouched = steps->take(steps, &(struct step){STEP_FRAGMENT, is_untouched});
    settings->into_empty_table = sync->may_load_directly && !from && !sync->capture;

    struct sync_rules *rules = sync_rules_new(sync, steps->dialect, !from);
    settings->rules = &rules->loading;
    settings->notes = rules->notes;
    /* With no key to be missing, a row of NULLs is a row. */
    if (!rules->loading.key.count)
        reader_keep_empty_rows(sync->source);
    if (!sync->is_planned && !sync->extract->dialect)
        spelling_require_use(sync->source, &rules->comparing);
    /* Now, since the first rows may be read before the sides are made. */
    spelling_watch(sync->source, &rules->comparing, false);
    if (sync->design && sync->extract->live)
        survey_guard(sync->design, sync->source, sync->extract->outgrew_design);
    settings->witnesses = from && rules->has_loose_key ? witnesses_of(sync) : WITNESS_NONE;
    struct reader *source = sync->extract->dialect
                                ? convert_reader(sync->source, rules->conversions, steps->dialect)
                                : sync->source;
    struct handover *handover = handover_new();
    source = with_safe_dates(sync, rules, source);
    struct reader *target = target_open(sync, rules, steps, from, &source);
    struct join join = prepare_join(sync, rules, source, target, handover_output(handover));
    struct strings written = split_written_names(join.router);
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        if (sync->tables[op])
            table_header_write(sync->tables[op], &written);
    settings->value_count = written.count;
    sync->ledger = (struct ledger){columns_new(sync->source->name, delta_names(sync, &join)),
                                   spill_new(sync->resources->temp_dir)};
    sync->load = load_begin(steps, part, settings, &sync->ledger.header);
    compare_and_stage(sync, rules, join, handover);
}
