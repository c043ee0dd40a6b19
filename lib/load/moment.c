#include "load/moment.h"

#include "load/facts.h"
#include "sql/quote.h"

static struct instant now(void)
{
    static struct timespec first;
    if (!first.tv_sec)
        clock_gettime(CLOCK_REALTIME, &first);
    return (struct instant){first.tv_sec, (uint32_t)first.tv_nsec, .has_date = true,
                            .has_time = true};
}

struct instant moment_as_of(const struct scope *scope)
{
    struct instant given;
    return scope->as_of && instant_parse(span_of(scope->as_of), NULL, &given) ? given : now();
}

struct instant moment_horizon(const struct scope *scope)
{
    struct instant as_of = moment_as_of(scope), present = now();
    bool is_ahead = as_of.seconds == present.seconds ? as_of.nanoseconds > present.nanoseconds
                                                     : as_of.seconds > present.seconds;
    return is_ahead ? as_of : present;
}

static const char *in_utc(struct instant time)
{
    struct buf text = {0};
    time.offset_seconds = 0;
    instant_add(&text, &time);
    return buf_string(&text);
}

static const char *kind_of(const struct dialect *dialect, const char *column)
{
    return format("MAX(CASE WHEN %s THEN c.kind END)", facts_is_among(dialect, STRINGS(column)));
}

/* `in_text` is for a column of text; NULL for the same as in any other. */
static const char *spell(const struct dialect *dialect, const struct parts *table,
                         struct instant time, const struct strings *columns, const char *in_text)
{
    const char *text = in_utc(time);
    const char *cut = FILL(dialect->phrases->prefix, {"value", quote_literal(dialect, text)},
                           {"length", "MIN(c.width)"});
    const char *utc = quote_literal(dialect, dialect->phrases->utc);
    const char *spelled = FILL(
        "CASE {kind} WHEN 'number' THEN '{digits}' WHEN 'zoned' THEN {zoned}\n"
        "  WHEN 'text' THEN {in_text} ELSE {cut} END",
        {"kind", kind_of(dialect, *columns->items)},
        {"digits", format("%.4s%.2s%.2s", text, text + strlen("2024-"), text + strlen("2024-03-"))},
        {"zoned", concatenate(dialect, STRINGS(cut, utc))},
        {"in_text", in_text ? quote_literal(dialect, in_text) : cut}, {"cut", cut});
    return facts_select(table, spelled, facts_is_among(dialect, columns));
}

const char *moment_spell(const struct dialect *dialect, const struct parts *table,
                         struct instant time, const char *column, const char *partner)
{
    return spell(dialect, table, time, STRINGS(column, partner), NULL);
}

const char *moment_typed(struct steps *steps, const struct parts *table, const char *column,
                         const char *value)
{
    const char *opening = steps->dialect->questions->typed_opening;
    if (!opening)
        return value;
    struct step ask = {STEP_FRAGMENT,
                       facts_select(table, format("MAX(%s)", opening),
                                    facts_is_among(steps->dialect, STRINGS(column)))};
    return format("%s%s)", steps->take(steps, &ask), value);
}

const char *moment_ask(struct steps *steps, const struct parts *table, struct instant time,
                       const char *column, const char *partner)
{
    const struct dialect *dialect = steps->dialect;
    if (table)
        return steps_text(steps, moment_spell(dialect, table, time, column, partner));
    time.nanoseconds -= time.nanoseconds % instant_unit(3);
    return quote_literal(dialect, format("%s%s", in_utc(time), dialect->phrases->utc));
}

const char *moment_ask_open_end(struct steps *steps, const struct parts *table,
                                const struct scope *scope)
{
    struct instant end;
    if (!scope->open_end)
        return "NULL";
    if (!instant_parse(span_of(scope->open_end), NULL, &end))
        return quote_literal(steps->dialect, scope->open_end);
    /* Applications look for the open end by its spelling, where that is all a column holds. */
    const char *spelled = spell(steps->dialect, table, end, STRINGS(scope->history.to),
                                end.offset_seconds ? NULL : scope->open_end);
    return moment_typed(steps, table, scope->history.to, steps_text(steps, spelled));
}
