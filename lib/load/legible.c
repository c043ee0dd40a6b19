#include "load/legible.h"

#include "load/bookkeeping.h"
#include "load/expressions.h"
#include "load/refusal.h"

static const char *odd_flag(const struct load *load, const char *name)
{
    if (!name)
        return "";
    const struct dialect *dialect = load->dialect;
    const struct strings *given = &load->settings->scope.flag_values;
    const char *text = scope_flag_as_text(dialect, name);
    const char *kind = bookkeeping_ask_kind(load, name);
    struct strings words = {0};
    APPEND(&words, "''");
    for (size_t i = 0; i < given->count; i++)
        APPEND(&words, format("UPPER(%s)", quote_literal(dialect, given->items[i])));
    return FILL(
        "{kind} NOT IN ('time', 'zoned') AND {text} NOT IN ({words})\n"
        "      AND {first} NOT BETWEEN '0' AND '9'{unless_boolean}",
        {"kind", kind}, {"text", text}, {"words", join_strings(&words, ", ")},
        {"first", FILL(dialect->phrases->prefix, {"value", text}, {"length", "1"})},
        {"unless_boolean",
         dialect->is_dynamically_typed
             ? ""
             : format(" AND (%s = 'text' OR %s NOT IN ('TRUE', 'FALSE'))", kind, text)});
}

/* A column of numbers holds days, as in 20240331. */
static const char *odd_time(const struct load *load, const char *name)
{
    if (!name)
        return "";
    return FILL(
        "{kind} NOT IN ('time', 'zoned') AND {text} NOT LIKE '____-__-__%'\n"
        "      AND {text} <> 'INFINITY' AND NOT ({kind} = 'number' AND {text} LIKE '________')",
        {"kind", bookkeeping_ask_kind(load, name)},
        {"text", scope_flag_as_text(load->dialect, name)});
}

void legible_check(const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    const char *time =
        "the row with {key} has a time of --history that is not ISO 8601; convert "
        "the column, with NULL for no end";
    const struct row_fault faults[] = {
        {odd_flag(load, scope->history.current),
         "the row with {key} has a current flag unlike those to be written; give --flag-values"},
        {odd_flag(load, scope->soft_delete),
         "the row with {key} has a --soft-delete mark unlike those to be written; give "
         "--flag-values"},
        {odd_time(load, scope->history.from), time},
        {odd_time(load, scope->history.to), time}};
    steps_check(load->steps,
                refusal_of_rows(load, joined_on(load, keys_match(load)), faults, COUNT_OF(faults)));
}
