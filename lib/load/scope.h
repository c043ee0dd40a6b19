/* Which of a table's rows a load, or an export for one, is about. */
#ifndef DL_SCOPE_H
#define DL_SCOPE_H

#include "csv/columns.h"
#include "load/steps.h"

/* Type 2 history is kept by dates, by a flag or by both; what is not used is NULL. */
struct history {
    const char *from, *to, *current;
};

struct scope {
    const char *where;
    const char *soft_delete;
    struct history history;
    const char *inferred; /* the flag of a placeholder, which stands for a member yet to come */
    const char *as_of, *open_end; /* as the user spelled them */
    struct strings flag_values;   /* what a set flag holds, and a clear one */
};

static inline bool scope_has_history(const struct scope *scope)
{
    return scope->history.from || scope->history.current;
}

/* The columns that the load itself maintains. */
struct strings scope_columns(const struct scope *scope);
/* Gives them the names that they have among these, which must have them all. */
void scope_spell_as(struct scope *scope, const struct columns *columns);

/* Conditions on x. Each is "" if it would hold for every row. */
struct scope_tests {
    const char *is_live;   /* current, and not soft-deleted */
    const char *is_chosen; /* by --where */
    const char *both;
    const char *is_placeholder; /* unlike those, "" if it holds for none */
};

/* `table` is from table_parts, or NULL for a query's result. */
struct scope_tests scope_ask(struct steps *steps, const struct parts *table,
                             const struct scope *scope);
/* The rows that a source is compared with. A placeholder is left out, so that its member comes as
 * new whatever its values, and it is never taken for a delete. */
const char *scope_of_export(struct scope_tests tests);
/* Whether an expression that gives a flag in upper case reads as true. */
const char *scope_flag_is_true(const char *text);

/* Unlike NOT, this holds where the condition is NULL. */
const char *is_not_true(const char *condition);
/* " WHERE condition", or "" for "". */
const char *where_clause(const char *condition);
/* The table's column of that name, as SQL. */
const char *column_of_x(const struct dialect *dialect, const char *name);
/* Its value as upper-case text. */
const char *scope_flag_as_text(const struct dialect *dialect, const char *name);

#endif
