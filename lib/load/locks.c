#include "load/locks.h"

#include <inttypes.h>

#include "load/checks.h"
#include "load/expressions.h"
#include "load/proof.h"
#include "load/refusal.h"

static const struct parts *with_key_names(const struct load *load)
{
    const char *names = load->key_count ? column_list(load, "{name_literal}", is_key) : "NULL";
    return parts_keep(PARTS(load->parts, {"key_names", names}));
}

/* The roles of the staged rows, other than deletes, that may have a row in the table. */
static const char *roles_with_rows(const struct load *load)
{
    bool inserts_have_rows = load->is_reconciled || (keeps_deleted_rows(load) && may_insert(load));
    if (inserts_have_rows)
        return STAGED_UPDATE STAGED_UPSERT STAGED_INSERT STAGED_INSERT_LEFT_OUT;
    return may_update(load) ? STAGED_UPDATE STAGED_UPSERT : "";
}

static bool has_rule_of_its_own(const struct load *load, const struct load_column *column)
{
    return is_key(load, column) && column->rule_flags & (RULE_CI | RULE_TRIM | RULE_PAD) &&
           !(column->rule_flags & RULE_TYPES);
}

static const char *ask_rows_suffice(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const char *reached = proof_is_reached(load);
    if (!load->rows_in_stage && !load->is_direct && !load->settings->reload && !load->doomed)
        return steps_whether(load->steps, format("%s = 0", reached));
    /* Where foreign keys are switched off for a moment, they protect nothing. */
    if (!load->key_count || load->settings->reload || scope_has_history(&load->settings->scope) ||
        *column_list(load, "{column}", has_rule_of_its_own) || suspends_references(load))
        return "0";
    bool locks = *roles_with_rows(load) || load->staged[OP_DELETE];
    const char *is_enforced = FILL_WITH(with_key_names(load), dialect->questions->key_is_enforced,
                                        {"locks", locks ? "1" : "0"});
    return steps_whether(load->steps, format("%s = 0 AND %s", reached, is_enforced));
}

static const char *lock_some(const struct load *load, const char *question, const char *roles,
                             const char *test)
{
    if (!*roles)
        return NULL;
    const char *counted =
        format("CASE WHEN %s THEN 1 END", ALL_OF(staged_as(STAGED_UPDATE STAGED_DELETE), test));
    return steps_number(load->steps,
                        SQL(load, question, {"counted", counted},
                            {"condition", ALL_OF(staged_as(roles), keys_match(load))}));
}

/* Answers with how many of them are updates or deletes, and meet the test, which may be NULL. */
static const char *lock_and_count(const struct load *load, const char *test)
{
    const struct questions *questions = load->dialect->questions;
    const char *doomed = load->staged[OP_DELETE] ? STAGED_DELETE : "";
    bool is_apart = questions->lock_doomed_rows && !keeps_deleted_rows(load);
    const char *changed =
        lock_some(load, questions->lock_rows,
                  format("%s%s", roles_with_rows(load), is_apart ? "" : doomed), test);
    const char *deleted =
        lock_some(load, questions->lock_doomed_rows, is_apart ? doomed : "", test);
    return steps_sum(STRINGS(changed, deleted));
}

static void lock_rows(struct load *load)
{
    const char *wanted = format("%" PRIu64, load->staged[OP_UPDATE] + load->staged[OP_DELETE]);
    const char *is_untouched = load->settings->is_untouched;
    load->is_as_read = is_untouched && strcmp(lock_and_count(load, is_untouched), wanted) == 0;
    const char *locked = load->is_as_read ? wanted : lock_and_count(load, NULL);
    if (strcmp(locked, wanted) != 0)
        load->rows_not_locked = steps_number(load->steps, format("%s - %s", wanted, locked));
}

static void lock(struct load *load, const char *rows_suffice)
{
    struct steps *steps = load->steps;
    const char *lock_table = load->dialect->statements->lock_table;
    if (lock_table && steps_when(steps, STRINGS(steps_not(rows_suffice)))) {
        steps_statement(steps, fill_template(lock_table, load->parts));
        steps_end_when(steps);
    }
    if (load->rows_in_stage && steps_when(steps, STRINGS(rows_suffice))) {
        lock_rows(load);
        steps_end_when(steps);
    }
}

static void share_tables(struct steps *steps, const char *const *rows_suffice, size_t count)
{
    const char *const *statements = steps->dialect->statements->share_tables;
    struct strings whole = {0};
    for (size_t i = 0; i < count; i++)
        APPEND(&whole, steps_not(rows_suffice[i]));
    const char *none =
        count > 1 ? steps_whether(steps, format("%s = 0", steps_sum(&whole))) : *rows_suffice;
    if (steps_when(steps, STRINGS(none))) {
        steps_statement(steps, statements[0]);
        steps_statement(steps, statements[1]);
        steps_end_when(steps);
    }
    free(whole.items);
}

void locks_take(struct steps *steps, struct load **loads, size_t count)
{
    const struct dialect *dialect = steps->dialect;
    bool is_fresh = !steps->has_changes;
    for (size_t i = 0; i < count; i++) {
        steps_statement(steps,
                        fill_template(dialect->statements->before_locks, with_key_names(loads[i])));
        checks_obstacles(loads[i]);
        loads[i]->rows_not_locked = NULL;
    }
    steps_refuse(steps);
    proofs_ask(loads, count);
    if (!dialect->questions->key_is_enforced)
        return;
    const char **rows_suffice = NEW_ARRAY(const char *, count);
    for (size_t i = 0; i < count; i++)
        rows_suffice[i] = ask_rows_suffice(loads[i]);
    if (is_fresh && *dialect->statements->share_tables)
        share_tables(steps, rows_suffice, count);
    for (size_t i = 0; i < count; i++)
        lock(loads[i], rows_suffice[i]);
    free(rows_suffice);
}

void locks_check(const struct load *load)
{
    if (load->rows_not_locked)
        refuse_if(load, format("%s > 0", load->rows_not_locked),
                  "a row was replaced while it was being locked; run again", NULL);
}
