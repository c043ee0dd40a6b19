#include "load/bookkeeping.h"

#include "key/rule.h"
#include "load/expressions.h"
#include "load/moment.h"
#include "load/refusal.h"

static const char *about(const struct load *load, const char *name, const char *aggregate)
{
    return facts_select(load->parts, aggregate, facts_is_among(load->dialect, STRINGS(name)));
}

const char *bookkeeping_ask_kind(const struct load *load, const char *name)
{
    return steps_text(load->steps, about(load, name, "MAX(c.kind)"));
}

static const char *as_flag(const struct load *load, const char *value, const char *kind)
{
    return FILL(load->dialect->phrases->flag, {"value", value}, {"kind", kind});
}

static const char *flag_value(const struct load *load, bool set)
{
    const struct strings *given = &load->settings->scope.flag_values;
    return quote_literal(load->dialect, given->count ? given->items[!set] : set ? "1" : "0");
}

/* In the words of --flag-values, if they are true and false. */
static const char *false_value(const struct load *load)
{
    const struct strings *given = &load->settings->scope.flag_values;
    for (size_t i = 0; i < given->count; i++)
        if (rule_read_bool(span_of(given->items[i])) == 0)
            return quote_literal(load->dialect, given->items[i]);
    return quote_literal(load->dialect, "0");
}

static bool has_own_flag_values(const struct scope *scope)
{
    return scope->flag_values.count && !scope_has_history(scope);
}

/* The soft-delete column is either the time of the delete or a flag; its type says which. */
static void ask_about_mark(const struct load *load, struct bookkeeping *values)
{
    const struct scope *scope = &load->settings->scope;
    const char *name = scope->soft_delete;
    const char *deleted = flag_value(load, true), *live = flag_value(load, false);
    if (!has_own_flag_values(scope)) {
        const char *is_time =
            about(load, name,
                  "MAX(CASE WHEN c.kind IN ('time', 'zoned') OR (c.kind = 'text' AND c.width >= 19)"
                  " THEN 1 ELSE 0 END)");
        const char *time =
            moment_spell(load->dialect, load->parts, moment_as_of(scope), name, NULL);
        deleted =
            steps_text(load->steps, format("CASE %s WHEN 1 THEN %s ELSE '1' END", is_time, time));
        live = steps_text(load->steps, format("CASE %s WHEN 0 THEN '0' END", is_time));
    }
    const char *kind = bookkeeping_ask_kind(load, name);
    values->deleted = moment_typed(load->steps, load->parts, name, as_flag(load, deleted, kind));
    values->live = moment_typed(load->steps, load->parts, name, as_flag(load, live, kind));
}

static const char *ask_as_of(const struct load *load, const char *column, const char *partner)
{
    struct instant as_of = moment_as_of(&load->settings->scope);
    return moment_typed(load->steps, load->parts, column,
                        moment_ask(load->steps, load->parts, as_of, column, partner));
}

struct bookkeeping *bookkeeping_ask(const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    const struct history *history = &scope->history;
    struct bookkeeping *values = NEW(struct bookkeeping);
    if (history->from) {
        values->from = ask_as_of(load, history->from, history->to);
        values->to = ask_as_of(load, history->to, history->from);
        values->open_end = moment_ask_open_end(load->steps, load->parts, scope);
    }
    if (history->current) {
        const char *kind = bookkeeping_ask_kind(load, history->current);
        values->current = as_flag(load, flag_value(load, true), kind);
        values->closed = as_flag(load, flag_value(load, false), kind);
    }
    if (scope->soft_delete)
        ask_about_mark(load, values);
    if (scope->inferred)
        values->not_inferred =
            as_flag(load, false_value(load), bookkeeping_ask_kind(load, scope->inferred));
    return values;
}

const char *bookkeeping_value(const struct load *load, enum event event, const char *name)
{
    const struct scope *scope = &load->settings->scope;
    const struct bookkeeping *own = load->bookkeeping;
    bool opens = event == EVENT_NEW || event == EVENT_REOPEN;
    if (scope->inferred && strcmp(scope->inferred, name) == 0)
        return opens || event == EVENT_FILL ? own->not_inferred : NULL;
    if (event == EVENT_FILL)
        return NULL;
    const struct part all[] = {{scope->history.from, event == EVENT_NEW ? own->from : NULL},
                               {scope->history.to, opens ? own->open_end : own->to},
                               {scope->history.current, opens ? own->current : own->closed},
                               {scope->soft_delete, opens                   ? own->live
                                                    : event == EVENT_DELETE ? own->deleted
                                                                            : NULL}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].name && strcmp(all[i].name, name) == 0)
            return all[i].value;
    return NULL;
}

void bookkeeping_of_new_row(const struct load *load, struct strings *columns,
                            struct strings *values)
{
    struct strings names = scope_columns(&load->settings->scope);
    for (size_t i = 0; i < names.count; i++) {
        APPEND(columns, quote_name(load->dialect, names.items[i]));
        APPEND(values, bookkeeping_value(load, EVENT_NEW, names.items[i]));
    }
}

const char *bookkeeping_assignments(const struct load *load, enum event event)
{
    const struct dialect *dialect = load->dialect;
    struct strings names = scope_columns(&load->settings->scope), assignments = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *value = bookkeeping_value(load, event, names.items[i]);
        const char *column = quote_name(dialect, names.items[i]);
        if (value)
            APPEND(
                &assignments,
                format("%s = %s", FILL(dialect->statements->assigned, {"column", column}), value));
    }
    return join_strings(&assignments, ", ");
}

static const char *later(const struct load *load, const char *left, const char *right)
{
    return FILL(load->dialect->phrases->later, {"left", left}, {"right", right});
}

const char *began_before_as_of(const struct load *load)
{
    const char *from = load->settings->scope.history.from;
    return from ? format("(%s IS NULL OR %s)", column_of_x(load->dialect, from),
                         later(load, load->bookkeeping->from, column_of_x(load->dialect, from)))
                : "";
}

const char *began_after_as_of(const struct load *load)
{
    const char *from = load->settings->scope.history.from;
    return from ? later(load, column_of_x(load->dialect, from), load->bookkeeping->from) : "";
}

const char *is_revivable(const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    if (!load->key_count || !may_insert(load))
        return "";
    /* A version that began at this very instant, and was closed at it. */
    if (scope->history.from)
        return ALL_OF(keys_match(load), is_not_true(load->scope.is_live), load->scope.is_chosen,
                      format("NOT %s", began_before_as_of(load)));
    return scope->soft_delete && !scope_has_history(scope) ? keys_match(load) : "";
}

/* Only a key's current version, which is about to be closed, may reach past the moment. */
static void check_no_overlap(const struct load *load)
{
    const char *to = column_of_x(load->dialect, load->settings->scope.history.to);
    const char *closed = ALL_OF(keys_match(load), is_not_true(load->scope.is_live),
                                is_chosen_or_staged_as(load, STAGED_NEW));
    const struct row_fault fault = {
        format("%s AND (%s IS NULL OR %s OR %s)",
               staged_as(STAGED_NEW STAGED_UPDATE STAGED_RESPELLED STAGED_DELETE), to,
               later(load, to, load->bookkeeping->to), began_after_as_of(load)),
        "the key {key} has a closed version that lasts past --as-of, so a change then would "
        "overlap it"};
    steps_check(load->steps, refusal_of_rows(load, joined_on(load, closed), &fault, 1));
}

static bool name_means_live(const char *name)
{
    static const char *const names[] = {"active", "enabled", "live", "alive", "valid", "current"};
    const char *word = name;
    if (strncasecmp(name, "is_", strlen("is_")) == 0)
        word += strlen("is_");
    else if (strncasecmp(name, "is", strlen("is")) == 0)
        word += strlen("is");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(word, names[i]) == 0)
            return true;
    return false;
}

static void check_mark_means_deleted(const struct load *load)
{
    const char *name = load->settings->scope.soft_delete;
    const char *true_by_default =
        format("MAX(CASE WHEN %s THEN 1 ELSE 0 END)", scope_flag_is_true("UPPER(c.default_text)"));
    refuse_if(
        load,
        name_means_live(name) ? "1 = 1" : format("%s = 1", about(load, name, true_by_default)),
        "by its name or its default, {column} is true for a live row, but --soft-delete would "
        "set it on deleted rows; give --flag-values 0,1 if 0 means deleted, or else 1,0",
        PARTS(NULL, {"column", quote_literal(load->dialect, name)}));
}

static void check_revivals(const struct load *load)
{
    const char *chosen = load->scope.is_chosen;
    const struct row_fault faults[] = {
        {*chosen ? is_not_true(chosen) : "",
         "the key {key} is to be inserted, but is on a deleted row outside --where"},
        {any_differs(load, is_fixed, false), "the row with {key} would change a --fixed column"}};
    const char *revived = joined_on(load, ALL_OF(staged_as(STAGED_REVIVAL), is_revivable(load)));
    refuse_rows(load, refusal_of_rows(load, revived, faults, COUNT_OF(faults)));
}

void bookkeeping_check(const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    if (scope->soft_delete && !has_own_flag_values(scope))
        check_mark_means_deleted(load);
    if (*is_revivable(load))
        check_revivals(load);
    if (scope->history.from && load->key_count)
        check_no_overlap(load);
}
