#include "sql/quote.h"

#include <unistr.h>

#include "base/diag.h"

/* Moves *at past a part in quotes. False if they are never closed. */
static bool take_quoted(const char **at, struct buf *part)
{
    char close = **at == '[' ? ']' : **at;
    for (const char *next = *at + 1; *next; next++) {
        if (*next == close && *++next != close) {
            *at = next;
            return true;
        }
        buf_add_byte(part, *next);
    }
    return false;
}

static const char *take_part(const char **at, const char *whole)
{
    struct buf part = {0};
    bool is_closed = true;
    if (**at && strchr("\"[`", **at)) {
        is_closed = take_quoted(at, &part);
    } else {
        buf_add(&part, *at, strcspn(*at, "."));
        *at += part.size;
    }
    if (!is_closed || !part.size || (**at && **at != '.'))
        fail_usage("%s is not a table's name\nwrite TABLE or SCHEMA.TABLE", quoted(whole));
    return buf_string(&part);
}

struct table_name table_name_parse(const char *text)
{
    const char *at = text;
    struct table_name table = {NULL, take_part(&at, text)};
    if (*at++) {
        table = (struct table_name){table.name, take_part(&at, text)};
        if (*at)
            fail_usage(
                "%s has too many parts\nwrite TABLE or SCHEMA.TABLE, and choose the database "
                "when connecting",
                quoted(text));
    }
    return table;
}

const char *table_name_text(struct table_name table)
{
    return table.schema ? format("%s.%s", table.schema, table.name) : table.name;
}

static const char *why_unsafe(const struct spelling *spelling, const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            return "has a control character";
    if (!*name || u8_check((const uint8_t *)name, strlen(name)))
        return "is empty, or is not UTF-8";
    return spelling->why_unsafe ? spelling->why_unsafe(name) : NULL;
}

char *quote_name(const struct dialect *dialect, const char *name)
{
    const char *reason = why_unsafe(dialect->spelling, name),
               *pair = dialect->spelling->name_quotes;
    if (reason)
        fail("the name %s %s\nrename the column with --map, or leave it out", quoted(name), reason);
    struct buf out = {0};
    buf_add_byte(&out, pair[0]);
    buf_add_doubling(&out, span_of(name), pair[1]);
    buf_add_byte(&out, pair[1]);
    return buf_string(&out);
}

char *quote_table(const struct dialect *dialect, struct table_name table)
{
    const char *schema = table.schema ? table.schema : dialect->default_schema;
    char *name = quote_name(dialect, table.name);
    return schema ? format("%s.%s", quote_name(dialect, schema), name) : name;
}

char *quote_rows(const struct dialect *dialect, struct table_name table, bool without_heirs)
{
    char *name = quote_table(dialect, table);
    return without_heirs ? FILL(dialect->without_heirs, {"table", name}) : name;
}

char *quote_literal(const struct dialect *dialect, const char *value)
{
    struct buf out = {0};
    dialect->spelling->add_literal(&out, span_of(value));
    return buf_string(&out);
}

const escapes quote_doubled = {['\''] = "''"};
const escapes quote_backslashed = {['\''] = "''", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r"};

void quote_add_escaped(struct buf *out, const char *before, struct span value, const escapes table,
                       const char *after)
{
    char *to = buf_room(out, 2 * value.size + strlen(before) + strlen(after));
    while (*before)
        *to++ = *before++;
    for (size_t i = 0; i < value.size; i++) {
        const char *escape = table[(unsigned char)value.data[i]];
        if (__builtin_expect(*escape, 0))
            to = mempcpy(to, escape, 2);
        else
            *to++ = value.data[i];
    }
    while (*after)
        *to++ = *after++;
    buf_end_at(out, to);
}

const char *quote_skip(const char *at, bool has_escapes)
{
    char quote = *at++;
    while (*at && *at != quote)
        at += has_escapes && at[0] == '\\' && at[1] ? 2 : 1;
    return at + !!*at;
}

const char *quote_skip_to(const char *from, const char *end)
{
    const char *found = strstr(from, end);
    return found ? found + strlen(end) : from + strlen(from);
}

const struct parts *table_parts(const struct dialect *dialect, struct table_name table)
{
    const char *name = quote_table(dialect, table);
    const struct parts *names =
        parts_keep(PARTS(NULL, {"table", name}, {"table_literal", quote_literal(dialect, name)},
                         {"schema_literal", table.schema ? quote_literal(dialect, table.schema)
                                                         : dialect->current_schema},
                         {"name_literal", quote_literal(dialect, table.name)}));
    return parts_keep(
        PARTS(names, {"column_facts", fill_template(dialect->questions->column_facts, names)}));
}
