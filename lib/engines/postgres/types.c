#include "engines/postgres/postgres.h"

struct type postgres_type(const char *text)
{
    static const struct known_type known[] = {
        {"|money|", {TYPE_DECIMAL, TYPE_MONEY | TYPE_LOOSE, 19, 2}},
        {"|time without time zone|", {TYPE_TIME, 0, 0, 6}},
        {"|timestamp without time zone|timestamp|", {TYPE_TIMESTAMP, 0, 0, 6}},
        {"|timestamp with time zone|", {TYPE_TIMESTAMP, TYPE_ZONED, 0, 6}},
        {"|bytea|", {TYPE_BINARY}},
        {0},
    };
    struct declaration declaration = type_split(text);
    return type_find(known, declaration, type_standard(declaration));
}

bool postgres_is_special_time(struct span value, const struct type *type)
{
    (void)type;
    return span_ends_with(value, span_of("infinity")) || span_ends_with(value, span_of(" BC"));
}
