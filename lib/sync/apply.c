/* Takes staged syncs through their transaction. A pass that comes upon bad rows is taken back and
 * made again without them, so the pass that counts is like any other load. */
#include "db/catalog.h"
#include "load/cascade.h"
#include "load/expressions.h"
#include "schema/design.h"
#include "state/state.h"
#include "sync/bad_rows.h"
#include "sync/capture.h"
#include "sync/create.h"
#include "sync/estimate.h"
#include "sync/seen.h"
#include "sync/sync.h"
#include "sync/tables.h"
#include "sync/target.h"

struct applying {
    struct sync *syncs;
    size_t count;
    struct steps *steps;
    struct load **loads;
    struct verdict *verdicts;
};

static bool may_cascade(const struct sync *sync)
{
    return sync->settings.reload || sync->load->staged[OP_UPDATE] ||
           sync->load->staged[OP_DELETE] || sync->load->is_reconciled;
}

/* That matters only to a delta, which must know. A foreign key needs an index on what it refers to.
 */
static bool could_hide_a_cascade(const struct sync *sync)
{
    const struct load *load = sync->load;
    const struct table *table = sync->settings.catalog;
    bool may_act = (load->staged[OP_DELETE] && !keeps_deleted_rows(load)) ||
                   (may_update(load) && table->indexes.count > 1);
    return (sync->capture || sync->settings.is_exact) && may_act &&
           connection_hides_tables(sync->target->connection, table->name.schema);
}

static void check(const struct applying *it)
{
    loads_check(it->steps, it->loads, it->count);
    for (const struct sync *each = it->syncs; each < it->syncs + it->count; each++)
        if (each->seen)
            seen_verify(each->seen, each->target->connection, each->load, each->fetched,
                        each->state);
}

/* Once the loads are planned. */
static void look_before(const struct applying *it)
{
    for (size_t i = 0; i < it->count; i++) {
        const struct sync *sync = &it->syncs[i];
        it->verdicts[i] = tables_ask(sync);
        if (sync->capture)
            capture_before(sync->capture, sync->target->connection, sync->load);
    }
}

static void change(const struct applying *it, bool is_dry_run)
{
    struct run *run = it->syncs->target;
    bool may_need_passes = false;
    for (size_t i = 0; i < it->count; i++)
        may_need_passes |= rejects_keep_rows(it->syncs[i].settings.rejects);
    for (;;) {
        loads_screen(it->loads, it->count);
        if (may_need_passes)
            run_mark_pass(run);
        loads_plan(it->steps, it->loads, it->count);
        look_before(it);
        if (loads_change(it->steps, it->loads, it->count))
            break;
        if (run_undo_pass(run))
            continue;
        for (size_t i = 0; i < it->count; i++)
            it->loads[i]->withdrawn = 0;
        check(it);
    }
    create_constraints(it->syncs, it->count, it->steps);
    loads_prove(it->steps, it->loads, it->count, is_dry_run);
}

static void foresee(const struct applying *it)
{
    loads_screen(it->loads, it->count);
    for (size_t i = 0; i < it->count; i++)
        load_foresee(it->loads[i]);
    look_before(it);
}

static void apply_in_database(struct applying *it, bool is_dry_run)
{
    const struct references *actions = NULL;
    for (struct sync *each = it->syncs; each < it->syncs + it->count; each++) {
        if (!actions && may_cascade(each))
            actions = catalog_read_actions(each->target->connection);
        each->settings.actions = actions;
        each->settings.has_hidden_references |= could_hide_a_cascade(each);
    }
    check(it);
    if (it->syncs->settings.only_compares)
        foresee(it);
    else
        change(it, is_dry_run);
    for (struct sync *each = it->syncs; each < it->syncs + it->count; each++) {
        for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
            each->changed[op] = it->steps->is_run ? strtoull(load_changed(each->load, op), NULL, 10)
                                                  : each->load->staged[op];
        if (each->capture)
            capture_after(each->capture, each->target->connection, each->load);
        if (it->steps->is_run && !is_dry_run && !each->settings.only_compares)
            target_note_changes(each);
    }
}

void sync_apply(struct sync *syncs, size_t count, struct steps *steps, bool is_dry_run)
{
    struct applying it = {syncs, count, steps, NEW_ARRAY(struct load *, count),
                          NEW_ARRAY(struct verdict, count)};
    for (size_t i = 0; i < count; i++)
        it.loads[i] = syncs[i].load;
    bool is_estimated = count && estimate_is_needed(syncs, steps);
    if (count && !is_estimated)
        apply_in_database(&it, is_dry_run);
    for (size_t i = 0; i < count; i++) {
        if (is_estimated)
            estimate(&syncs[i]);
        tables_write(&syncs[i], &it.verdicts[i]);
        bad_rows_write(&syncs[i]);
        spill_free(&syncs[i].ledger.spill);
    }
    free(it.loads);
    free(it.verdicts);
}

void sync_save_state(const struct sync *sync)
{
    state_save(sync->state);
}

uint64_t sync_rejected(const struct sync *sync)
{
    return rejects_tally(sync->settings.rejects).rows;
}

uint64_t sync_unchanged(const struct sync *sync)
{
    const uint64_t *compared = sync->compared, *left_out = sync->load->left_out;
    uint64_t rows = compared[OP_UNCHANGED] + compared[OP_INSERT] + compared[OP_UPDATE] +
                    rejects_tally(sync->settings.rejects).dropped;
    uint64_t others = sync_rejected(sync) + sync->changed[OP_INSERT] + sync->changed[OP_UPDATE] +
                      left_out[OP_INSERT] + left_out[OP_UPDATE];
    return rows - MIN(others, rows);
}

uint64_t sync_left_out(const struct sync *sync)
{
    const uint64_t *left_out = sync->load->left_out;
    return left_out[OP_INSERT] + left_out[OP_UPDATE] + left_out[OP_DELETE];
}

struct strings sync_missing_columns(const struct sync *sync)
{
    const struct table *table = sync->settings.catalog;
    struct columns own = columns_new("the load", scope_columns(&sync->settings.scope));
    size_t *twins = columns_pair(&table->columns, &sync->source->columns);
    struct strings names = {0};
    for (size_t i = 0; i < table->columns.names.count; i++)
        if (twins[i] == NO_COLUMN && !table->details[i].is_computed &&
            !columns_has(&own, table->columns.names.items[i]))
            APPEND(&names, table->columns.names.items[i]);
    free(twins);
    return names;
}

void sync_notice(const struct sync *sync)
{
    if (sync->design)
        design_notice(sync->design);
    for (size_t i = 0; i < sync->added_columns.count; i++)
        notice("the column %s is new to %s", quoted(sync->added_columns.items[i]),
               sync->settings.catalog->columns.owner);
    bad_rows_notice(sync);
    cascade_notice(sync->load);
    if (sync->capture && sync->load->settings->has_hidden_references)
        notice(
            "this load cannot be undone, since it may cascade to a table that this user cannot "
            "see\n"
            "grant SELECT on the whole database");
}
