#include "schema/defaults.h"

#include "key/number.h"
#include "sql/fit.h"

/* Takes off what catalogs put around a value, as in ((0)), N'a' and 'a'::text. */
static struct span bare(struct span sql)
{
    for (sql = span_trim(sql); sql.size > 1 && *sql.data == '(' && sql.data[sql.size - 1] == ')';)
        sql = span_trim((struct span){sql.data + 1, sql.size - 2});
    sql = span_from(sql, span_starts_with(sql, span_of("N'")));
    const char *end = sql.size && *sql.data == '\'' ? quote_skip(sql.data, false) : sql.data;
    while (end < sql.data + sql.size && *end == '\'')
        end = quote_skip(end, false);
    const char *cast = end < sql.data + sql.size
                           ? memmem(end, (size_t)(sql.data + sql.size - end), "::", 2)
                           : NULL;
    bool is_one_cast = cast && strspn(cast, ":abcdefghijklmnopqrstuvwxyz0123456789_ .\"") >=
                                   (size_t)(sql.data + sql.size - cast);
    return is_one_cast ? span_between(sql.data, cast) : sql;
}

static bool is_one_of(struct span sql, const char *words)
{
    char *word = format("|%.*s|", (int)strcspn(alloc_string(sql), "("), sql.data);
    const char *arguments = memchr(sql.data, '(', sql.size);
    bool is_plain =
        !arguments || arguments + strspn(arguments, "()0123456789") >= sql.data + sql.size;
    return is_plain && strcasestr(words, word);
}

/* NULL data if it is not a literal. */
static struct span value_of(struct span sql, struct buf *text)
{
    struct number number;
    if (sql.size < 2 || *sql.data != '\'' || sql.data[sql.size - 1] != '\'') {
        buf_add_span(text, sql);
        return number_parse(buf_span(text), &number) || is_one_of(sql, "|true|false|")
                   ? buf_span(text)
                   : (struct span){0};
    }
    for (size_t i = 1; i + 1 < sql.size; i += 1 + (sql.data[i] == '\'')) {
        if (sql.data[i] == '\\' || (sql.data[i] == '\'' && sql.data[i + 1] != '\''))
            return (struct span){0};
        buf_add_byte(text, sql.data[i]);
    }
    buf_room(text, 1);
    return buf_span(text);
}

const char *default_of(const struct design *design, const struct designed_column *column)
{
    const struct declarations *all = design->dialect->declarations;
    const struct type *type = &column->type;
    if (!column->origin || !column->origin->default_sql || column->origin->is_serial)
        return "";
    struct span sql = bare(span_of(column->origin->default_sql));
    if (is_one_of(sql, "|null|"))
        return "";
    bool is_time = type->kind == TYPE_TIMESTAMP || type->kind == TYPE_DATE;
    if (is_time &&
        is_one_of(sql,
                  "|now|current_timestamp|localtimestamp|getdate|sysdatetime|sysdatetimeoffset|"))
        return type->kind == TYPE_DATE ? all->today
                                       : FILL(all->now, {"scale", format("%d", type->scale)});
    if (is_time && is_one_of(sql, "|current_date|curdate|"))
        return all->today;
    struct buf text = {0}, fitted = {0};
    struct span value = value_of(sql, &text);
    if (!value.data || type->kind == TYPE_BINARY ||
        fit_value(&value, type, design->dialect, &(struct fit_settings){0}, &fitted))
        return NULL;
    /* The origin would have rounded it, or spelled it another way. */
    const struct type *from = &column->origin->type;
    if (*sql.data != '\'' && span_has(sql, '.') &&
        (from->kind == TYPE_INTEGER || from->kind == TYPE_TEXT))
        return NULL;
    if (type->kind == TYPE_BOOL && rule_read_bool(value) >= 0)
        return all->truth[rule_read_bool(value)];
    /* MySQL takes a default for unbounded text only as an expression. */
    bool is_number =
        (type_rule(type) == RULE_NUM || (type->kind == TYPE_UNKNOWN && *sql.data != '\'')) &&
        !strpbrk(alloc_string(value), "nN");
    return is_number ? alloc_string(value)
                     : format(type->kind == TYPE_TIMESTAMP ? "%s" : "(%s)",
                              quote_literal(design->dialect, alloc_string(value)));
}
