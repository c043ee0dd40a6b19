/* Finds the parameters in a plan's SQL. A script cannot send a value apart from its statement, so
 * it goes in as a quoted literal. */
#include "base/diag.h"
#include "migrate/plan.h"

/* The end of the literal, name or comment that starts here; else the next byte. */
static const char *next_token(const char *sql, const char *at, const struct spelling *spelling)
{
    const char *end = spelling->skip_token(sql, at);
    if (end)
        return end;
    if (*at == '\'' || *at == '"' || *at == '`')
        return quote_skip(at, false);
    if (strncmp(at, "--", 2) == 0)
        return quote_skip_to(at, "\n");
    return strncmp(at, "/*", 2) == 0 ? quote_skip_to(at + 2, "*/") : at + 1;
}

const char *plan_bind(const struct plan *plan, const struct entry *entry, const char *sql,
                      const struct dialect *dialect)
{
    struct buf bound = {0};
    for (const char *at = sql, *end; *at; at = end) {
        end = next_token(sql, at, dialect->spelling);
        if (*at != '?')
            buf_add_span(&bound, span_between(at, end));
        else if (plan->parameter)
            buf_printf(&bound, "(%s)", quote_literal(dialect, plan->parameter));
        else
            fail_usage("%s has a ? for %s, so it needs --param", plan->name,
                       quoted(entry->table.name));
    }
    return buf_string(&bound);
}

/* Each ends a line, in case it ends with a comment. */
const char *entry_joins(const struct plan *plan, const struct entry *entry,
                        const struct dialect *dialect)
{
    return entry->join ? format(" %s\n", plan_bind(plan, entry, entry->join, dialect)) : "";
}

const char *entry_filter(const struct plan *plan, const struct entry *entry,
                         const struct dialect *dialect)
{
    return entry->where ? format(" WHERE (%s\n)", plan_bind(plan, entry, entry->where, dialect))
                        : "";
}
