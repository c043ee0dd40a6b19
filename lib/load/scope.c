#include "load/scope.h"

#include "key/rule.h"
#include "load/facts.h"
#include "load/moment.h"
#include "sql/quote.h"

/* Flags are read as text, so that one test serves Booleans, numbers and letters. */
#define TRUE_WORDS "('1', '1.0', '1.00', 'T', 'TRUE', 'Y', 'YES', 'CURRENT')"
#define FALSE_WORDS "('', '0', '0.0', '0.00', 'F', 'FALSE', 'N', 'NO')"

struct strings scope_columns(const struct scope *scope)
{
    const char *names[] = {scope->history.from, scope->history.to, scope->history.current,
                           scope->soft_delete, scope->inferred};
    struct strings given = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i])
            APPEND(&given, names[i]);
    return given;
}

static void spell_as_the_table_does(const struct columns *columns, const char **name,
                                    const char *option)
{
    if (*name)
        *name = columns->names.items[columns_require(columns, *name, option)];
}

void scope_spell_as(struct scope *scope, const struct columns *columns)
{
    spell_as_the_table_does(columns, &scope->history.from, "--history");
    spell_as_the_table_does(columns, &scope->history.to, "--history");
    spell_as_the_table_does(columns, &scope->history.current, "--history");
    spell_as_the_table_does(columns, &scope->soft_delete, "--soft-delete");
    spell_as_the_table_does(columns, &scope->inferred, "--inferred");
}

/* Whether --flag-values says that the flag is set when it reads as false. */
static bool flag_is_inverted(const struct scope *scope)
{
    return scope->flag_values.count && rule_read_bool(span_of(scope->flag_values.items[0])) == 0;
}

const char *scope_flag_is_true(const char *text)
{
    return format("%s IN " TRUE_WORDS, text);
}

const char *column_of_x(const struct dialect *dialect, const char *name)
{
    return format("x.%s", quote_name(dialect, name));
}

const char *scope_flag_as_text(const struct dialect *dialect, const char *name)
{
    return FILL(dialect->phrases->flag_as_text, {"value", column_of_x(dialect, name)});
}

static const char *flag_reads(const struct dialect *dialect, const char *name, bool truth)
{
    const char *text = scope_flag_as_text(dialect, name);
    return truth ? scope_flag_is_true(text) : format("%s IN " FALSE_WORDS, text);
}

static const char *null_or(const struct dialect *dialect, const char *name, const char *condition)
{
    return format("(%s IS NULL OR %s)", column_of_x(dialect, name), condition);
}

static const char *is_current(struct steps *steps, const struct parts *table,
                              const struct scope *scope)
{
    const struct dialect *dialect = steps->dialect;
    const struct history *history = &scope->history;
    if (history->current)
        return flag_reads(dialect, history->current, !flag_is_inverted(scope));
    if (!history->to)
        return NULL;
    const char *horizon = moment_ask(steps, table, moment_horizon(scope), history->to, NULL);
    return null_or(dialect, history->to,
                   FILL(dialect->phrases->later, {"left", column_of_x(dialect, history->to)},
                        {"right", horizon}));
}

struct scope_tests scope_ask(struct steps *steps, const struct parts *table,
                             const struct scope *scope)
{
    const struct dialect *dialect = steps->dialect;
    const char *is_present = NULL;
    if (table)
        facts_pin_zone(steps, table, scope_columns(scope));
    if (scope->soft_delete)
        is_present = null_or(dialect, scope->soft_delete,
                             flag_reads(dialect, scope->soft_delete,
                                        flag_is_inverted(scope) && !scope_has_history(scope)));
    /* The line break ends any comment that the condition ends with. */
    struct scope_tests tests = {ALL_OF(is_current(steps, table, scope), is_present),
                                scope->where ? format("(%s\n)", scope->where) : ""};
    tests.both = ALL_OF(tests.is_live, tests.is_chosen);
    tests.is_placeholder = scope->inferred ? flag_reads(dialect, scope->inferred, true) : "";
    return tests;
}

const char *scope_of_export(struct scope_tests tests)
{
    return ALL_OF(tests.both, *tests.is_placeholder ? is_not_true(tests.is_placeholder) : NULL);
}

const char *is_not_true(const char *condition)
{
    return format("CASE WHEN %s THEN 1 ELSE 0 END = 0", condition);
}

const char *where_clause(const char *condition)
{
    return *condition ? format(" WHERE %s", condition) : "";
}
