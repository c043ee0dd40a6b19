#include "sql/expressions.h"

#include <time.h>

bool is_key(const struct load *load, const struct load_column *column)
{
    (void)load;
    return column->is_key;
}

bool is_updated(const struct load *load, const struct load_column *column)
{
    (void)load;
    return (!column->is_key || column->follows_spelling) && !column->is_kept;
}

bool is_historic(const struct load *load, const struct load_column *column)
{
    return scope_has_history(&load->settings->scope) && is_updated(load, column) &&
           !column->is_overwritten && !column->is_key;
}

const char *column_list(const struct load *load, const char *template, column_test *test)
{
    struct strings list = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (!test || test(load, each))
            APPEND(&list, FILL(template, each->quoted, each->staged,
                               quote_literal(load->dialect, each->name)));
    return join_strings(&list, ", ");
}

const char *about_column(const char *template, const struct load *load,
                         const struct load_column *column)
{
    return fill_about(template, load->dialect, load->settings->table,
                      STRINGS(column->quoted, quote_literal(load->dialect, column->name),
                              format("dl_binary%zu_%zu", load->part, column->field), load->stage,
                              column->staged));
}

const char *stage_column_list(const struct load *load, const char *template)
{
    struct strings list = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        APPEND(&list, FILL(template, each->quoted, each->staged));
        if (each->staged_old)
            APPEND(&list, FILL(template, each->quoted, each->staged_old));
    }
    return join_strings(&list, ", ");
}

const char *key_expression(const struct load_column *column, const char *value)
{
    if (column->rule_flags & RULE_TYPES)
        return value;
    if (column->rule_flags & (RULE_TRIM | RULE_PAD))
        value = format(column->rule_flags & RULE_TRIM ? "LTRIM(RTRIM(%s))" : "RTRIM(%s)", value);
    return column->rule_flags & RULE_CI ? format("LOWER(%s)", value) : value;
}

const char *keys_match(const struct load *load)
{
    struct strings parts = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key)
            APPEND(&parts, FILL(each->has_null ? load->dialect->same_or_both_null : "{0} = {1}",
                                key_expression(each, format("x.%s", each->quoted)),
                                key_expression(each, format("s.%s", each->staged))));
    return join_strings(&parts, " AND ");
}

const char *staged_as(const char *ops)
{
    struct strings letters = {0};
    for (const char *op = ops; *op; op++)
        APPEND(&letters, format("'%c'", *op));
    return format(ops[1] ? "s.dl_op IN (%s)" : "s.dl_op = %s", join_strings(&letters, ", "));
}

const char *row_matches(const struct load *load, const char *ops)
{
    return ALL_OF(staged_as(ops), keys_match(load),
                  scope_condition(&load->settings->scope, load->dialect));
}

/* In halves, because SQLite limits an expression's depth to 1000. */
static const char *any_of(const char **terms, size_t count)
{
    if (count <= 16)
        return format("(%s)", join_strings(&(struct strings){terms, count}, "\n    OR "));
    return format("(%s OR %s)", any_of(terms, count / 2),
                  any_of(terms + count / 2, count - count / 2));
}

const char *any_differs(const struct load *load, column_test *test, bool from_old)
{
    struct strings terms = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        const char *staged = from_old ? each->staged_old : each->staged;
        if (staged && test(load, each))
            APPEND(&terms, FILL(load->dialect->differs, format("x.%s", each->quoted),
                                format("s.%s", staged)));
    }
    return terms.count ? any_of(terms.items, terms.count) : "";
}

const char *concatenate(const struct dialect *dialect, const struct strings *parts)
{
    return FILL(dialect->concatenation, join_strings(parts, dialect->concatenator));
}

const char *message(const struct load *load, const char *template, const struct strings *values)
{
    const struct dialect *dialect = load->dialect;
    const struct table *catalog = load->settings->catalog;
    struct strings parts = {0};
    APPEND(&parts,
           quote_literal(dialect,
                         format("table %s: ", catalog ? table_label(catalog)
                                                      : table_name_text(load->settings->table))));
    for (const char *at = template; *at;) {
        size_t size = strcspn(at, "{");
        APPEND(&parts, size ? quote_literal(dialect, alloc_string((struct span){at, size}))
                            : values->items[at[1] - '0']);
        at += size ? size : strlen("{0}");
    }
    return format("%s AS message", concatenate(dialect, &parts));
}

static const char *key_as_text(const struct dialect *dialect, const struct load_column *column)
{
    const char *value = format("s.%s", column->staged), *text = FILL(dialect->as_text, value);
    if (!dialect->binary_as_text)
        return text;
    const char *hex = FILL(dialect->binary_as_text, value);
    if (column->is_binary)
        return format("CASE WHEN %s THEN %s ELSE %s END", column->is_binary, hex, text);
    return column->type.kind == TYPE_BINARY ? hex : text;
}

const char *describe_group(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    struct strings parts = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        if (!each->is_key)
            continue;
        const char *text = key_as_text(dialect, each);
        APPEND(&parts,
               quote_literal(dialect, format("%s%s = ", parts.count ? ", " : "", each->name)));
        APPEND(&parts, format("MIN(COALESCE(%s, 'NULL'))", text));
    }
    const char *line =
        concatenate(dialect, STRINGS("' (line '", FILL(dialect->as_text, "MAX(s.dl_line)"),
                                     quote_literal(dialect, format(" of %s)", load->origin))));
    APPEND(&parts, format("CASE WHEN MAX(s.dl_line) > 0 THEN %s ELSE '' END", line));
    return concatenate(dialect, &parts);
}

const char *as_of(const struct load *load)
{
    static char now[32];
    struct tm parts;
    if (!*now)
        strftime(now, sizeof now, "%F %T", gmtime_r(&(time_t){time(NULL)}, &parts));
    const char *given = load->settings->as_of;
    return quote_literal(load->dialect, given ? given : format("%s%s", now, load->dialect->utc));
}
