#include "engines/mysql/mysql.h"

struct type mysql_type(const char *text)
{
    static const struct known_type known[] = {
        {"|tinyint|", {TYPE_INTEGER, 0, 8}},
        {"|year|", {TYPE_INTEGER, 0, 16}},
        {"|mediumint|", {TYPE_INTEGER, 0, 24}},
        {"|float|", {TYPE_FLOAT, 0, 32, TYPE_NO_LIMIT}},
        {"|boolean|", {TYPE_BOOL, TYPE_LOOSE}},
        {"|time|", {TYPE_TIME, TYPE_LOOSE}},
        {"|datetime|", {TYPE_TIMESTAMP}},
        {"|timestamp|", {TYPE_TIMESTAMP, TYPE_ZONED}},
        {"|tinyblob|mediumblob|longblob|bit|geometry|point|linestring|polygon|multipoint|"
         "multilinestring|multipolygon|geometrycollection|geomcollection|vector|",
         {TYPE_BINARY}},
        {0},
    };
    struct declaration declaration = type_split(text);
    struct type type = type_find(known, declaration, type_standard(declaration));
    if (declaration.numbers[0] == 1 && strstr("|tinyint|bit|", declaration.words))
        type = (struct type){TYPE_BOOL, type.kind == TYPE_INTEGER ? TYPE_LOOSE : 0, .name = text};
    if (strstr(text, " unsigned"))
        type.traits |= TYPE_UNSIGNED;
    return type;
}

bool mysql_is_special_time(struct span value, const struct type *type)
{
    return span_starts_with(value, span_of("0000-00-00")) ||
           (type->kind == TYPE_TIME && span_count(value, ':') == 2);
}
