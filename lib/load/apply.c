/* The order of a transaction over one or more tables. */
#include "base/invariant.h"
#include "load/bookkeeping.h"
#include "load/cascade.h"
#include "load/changes.h"
#include "load/checks.h"
#include "load/expressions.h"
#include "load/locks.h"
#include "load/proof.h"
#include "load/reconcile.h"
#include "load/refusal.h"
#include "load/reload.h"
#include "load/screens.h"
#include "load/set_aside.h"

/* A row that is about to stop referring to a deleted one must be updated before the delete. */
static void postpone_deletes(struct load **loads, size_t count)
{
    for (size_t parent = count; parent--;)
        for (size_t child = parent; child < count; child++) {
            bool is_chained = count == 1 && loads[child]->dialect->chains_changes;
            if (table_refers_to(loads[child]->settings->catalog,
                                loads[parent]->settings->catalog) &&
                !is_chained && (loads[child]->staged[OP_UPDATE] || loads[child]->deletes_last))
                loads[parent]->deletes_last = true;
        }
}

/* Children's deletes come first, and then each table's loads, from the parents down. The first
 * table's deletes are next to its loads, so they go as one. */
static void change_all(struct load **loads, size_t count)
{
    bool is_alone = count == 1;
    postpone_deletes(loads, count);
    for (size_t i = 0; i < count; i++)
        if (loads[i]->settings->refers_ahead)
            steps_statement(loads[i]->steps, loads[i]->dialect->statements->defer_references);
    for (size_t i = count; i-- > 1;)
        if (!loads[i]->deletes_last)
            changes_apply(loads[i], CHANGES_DELETES, is_alone);
    for (size_t i = 0; i < count; i++) {
        bool deletes_too = i == 0 && !loads[i]->deletes_last;
        changes_apply(loads[i], CHANGES_LOADS | (deletes_too ? CHANGES_DELETES : 0), is_alone);
    }
    for (size_t i = count; i--;)
        if (loads[i]->deletes_last)
            changes_apply(loads[i], CHANGES_DELETES, is_alone);
}

static int compare_names(const void *left, const void *right)
{
    return strcasecmp(((const struct table_name *)left)->name,
                      ((const struct table_name *)right)->name);
}

void loads_take_turns(struct steps *steps, struct table_name *tables, size_t count)
{
    const struct dialect *dialect = steps->dialect;
    qsort(tables, count, sizeof *tables, compare_names);
    for (size_t i = 0; i < count; i++) {
        const struct parts *table =
            steps_wait_parts(steps->lock_milliseconds, table_parts(dialect, tables[i]));
        steps_statement(
            steps, FILL_WITH(table, dialect->statements->take_turn, {"number", format("%zu", i)}));
        steps_check(steps, fill_template(dialect->questions->turn, table));
    }
}

static void lock_all(struct steps *steps, struct load **loads, size_t count)
{
    steps_begin(steps);
    /* Whoever runs the steps has had its turn since before it read the table. */
    struct table_name *names = NEW_ARRAY(struct table_name, count);
    for (size_t i = 0; i < count; i++)
        names[i] = loads[i]->settings->table;
    if (!steps->is_run)
        loads_take_turns(steps, names, count);
    free(names);
    /* Rows that have gone straight in did so under their lock. */
    bool are_direct = count > 0;
    for (size_t i = 0; i < count; i++)
        are_direct &= loads[i]->is_direct;
    if (are_direct)
        proofs_ask(loads, count);
    else
        locks_take(steps, loads, count);
    steps->has_changes = true;
}

/* A reload's keys are checked against the table as it is once it has been cleared. */
void loads_check(struct steps *steps, struct load **loads, size_t count)
{
    if (count && loads[0]->settings->only_compares)
        proofs_ask(loads, count);
    else
        lock_all(steps, loads, count);
    for (size_t i = 0; i < count; i++) {
        struct load *load = loads[i];
        load->scope = scope_ask(steps, load->parts, &load->settings->scope);
        load->bookkeeping = bookkeeping_ask(load);
        cascade_refuse_for_surplus(load);
        set_aside_withdraw(load);
        reconcile_resolve(load);
        set_aside_withdraw(load);
        set_aside_withhold_deletes(load);
        changes_resolve(load);
        reload_check(load);
        if (!load->settings->reload)
            checks_before(load);
    }
    steps_refuse(steps);
}

void loads_screen(struct load **loads, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        set_aside_withdraw(loads[i]);
        reconcile_settle(loads[i]);
        buf_free(&loads[i]->suspects.bits);
    }
    screens_run(loads, count);
}

void loads_plan(struct steps *steps, struct load **loads, size_t count)
{
    for (size_t i = 0; i < count; i++)
        proof_keep_bystanders(loads[i]);
    reloads_clear(loads, count);
    for (size_t i = 0; i < count; i++) {
        if (loads[i]->settings->reload)
            checks_before(loads[i]);
        changes_plan(loads[i]);
        proof_keep_updated(loads[i]);
    }
    steps_refuse(steps);
}

void load_foresee(struct load *load)
{
    set_aside_reject_parked(load);
    changes_plan(load);
    const char *updated = load_fates(load).updated;
    if (updated)
        load->updated = steps_count(load->steps, updated);
    cascade_foresee(load);
}

/* If a deferred constraint fails, the next pass looks for its rows. */
bool loads_change(struct steps *steps, struct load **loads, size_t count)
{
    INVARIANT(steps->is_begun);
    change_all(loads, count);
    struct step settle = {STEP_SETTLE};
    bool has_new_rejects = false;
    for (size_t i = 0; i < count; i++) {
        proof_check_references(loads[i]);
        proof_check_scope(loads[i]);
        has_new_rejects |= set_aside_is_pending(loads[i]);
        settle.is_optional |= sets_rows_aside(loads[i]) && !loads[i]->settles_each;
        if (steps->is_run)
            strings_add_all(&settle.explanations, proof_of_references(loads[i]));
    }
    bool is_settled = has_new_rejects || steps->take(steps, &settle) || !steps->is_run;
    for (size_t i = 0; i < count; i++)
        loads[i]->settles_each = !is_settled;
    for (size_t i = 0; i < count && is_settled && !has_new_rejects; i++)
        set_aside_reject_parked(loads[i]);
    return is_settled && !has_new_rejects;
}

const char *load_changed(const struct load *load, enum op op)
{
    if (op == OP_INSERT)
        return steps_sum(STRINGS(load->new_rows, load->revivals));
    if (op == OP_UPDATE)
        return steps_sum(STRINGS(load->updated, load->versions, load->fills));
    return steps_sum(STRINGS(load->deleted, load->cleared));
}

static void report_dry_run(const struct load *load)
{
    for (enum op op = OP_INSERT; op <= OP_DELETE; op++) {
        const char *count = load_changed(load, op);
        const char *line =
            concatenate(load->dialect, STRINGS(format("'dry run: would %s '", op_name(op)),
                                               refusal_number(load, count)));
        if (strcmp(count, "0") != 0)
            load->steps->take(load->steps, &(struct step){STEP_REPORT, line});
    }
}

/* A sequence is not rolled back, so this comes last. */
static void advance_sequences(const struct load *load)
{
    const char *advances = load->dialect->statements->sequence_advances;
    if (!advances || !may_write(load))
        return;
    const char *names = column_list(load, "{name_literal}", may_insert(load) ? NULL : is_updated);
    if (!*names)
        return;
    struct step statement = {STEP_FRAGMENT, SQL(load, advances, {"names", names})};
    steps_statement(load->steps, load->steps->take(load->steps, &statement));
    steps_statement(load->steps, load->dialect->statements->after_advances);
}

void loads_prove(struct steps *steps, struct load **loads, size_t count, bool is_dry_run)
{
    for (size_t i = 0; i < count; i++) {
        proof_check(loads[i]);
        reload_prove(loads[i]);
    }
    steps_refuse(steps);
    INVARIANT(!steps->open_conditions);
    for (size_t i = 0; i < count; i++) {
        const struct load *load = loads[i];
        if (is_dry_run)
            report_dry_run(load);
        else
            advance_sequences(load);
        /* A client's session may go on to another script. */
        for (size_t j = 0; j < load->temporaries.count && !steps->is_run; j++)
            steps_statement(steps, FILL(steps->dialect->statements->drop_temporary,
                                        {"name", load->temporaries.items[j]}));
    }
}

void loads_apply(struct steps *steps, struct load **loads, size_t count, bool is_dry_run)
{
    loads_check(steps, loads, count);
    loads_screen(loads, count);
    loads_plan(steps, loads, count);
    loads_change(steps, loads, count);
    loads_prove(steps, loads, count, is_dry_run);
}
