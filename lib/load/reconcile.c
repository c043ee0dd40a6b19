#include "load/reconcile.h"

#include "load/expressions.h"
#include "load/refusal.h"
#include "load/stage.h"
#include "load/temporary.h"

#define UNPAIRED STAGED_INSERT STAGED_INSERT_LEFT_OUT
#define GONE STAGED_DELETE STAGED_DELETE_LEFT_OUT

static bool is_spelled_as_given(const struct load *load, const struct load_column *column)
{
    return !load->settings->fit.may_truncate && column->type.kind == TYPE_TEXT &&
           !(column->type.traits & TYPE_JSON);
}

/* Text that is spelled alike was not in the table when that was read, and is no case for us. */
static const char *is_same_key(const struct load *load)
{
    for (size_t i = 0; i < load->column_count; i++)
        if (load->columns[i].is_loose && !is_spelled_as_given(load, &load->columns[i]))
            return keys_match(load);
    return ALL_OF(keys_match(load), any_differs(load, is_key, false));
}

bool reconcile_begin(struct load *load)
{
    if (!load->settings->witnesses || !(load->staged[OP_INSERT] + load->left_out[OP_INSERT]))
        return false;
    if (load->steps->is_run) {
        const char *pairs = joined_on(load, ALL_OF(staged_as(UNPAIRED), is_same_key(load)));
        if (strcmp(steps_count(load->steps, pairs), "0") == 0)
            return false;
    }
    for (struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        each->follows_spelling = each->is_loose && !each->rule_flags;
    *load->comparisons = NULL;
    load->is_reconciled = true;
    return true;
}

/* Both are spelled as the table has the key, so no collation is needed. */
void reconcile_cancel_deletes(const struct load *load, const char *keys)
{
    stage_set_role(load, STAGED_CANCELLED,
                   format("%s AND EXISTS (SELECT 1 FROM %s m WHERE %s)", staged_as(GONE), keys,
                          staged_keys_match(load, "m")));
}

static void cancel_deletes(const struct load *load)
{
    const char *same = staged_keys_match(load, "m");
    reconcile_cancel_deletes(load, load->respelled);
    const struct row_fault fault = {
        format("NOT EXISTS (SELECT 1 FROM %s m WHERE m.dl_op = '" STAGED_CANCELLED "' AND %s)",
               load->stage, same),
        "the key {key} comes twice, spelled two ways"};
    refuse_rows(load, refusal_of_rows(load, format("%s s", load->respelled), &fault, 1));
}

static uint64_t count_now(const struct load *load, const char *op)
{
    return strtoull(stage_count(load, op), NULL, 10);
}

static void recount(struct load *load)
{
    uint64_t respelled = count_now(load, STAGED_RESPELLED);
    load->staged[OP_INSERT] = count_now(load, STAGED_INSERT);
    load->staged[OP_DELETE] = count_now(load, STAGED_DELETE);
    load->left_out[OP_INSERT] = count_now(load, STAGED_INSERT_LEFT_OUT);
    load->left_out[OP_DELETE] = count_now(load, STAGED_DELETE_LEFT_OUT);
    if (load->settings->no_update)
        load->left_out[OP_UPDATE] += respelled;
    else
        load->staged[OP_UPDATE] += respelled;
}

void reconcile_resolve(struct load *load)
{
    if (!load->is_reconciled)
        return;
    stage_set_role(load, STAGED_RESPELLED,
                   ALL_OF(staged_as(UNPAIRED),
                          exists_in_table(load, ALL_OF(is_same_key(load), load->scope.both))));
    load->respelled =
        load_copy_rows(load, "respelled",
                       LIST_OF("s.dl_line", column_list(load, "x.{column} AS {staged}", is_key)),
                       joined_on(load, row_matches(load, STAGED_RESPELLED)));
    if (load->settings->witnesses == WITNESS_DELETES)
        cancel_deletes(load);
    if (load->steps->is_run)
        recount(load);
}

void reconcile_settle(struct load *load)
{
    if (load->is_reconciled)
        stage_set_role(load, load->settings->no_update ? STAGED_NOTHING : STAGED_UPDATE,
                       staged_as(STAGED_RESPELLED));
}
