#include "load/facts.h"

#include "sql/quote.h"

const char *concatenate(const struct dialect *dialect, const struct strings *parts)
{
    const struct phrases *phrases = dialect->phrases;
    return FILL(phrases->concatenation, {"list", join_strings(parts, phrases->concatenator)});
}

const char *facts_is_among(const struct dialect *dialect, const struct strings *names)
{
    struct strings lowered = {0};
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i])
            APPEND(&lowered, format("LOWER(%s)", quote_literal(dialect, names->items[i])));
    return format("LOWER(c.name) IN (%s)", join_strings(&lowered, ", "));
}

const char *facts_select(const struct parts *table, const char *aggregate, const char *condition)
{
    return FILL_WITH(table, "(SELECT {aggregate}\n  FROM ({column_facts}) c\n  WHERE {condition})",
                     {"aggregate", aggregate}, {"condition", condition});
}

const char *facts_join(const struct dialect *dialect, const struct parts *table, const char *value,
                       const char *condition)
{
    const char *joined = FILL(dialect->phrases->aggregation, {"value", value});
    return facts_select(table, format("COALESCE(%s, '')", joined), condition);
}

const char *facts_compose(struct steps *steps, const struct parts *table, const char *expression,
                          const struct pairings *pairings, size_t skipped_bytes)
{
    const struct dialect *dialect = steps->dialect;
    struct strings rows = {0};
    for (const struct pairing *each = pairings->items; each < pairings->items + pairings->count;
         each++)
        APPEND(&rows,
               LIST_OF(quote_literal(dialect, each->name), quote_literal(dialect, each->first),
                       quote_literal(dialect, each->second),
                       quote_literal(dialect, each->third ? each->third : "")));
    const char *given = FILL(dialect->phrases->pairings,
                             {"rows", join_strings(&rows, dialect->phrases->between_pairings)});
    const char *joined = FILL_WITH(
        table,
        "(SELECT COALESCE({all}, '')\n  FROM ({column_facts}) c\n"
        "  JOIN {given} ON LOWER(v.name) = LOWER(c.name))",
        {"all", FILL(dialect->phrases->aggregation, {"value", expression})}, {"given", given});
    if (skipped_bytes)
        joined = format("SUBSTRING(%s, %zu, 100000000)", joined, skipped_bytes + 1);
    return steps->take(steps, &(struct step){STEP_FRAGMENT, joined});
}

/* No name has a control character. */
static const char *between_breaks(const struct dialect *dialect, const char *name)
{
    const char *line_break = quote_literal(dialect, "\n");
    return concatenate(dialect, STRINGS(line_break, format("LOWER(%s)", name), line_break));
}

const char *facts_ask_kind(struct steps *steps, const struct parts *table, const char *kinds)
{
    const struct dialect *dialect = steps->dialect;
    return steps_text(steps, facts_join(dialect, table, between_breaks(dialect, "c.name"),
                                        format("c.kind IN (%s)", kinds)));
}

const char *facts_lists(const struct dialect *dialect, const char *answer, const char *name)
{
    return FILL(dialect->phrases->contains, {"list", answer},
                {"item", between_breaks(dialect, quote_literal(dialect, name))});
}

void facts_pin_zone(struct steps *steps, const struct parts *table, struct strings names)
{
    const char *pin = steps->dialect->statements->pin_zone;
    if (!pin || !names.count)
        return;
    const char *zoned = facts_select(
        table, "COUNT(*)", ALL_OF("c.kind = 'zoned'", facts_is_among(steps->dialect, &names)));
    steps_statement(steps, FILL(pin, {"condition", format("%s > 0", zoned)}));
}
