#include <ctype.h>

#include "engines/postgres/postgres.h"

struct type postgres_type(const char *text)
{
    static const struct known_type known[] = {
        {"|money|", {TYPE_DECIMAL, TYPE_MONEY | TYPE_LOOSE | TYPE_JUDGED, 19, 2}},
        {"|time without time zone|", {TYPE_TIME, 0, 0, 6}},
        {"|timestamp without time zone|timestamp|", {TYPE_TIMESTAMP, 0, 0, 6}},
        {"|timestamp with time zone|", {TYPE_TIMESTAMP, TYPE_ZONED, 0, 6}},
        {"|bytea|", {TYPE_BINARY}},
        {"|json|", {TYPE_TEXT, 0, TYPE_NO_LIMIT}},
        {"|jsonb|", {TYPE_TEXT, TYPE_JSON, TYPE_NO_LIMIT}},
        {"|bit|", {TYPE_OTHER, TYPE_BITS | TYPE_PADDED, 1}},
        {"|bit varying|\"bit\"|", {TYPE_OTHER, TYPE_BITS, TYPE_NO_LIMIT}},
        {"|citext|", {TYPE_TEXT, 0, TYPE_NO_LIMIT}},
        {0},
    };
    struct declaration declaration = type_split(text);
    struct type type = type_find(known, declaration, type_standard(declaration));
    if (span_ends_with(span_of(text), span_of("[]")))
        type.traits |= TYPE_ARRAY;
    return type;
}

/* Infinities, years of five digits or more, and years before Christ. */
bool postgres_ordinary_time(struct buf *out, struct span value, const struct type *type)
{
    if (type->kind == TYPE_TIME)
        return false;
    if (span_is(value, "infinity") || span_is(value, "-infinity")) {
        buf_add_text(out, "2000-01-01 00:00Z");
        return true;
    }
    bool is_early = span_ends_with(value, span_of(" BC"));
    size_t digits = 0;
    while (digits < value.size && isdigit((unsigned char)value.data[digits]))
        digits++;
    value.size -= is_early ? strlen(" BC") : 0;
    if (digits < (is_early ? 4 : 5) || digits >= value.size || value.data[digits] != '-')
        return false;
    buf_add_text(out, "2000"); /* a leap year */
    buf_add_span(out, span_from(value, digits));
    return true;
}
