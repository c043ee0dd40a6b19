#include "load/checks.h"

#include <inttypes.h>
#include <math.h>

#include "load/bookkeeping.h"
#include "load/expressions.h"
#include "load/legible.h"
#include "load/locks.h"
#include "load/refusal.h"
#include "load/set_aside.h"
#include "load/stage.h"

#define STALE "; the export may be stale, or the key may be spelled another way"

void checks_obstacles(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    steps_check(load->steps, fill_template(dialect->questions->obstacle, load->parts));
    const struct table *catalog = load->settings->catalog;
    if (catalog && !catalog->is_view)
        return;
    const char *is_view = fill_template(dialect->questions->is_view, load->parts);
    if (steps_when(load->steps, STRINGS(steps_whether(load->steps, is_view)))) {
        steps_check(load->steps, fill_template(dialect->questions->view_obstacle, load->parts));
        steps_end_when(load->steps);
    }
}

void checks_still_empty(const struct load *load)
{
    refuse_if(load, exists_in_table(load, ""), "rows were added since it was read; run again",
              NULL);
}

/* The table's keys under the stage's names, and with the table's collation. */
static const char *table_as_stage(const struct load *load)
{
    return format("SELECT %s, 0 AS dl_line FROM %s x",
                  column_list(load, "x.{column} AS {staged}", is_key), load->rows);
}

void checks_no_key_twice(struct load *load)
{
    const char *rows = load->stage;
    if (load->settings->witnesses)
        rows = format("%s WHERE dl_op NOT IN (%s)", rows,
                      roles_as_literals(STAGED_CANCELLED STAGED_DELETE_LEFT_OUT));
    rows = format("SELECT %s, dl_line FROM %s", column_list(load, "{staged}", is_key), rows);
    if (load->is_direct)
        rows = table_as_stage(load);
    else if (load->dialect->stage_lacks_collation)
        rows = format("%s WHERE 0\n  UNION ALL %s", table_as_stage(load), rows);
    const char *from = format("(%s) s", rows);
    do
        refuse_rows(load, refusal_of_key_groups(
                              load, "the key {key} comes twice, perhaps spelled two ways", from));
    while (set_aside_withdraw(load));
}

/* "" if the condition is. */
static const char *for_ops(const char *ops, const char *condition)
{
    return *condition ? ALL_OF(staged_as(ops), condition) : "";
}

/* Each staged row, with its row of the table if it has one. */
static const char *beside_their_rows(const struct load *load)
{
    /* A key that lives outside --where must not come to be there twice. */
    const char *matches =
        ALL_OF(keys_match(load), load->scope.is_live, is_chosen_or_staged_as(load, STAGED_NEW));
    return SQL(load, "{stage} s LEFT JOIN {rows} x ON {matches}", {"matches", matches});
}

/* Faults of the row's own. */
static void check_each_row_is_allowed(struct load *load)
{
    const char *chosen = load->scope.is_chosen;
    const char *fixed_differs = any_differs(load, is_fixed, false);
    const struct row_fault faults[] = {
        {*chosen ? ALL_OF(staged_as(STAGED_NEW), is_matched(load), is_not_true(chosen)) : "",
         "the key {key} is to be inserted, but already exists outside --where"},
        {for_ops(STAGED_UPDATE STAGED_RESPELLED,
                 *fixed_differs ? ALL_OF(is_matched(load), fixed_differs) : ""),
         "the row with {key} would change a --fixed column"},
    };
    refuse_rows(load, refusal_of_rows(load, beside_their_rows(load), faults, COUNT_OF(faults)));
    set_aside_withdraw(load);
}

/* Signs that the table is not as the delta's maker saw it. */
static void check_each_row(const struct load *load)
{
    const char *old = STAGED_UPDATE STAGED_RESPELLED STAGED_DELETE;
    const char *moved = any_differs(load, is_updated, true);
    const char *stale = "the row with {key} was changed since it was exported; export it again";
    bool is_exact = load->settings->is_exact;
    const struct row_fault faults[] = {
        {for_ops(STAGED_NEW, is_matched(load)),
         is_exact ? "the key {key} was added since the delta was saved"
                  : "the key {key} is to be inserted, but already exists" STALE},
        {for_ops(old, format("NOT %s", is_matched(load))),
         is_exact ? "the row with {key} was deleted or changed since the delta was saved"
                  : "the key {key} is to be updated or deleted, but matches 0 rows, not one" STALE},
        {for_ops(STAGED_DELETE, any_differs(load, NULL, true)), stale},
        /* A row that someone has already given the new values loses nothing. */
        {for_ops(STAGED_UPDATE, *moved ? ALL_OF(moved, any_differs(load, is_compared, false)) : ""),
         stale},
        {for_ops(old, began_after_as_of(load)), "the current row with {key} began after --as-of"},
    };
    const char *from = beside_their_rows(load);
    if (load->is_as_read && !*load->scope.both)
        from = format("%s WHERE NOT %s", from, staged_as(STAGED_UPDATE STAGED_DELETE));
    steps_check(load->steps, refusal_of_rows(load, from, faults, COUNT_OF(faults)));
}

static void refuse_repeated(const struct load *load, const char *text, const char *from)
{
    steps_check(load->steps, refusal_of_key_groups(load, text, from));
}

static void check_one_match_each(const struct load *load)
{
    if (may_update(load) || load->staged[OP_DELETE])
        refuse_repeated(
            load,
            "the key {key} is to be updated or deleted, but matches {count} rows, not one" STALE,
            joined_on(load, row_matches(load, STAGED_UPDATE STAGED_RESPELLED STAGED_DELETE)));
    if (*is_revivable(load))
        refuse_repeated(load, "the key {key} is to be revived, but is on more than one deleted row",
                        joined_on(load, for_ops(STAGED_REVIVAL, is_revivable(load))));
}

/* The fewest rows in scope that would allow the deletes. */
static double rows_needed(struct row_limit limit, double deletes)
{
    if (limit.in_rows)
        return deletes <= limit.most ? 0 : INFINITY;
    if (limit.in_percent)
        return ceil(deletes * 100 / limit.most);
    return deletes > ROWS_ALWAYS_ALLOWED ? deletes * 100 / PERCENT_ALLOWED : deletes + 1;
}

/* Counts only as far as it must, so that a few deletes do not read a large table. */
static void check_brake(const struct load *load)
{
    uint64_t deletes = load->staged[OP_DELETE];
    double needed = rows_needed(load->settings->delete_limit, (double)deletes);
    if (needed == 0)
        return;
    const char *limit = format("%.0f", MIN(needed, 0x1p62));
    const char *first = FILL(load->dialect->phrases->first_rows, {"count", limit},
                             {"rest", format("1 AS dl_one FROM %s", rows_in_extent(load))});
    const char *text = format("refusing to delete %" PRIu64
                              " of {count} rows; if the source is complete, "
                              "allow it with --max-delete %" PRIu64,
                              deletes, deletes);
    steps_check(
        load->steps,
        refusal_query(load, text, PARTS(NULL, {"count", refusal_number(load, "n")}),
                      format("(SELECT COUNT(*) AS n FROM (%s) dl_rows) dl_count WHERE n < %s",
                             first, limit)));
}

/* A client that carries on after an error may have lost some. */
static void check_all_staged(const struct load *load)
{
    const char *rest = format("(SELECT COUNT(*) AS n FROM %s) dl_count WHERE n <> %" PRIu64,
                              load->stage, load->rows_in_stage);
    steps_check(load->steps,
                refusal_query(load, "only {count} rows were staged",
                              PARTS(NULL, {"count", refusal_number(load, "n")}), rest));
}

void checks_before(struct load *load)
{
    if (load->doomed && !load->settings->only_compares)
        check_brake(load);
    if (load->is_direct || !load->rows_in_stage)
        return;
    check_all_staged(load);
    if (load->key_count)
        legible_check(load);
    bookkeeping_check(load);
    set_aside_withdraw(load);
    if (!load->key_count || load->settings->reload == RELOAD_REMOVES)
        return;
    checks_no_key_twice(load);
    check_each_row_is_allowed(load);
    check_each_row(load);
    if (!key_is_enforced(load))
        check_one_match_each(load);
    locks_check(load);
    if (load->staged[OP_DELETE] && !load->settings->only_compares)
        check_brake(load);
}
