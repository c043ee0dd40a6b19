#include "load/changes.h"

#include <inttypes.h>

#include "load/bookkeeping.h"
#include "load/cascade.h"
#include "load/expressions.h"
#include "load/order.h"
#include "load/stage.h"
#include "load/surplus.h"
#include "load/versions.h"

void changes_resolve(const struct load *load)
{
    const struct load_settings *settings = load->settings;
    if (load->staged[OP_UPSERT])
        stage_update(load,
                     format("dl_op = CASE WHEN %s THEN '%s' ELSE '%s' END",
                            exists_in_table(load, ALL_OF(keys_match(load), load->scope.both)),
                            settings->no_update ? STAGED_NOTHING : STAGED_UPDATE,
                            settings->no_insert ? STAGED_NOTHING : STAGED_INSERT),
                     staged_as(STAGED_UPSERT));
    if (*load->scope.is_placeholder)
        stage_update(load,
                     "dl_op = CASE dl_op WHEN '" STAGED_DELETE "' THEN '" STAGED_NOTHING
                     "' ELSE '" STAGED_FILL "' END",
                     ALL_OF(staged_as(STAGED_INSERT STAGED_UPDATE STAGED_DELETE STAGED_RESPELLED),
                            exists_in_table(load, ALL_OF(keys_match(load), load->scope.both,
                                                         load->scope.is_placeholder))));
    if (*is_revivable(load))
        stage_set_role(load, STAGED_REVIVAL,
                       ALL_OF(staged_as(STAGED_INSERT), exists_in_table(load, is_revivable(load))));
}

const char *changes_update_condition(const struct load *load)
{
    const char *differs = may_update(load) ? any_differs(load, is_compared, false) : "";
    return *differs ? ALL_OF(row_matches(load, STAGED_UPDATE), differs) : "";
}

void changes_plan(struct load *load)
{
    bool revives = *is_revivable(load);
    bool may_fill = *load->scope.is_placeholder && load->rows_in_stage;
    bool is_recounted = may_fill || (load->is_reconciled && !load->steps->is_run);
    load->new_rows = revives || load->staged[OP_UPSERT] || is_recounted
                         ? stage_count(load, STAGED_INSERT)
                         : format("%" PRIu64, load->staged[OP_INSERT]);
    load->deleted = is_recounted ? stage_count(load, STAGED_DELETE)
                                 : format("%" PRIu64, load->staged[OP_DELETE]);
    load->revivals = revives ? stage_count(load, STAGED_REVIVAL) : NULL;
    load->fills = may_fill ? stage_count(load, STAGED_FILL) : NULL;
    load->updated = load->versions = NULL;
    load->cascades.count = 0;
    versions_plan(load);
}

struct load_fates load_fates(const struct load *load)
{
    const char *updated = changes_update_condition(load), *staged = "%s s WHERE %s";
    return (struct load_fates){
        *updated ? joined_on(load, updated) : NULL,
        load->versions || load->fills
            ? format(staged, load->stage, staged_as(STAGED_VERSION STAGED_FILL))
            : NULL,
        load->respelled ? format("%s s", load->respelled) : NULL,
        load->respelled || sets_rows_aside(load)
            ? format(staged, load->stage, staged_as(STAGED_CANCELLED))
            : NULL};
}

/* An assignment that keeps a history's time from being stamped, where it could be. */
static const char *as_it_is(const struct load *load, const char *name)
{
    if (!name || !load->dialect->stamps_unassigned)
        return NULL;
    return FILL("x.{column} = x.{column}", {"column", quote_name(load->dialect, name)});
}

static struct change for_roles(const char *roles, struct change change)
{
    change.roles = roles;
    return change;
}

static struct change update(const struct load *load, const char *condition, const char *assignments)
{
    return (struct change){SQL(
        load, load->dialect->statements->update,
        {"condition", format("%s" STEP_MORE_TESTS, condition)},
        {"assignments", LIST_OF(assignments, as_it_is(load, load->settings->scope.history.from))})};
}

static const char *new_values(const struct load *load, column_test *is_set)
{
    const char *typed = load->dialect->questions->typed_assignment;
    return typed && !load->settings->catalog
               ? columns_composed(load, typed, "{assigned}", "s.{staged}", is_set)
               : column_list(load, "{assigned} = s.{staged}", is_set);
}

static struct change update_from_stage(const struct load *load, const char *condition,
                                       column_test *is_set, const char *more_assignments)
{
    const struct statements *statements = load->dialect->statements;
    struct change change =
        update(load, condition, LIST_OF(new_values(load, is_set), more_assignments));
    const char *tests = stage_shifts_zone(load)
                            ? columns_composed(load, load->dialect->questions->typed_ambiguity,
                                               "s.{staged}", "", is_set)
                            : "";
    if (*tests) {
        change.before = SQL(load, statements->begin_zoned_update, {"tests", tests});
        change.after = statements->end_zoned_rows;
    }
    return change;
}

static const char *delete_statement(const struct load *load)
{
    /* IN never matches NULL, so a part that may be NULL is compared in its quoted form. */
    struct strings key = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key)
            APPEND(&key, format(each->has_null ? "quote(x.%s)" : "x.%s", each->quoted));
    return SQL(load, load->dialect->statements->delete,
               {"condition", format("%s" STEP_MORE_TESTS, row_matches(load, STAGED_DELETE))},
               {"key", join_strings(&key, ", ")}, {"scope", ALL_OF("1 = 1", load->scope.both)});
}

static void add_deletes(struct changes *changes, const struct load *load)
{
    const char *matches = row_matches(load, STAGED_DELETE);
    const char *assignments = keeps_deleted_rows(load) ? bookkeeping_assignments(load, EVENT_DELETE)
                                                       : changes_unlinking(load);
    if (*assignments)
        APPEND(changes, for_roles(STAGED_DELETE, update(load, matches, assignments)));
    if (!keeps_deleted_rows(load))
        APPEND(changes, (struct change){delete_statement(load), .roles = STAGED_DELETE});
}

static struct change insert(const struct load *load, struct insertion rows)
{
    const struct statements *statements = load->dialect->statements;
    struct strings columns = {0}, values = {0};
    APPEND(&columns, column_list(load, "{column}", NULL));
    APPEND(&values, rows.values);
    bookkeeping_of_new_row(load, &columns, &values);
    const char *head =
        SQL(load, statements->insert,
            {"columns", format("%s%s", join_strings(&columns, ", "), rows.more_columns)});
    const struct parts *names =
        PARTS(load->parts, {"names", column_list(load, "{name_literal}", NULL)});
    struct change change = {format("%s\n  SELECT %s%s FROM %s" STEP_MORE_TESTS, head,
                                   join_strings(&values, ", "), rows.more_columns, rows.from),
                            .before = fill_template(statements->before_insert, names),
                            .after = fill_template(statements->after_insert, names)};
    if (suspends_references(load)) {
        change.before = statements->suspend_references;
        change.after = statements->resume_references;
    }
    return change;
}

static struct change insert_new_rows(const struct load *load)
{
    return insert(
        load, (struct insertion){column_list(load, "s.{staged}", NULL), "",
                                 format("%s s WHERE %s", load->stage, staged_as(STAGED_INSERT))});
}

/* Updates go first, since one may free a unique value that an insert needs; but where rows refer to
 * their own table, an update may need the inserted row. */
static void add_loads(struct changes *changes, const struct load *load)
{
    bool inserts_first = !load->dialect->chains_changes && refers_to_itself(load);
    const char *updated = changes_update_condition(load);
    if (may_insert(load) && inserts_first)
        APPEND(changes, for_roles(STAGED_INSERT, insert_new_rows(load)));
    if (*updated) {
        APPEND(changes,
               for_roles(STAGED_UPDATE,
                         update_from_stage(load, updated, is_updated,
                                           as_it_is(load, load->settings->scope.history.to))));
        changes->items[changes->count - 1].is_counted = true;
    }
    if (load->versions) {
        APPEND(changes,
               for_roles(STAGED_VERSION, update(load, row_matches(load, STAGED_VERSION),
                                                bookkeeping_assignments(load, EVENT_CLOSE))));
        changes->items[changes->count - 1].goes_first = true;
        APPEND(changes, for_roles(STAGED_VERSION, insert(load, *load->new_versions)));
    }
    if (load->revivals)
        APPEND(changes, for_roles(STAGED_REVIVAL,
                                  update_from_stage(
                                      load, ALL_OF(staged_as(STAGED_REVIVAL), is_revivable(load)),
                                      is_updated, bookkeeping_assignments(load, EVENT_REOPEN))));
    if (load->fills)
        APPEND(changes, for_roles(STAGED_FILL,
                                  update_from_stage(
                                      load, row_matches(load, STAGED_FILL), is_filled,
                                      LIST_OF(bookkeeping_assignments(load, EVENT_FILL),
                                              as_it_is(load, load->settings->scope.history.to)))));
    if (may_insert(load) && !inserts_first)
        APPEND(changes, for_roles(STAGED_INSERT, insert_new_rows(load)));
}

/* One statement, so that foreign keys are checked when all of it is done. Each part runs when its
 * rows are counted, which is in order. */
static void chain(struct changes *changes)
{
    struct strings parts = {0}, counts = {0};
    for (size_t i = 0; i < changes->count; i++) {
        APPEND(&parts, format("dl_change%zu AS (%s RETURNING 1)", i, changes->items[i].statement));
        APPEND(&counts, format("SELECT %d * COUNT(*) AS n FROM dl_change%zu",
                               changes->items[i].is_counted, i));
    }
    *changes->items = (struct change){
        format("(SELECT SUM(n) FROM (%s) dl_counts)", join_strings(&counts, "\n  UNION ALL ")),
        format("WITH %s\n", join_strings(&parts, ",\n")), .is_counted = true};
    changes->count = 1;
}

/* A delete that was put off may have to free a unique value, but what it cascaded to would then go
 * uncounted. */
static bool may_delete_early(const struct load *load)
{
    return load->deletes_last && removes_staged_keys(load) && load->settings->actions &&
           !cascade_of_deletes(load);
}

void changes_apply(struct load *load, unsigned which, bool is_alone)
{
    if (which & CHANGES_DELETES)
        surplus_delete(load);
    bool deletes = which & CHANGES_DELETES && load->staged[OP_DELETE] && !load->doomed,
         loads = which & CHANGES_LOADS;
    if (load->is_direct)
        return;
    struct trial trial = {
        .arrange = order_of_changes,
        .load = load,
        .origin = load->origin,
        .rejects = load->settings->rejects,
        .rows_are_linked = refers_to_itself(load),
        .has_suspects = loads && load->suspects.bits.size,
        .settles_each = load->settles_each || (is_alone && load->suspects.bits.size &&
                                               load->dialect->triggers_only_watch),
        .stands_alone = is_alone && !keeps_deleted_rows(load) && !load->settings->reload};
    if (deletes)
        add_deletes(&trial.changes, load);
    if (loads)
        add_loads(&trial.changes, load);
    if (loads && may_delete_early(load))
        add_deletes(&trial.early, load);
    trial.roles = !loads                         ? STAGED_DELETE
                  : deletes || trial.early.count ? STAGED_WRITTEN STAGED_DELETE
                                                 : STAGED_WRITTEN;
    trial.may_wait = trial.rows_are_linked ||
                     (loads && (may_update(load) || load->staged[OP_DELETE] || load->revivals));
    cascade_count_before(load, deletes && !keeps_deleted_rows(load), loads);
    bool may_refer_to_itself = !load->settings->catalog || refers_to_itself(load);
    if (trial.changes.count > 1 && load->dialect->chains_changes && may_refer_to_itself &&
        !load->versions)
        chain(&trial.changes);
    const char *updated = steps_change(load->steps, &trial);
    load->updated = updated ? updated : load->updated;
    cascade_count_after(load);
    free(trial.changes.items);
    free(trial.early.items);
}

const char *changes_unlinking(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct table *table = load->settings->catalog;
    struct strings assignments = {0};
    if (!dialect->statements->suspend_references || !table)
        return "";
    for (const struct reference *each = table->references.items;
         each < table->references.items + table->references.count; each++)
        for (size_t i = 0; reference_is_to(each, table) && i < each->columns.count; i++) {
            const char *name = each->columns.items[i];
            if (!table->details[columns_find(&table->columns, name)].type.not_null)
                APPEND(&assignments,
                       format("%s = NULL", FILL(dialect->statements->assigned,
                                                {"column", quote_name(dialect, name)})));
        }
    return join_strings(&assignments, ", ");
}
