#include "load/refusal.h"

#include "load/expressions.h"

const char *refusal_message(const struct load *load, const char *template,
                            const struct parts *parts)
{
    const struct dialect *dialect = load->dialect;
    const struct table *catalog = load->settings->catalog;
    const char *label = catalog ? table_label(catalog) : table_name_text(load->settings->table);
    struct strings pieces = {0};
    APPEND(&pieces, quote_literal(dialect, format("table %s: ", label)));
    while (*template) {
        struct span text = {0};
        const char *value = template_next(&template, parts, &text);
        APPEND(&pieces, value ? value : quote_literal(dialect, alloc_string(text)));
    }
    return concatenate(dialect, &pieces);
}

const char *refusal_number(const struct load *load, const char *number)
{
    return FILL(load->dialect->phrases->as_text, {"value", number});
}

const char *refusal_query(const struct load *load, const char *template, const struct parts *parts,
                          const char *rest)
{
    return format("SELECT %s AS message\n  FROM %s", refusal_message(load, template, parts), rest);
}

void refuse_if(const struct load *load, const char *condition, const char *template,
               const struct parts *parts)
{
    const char *rest = format("%s(SELECT 1 AS one) dl_one WHERE %s", load->steps->gate, condition);
    steps_check(load->steps, refusal_query(load, template, parts, rest));
}

static const char *key_as_text(const struct phrases *phrases, const struct load_column *column)
{
    const struct parts *value = PARTS(NULL, {"value", format("s.%s", column->staged)});
    const char *text = fill_template(phrases->as_text, value);
    if (!phrases->binary_as_text)
        return text;
    const char *hex = fill_template(phrases->binary_as_text, value);
    if (column->is_binary)
        return format("CASE WHEN %s THEN %s ELSE %s END", column->is_binary, hex, text);
    return column->type.kind == TYPE_BINARY ? hex : text;
}

static const char *describe_key(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    struct strings pieces = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        if (!each->is_key)
            continue;
        APPEND(&pieces,
               quote_literal(dialect, format("%s%s = ", pieces.count ? ", " : "", each->name)));
        APPEND(&pieces, format("COALESCE(%s, 'NULL')", key_as_text(dialect->phrases, each)));
    }
    const char *line =
        concatenate(dialect, STRINGS("' (line '", refusal_number(load, "s.dl_line"),
                                     quote_literal(dialect, format(" of %s)", load->origin))));
    APPEND(&pieces, format("CASE WHEN s.dl_line > 0 THEN %s ELSE '' END", line));
    return concatenate(dialect, &pieces);
}

const char *refusal_of_rows(const struct load *load, const char *from,
                            const struct row_fault *faults, size_t count)
{
    const struct parts *key = PARTS(NULL, {"key", "s.dl_key"});
    struct buf numbers = {0}, messages = {0};
    for (size_t i = 0; i < count; i++) {
        if (!*faults[i].condition)
            continue;
        buf_printf(&numbers, "\n    WHEN %s THEN %zu", faults[i].condition, i + 1);
        buf_printf(&messages, "\n    WHEN %zu THEN %s", i + 1,
                   refusal_message(load, faults[i].text, key));
    }
    if (!numbers.size)
        return "";
    return FILL(
        "SELECT CASE s.dl_fault{messages} END AS message, s.dl_line\n"
        "  FROM (SELECT s.dl_line, {key} AS dl_key, CASE{numbers} END AS dl_fault\n"
        "  FROM {from}) s WHERE s.dl_fault > 0",
        {"messages", buf_string(&messages)}, {"key", describe_key(load)},
        {"numbers", buf_string(&numbers)}, {"from", from});
}

const char *refusal_of_key_groups(const struct load *load, const char *text, const char *from)
{
    const struct parts *parts =
        PARTS(NULL, {"key", describe_key(load)}, {"count", refusal_number(load, "s.dl_count")});
    return FILL(
        "SELECT {message} AS message, CASE WHEN s.dl_first > 0 THEN s.dl_line ELSE 0 END AS "
        "dl_line\n"
        "  FROM (SELECT {selection}, MIN(s.dl_line) AS dl_first, MAX(s.dl_line) AS dl_line,\n"
        "    COUNT(*) AS dl_count\n"
        "  FROM {from}\n  GROUP BY {groups} HAVING COUNT(*) > 1) s",
        {"message", refusal_message(load, text, parts)}, {"selection", key_selection(load)},
        {"from", from}, {"groups", key_groups(load)});
}

void refuse_rows(const struct load *load, const char *query)
{
    struct rejects *rejects = sets_rows_aside(load) ? load->settings->rejects : NULL;
    if (*query)
        load->steps->take(load->steps, &(struct step){STEP_CHECK, query, .rejects = rejects});
}
