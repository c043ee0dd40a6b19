#include "sql/quote.h"

#include <unistr.h>

#include "base/diag.h"

static const char *take_part(const char **at, const char *whole)
{
    struct buf part = {0};
    char close = **at == '[' ? ']' : **at;
    if (!**at || !strchr("\"[`", **at)) {
        buf_add(&part, *at, strcspn(*at, "."));
        *at += part.size;
    } else {
        for (++*at; **at && (**at != close || *++*at == close); ++*at)
            buf_add_byte(&part, **at);
        if ((*at)[-1] != close)
            part.size = 0;
    }
    if (!part.size || (**at && **at != '.'))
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

static const char *why_unsafe(const struct dialect *dialect, const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            return "has a control character";
    if (!*name || u8_check((const uint8_t *)name, strlen(name)))
        return "is empty, or is not UTF-8";
    if (dialect->id == DIALECT_SQLSERVER && strstr(name, "$("))
        return "has \"$(\", which sqlcmd would take for a variable";
    if (dialect->id == DIALECT_MYSQL &&
        (strstr(name, "\\`") || span_ends_with(span_of(name), span_of("\\"))))
        return "has a backslash that the client would take for an escape";
    return NULL;
}

char *quote_name(const struct dialect *dialect, const char *name)
{
    static const char *const quotes[] = {[DIALECT_POSTGRES] = "\"\"",
                                         [DIALECT_SQLITE] = "\"\"",
                                         [DIALECT_MYSQL] = "``",
                                         [DIALECT_SQLSERVER] = "[]"};
    const char *reason = why_unsafe(dialect, name), *pair = quotes[dialect->id];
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

/* For each byte, the two that replace it, or none. */
typedef char escapes[256][2];

static void add_escaped(struct buf *out, struct span value, const escapes table)
{
    char *to = buf_room(out, 2 * value.size);
    for (size_t i = 0; i < value.size; i++) {
        const char *escape = table[(unsigned char)value.data[i]];
        if (__builtin_expect(*escape, 0))
            to = mempcpy(to, escape, 2);
        else
            *to++ = value.data[i];
    }
    buf_end_at(out, to);
}

static void add_between(struct buf *out, const char *before, struct span value, const escapes table,
                        const char *after)
{
    buf_add_text(out, before);
    add_escaped(out, value, table);
    buf_add_text(out, after);
}

static const escapes doubled = {['\''] = "''"};
static const escapes backslashed = {['\''] = "''", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r"};

static bool has_backslash_or_control(struct span padded)
{
    for (size_t at = 0; at < padded.size; at += sizeof(sixteen)) {
        sixteen bytes;
        memcpy(&bytes, padded.data + at, sizeof bytes);
        sixteen found = (sixteen)((bytes <= '\r') | (bytes == '\\'));
        static const char none[sizeof found];
        size_t first = mismatch_padded((const char *)&found, none, sizeof found);
        if (first < sizeof found)
            return at + first < padded.size;
    }
    return false;
}

void quote_add_for_copy(struct buf *out, struct span value)
{
    static const escapes table = {['\t'] = "\\t", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r"};
    if (has_backslash_or_control(value))
        add_escaped(out, value, table);
    else
        buf_add_padded(out, value);
}

/* SQLite has no escapes, sqlite3 drops the CR of a CRLF, and a chain of || is limited in length. */
static void add_sqlite_literal(struct buf *out, struct span value)
{
    static const escapes table = {['\''] = "''", ['\\'] = "\\b", ['\n'] = "\\n", ['\r'] = "\\r"};
    if (span_has(value, '\n') || span_has(value, '\r'))
        add_between(out, "replace(replace(replace('", value, table,
                    "','\\n',char(10)),'\\r',char(13)),'\\b','\\')");
    else
        add_between(out, "'", value, doubled, "'");
}

/* sqlcmd replaces $(NAME) even in a literal, and may read the script in any code page. So whatever
 * is not plain ASCII goes as UTF-16 in hex. */
static void add_sqlserver_literal(struct buf *out, struct span value)
{
    bool plain = !memmem(value.data, value.size, "$(", 2);
    for (size_t i = 0; i < value.size; i++)
        plain &= (unsigned char)(value.data[i] - ' ') < 0x5f;
    if (plain) {
        add_between(out, "N'", value, doubled, "'");
        return;
    }
    size_t count;
    uint16_t *units = u8_to_u16((const uint8_t *)value.data, value.size, NULL, &count);
    if (!units)
        fail_system("could not convert %s to UTF-16", quoted_span(value));
    buf_add_text(out, "CAST(0x");
    char *to = buf_room(out, 4 * count);
    for (size_t i = 0; i < 4 * count; i++) /* the low byte first, and its high digit first */
        *to++ = "0123456789ABCDEF"[units[i / 4] >> 4 * (i % 4 ^ 1) & 15];
    buf_end_at(out, to);
    buf_add_text(out, " AS nvarchar(max))");
    free(units);
}

void quote_add_literal(struct buf *out, const struct dialect *dialect, struct span value)
{
    if (dialect->id == DIALECT_SQLITE)
        add_sqlite_literal(out, value);
    else if (dialect->id == DIALECT_SQLSERVER)
        add_sqlserver_literal(out, value);
    else /* E'' reads the same whatever standard_conforming_strings is */
        add_between(out, dialect->id == DIALECT_POSTGRES ? "E'" : "'", value, backslashed, "'");
}

char *quote_literal(const struct dialect *dialect, const char *value)
{
    struct buf out = {0};
    quote_add_literal(&out, dialect, span_of(value));
    return buf_string(&out);
}

char *fill_about(const char *template, const struct dialect *dialect, struct table_name table,
                 const struct strings *more)
{
    const char *values[10] = {quote_table(dialect, table)};
    size_t count = 4;
    values[1] = quote_literal(dialect, values[0]);
    values[2] = table.schema ? quote_literal(dialect, table.schema) : dialect->current_schema;
    values[3] = quote_literal(dialect, table.name);
    for (size_t i = 0; more && i < more->count; i++)
        values[count++] = more->items[i];
    return fill_template(template, values, count);
}
