#include "engines/mysql/mysql.h"

struct type mysql_type(const char *text)
{
    static const struct known_type known[] = {
        {"|tinyint|", {TYPE_INTEGER, 0, 8}},
        {"|tinytext|", {TYPE_TEXT, TYPE_IN_BYTES, 255}},
        {"|text|", {TYPE_TEXT, TYPE_IN_BYTES, 65535}},
        {"|mediumtext|", {TYPE_TEXT, TYPE_IN_BYTES, 16777215}},
        {"|longtext|", {TYPE_TEXT, 0, TYPE_NO_LIMIT}},
        {"|json|", {TYPE_OTHER, TYPE_JSON}},
        {"|bit|", {TYPE_BINARY, TYPE_BITS, 1}},
        {"|mediumint|", {TYPE_INTEGER, 0, 24}},
        {"|float|", {TYPE_FLOAT, 0, 32, TYPE_NO_LIMIT}},
        {"|boolean|", {TYPE_BOOL, TYPE_LOOSE}},
        {"|time|", {TYPE_TIME, TYPE_LOOSE}},
        {"|datetime|", {TYPE_TIMESTAMP}},
        {"|timestamp|", {TYPE_TIMESTAMP, TYPE_ZONED}},
        {"|tinyblob|mediumblob|longblob|geometry|point|linestring|polygon|multipoint|"
         "multilinestring|multipolygon|geometrycollection|geomcollection|vector|",
         {TYPE_BINARY}},
        {0},
    };
    struct declaration declaration = type_split(text);
    struct type type = type_find(known, declaration, type_standard(declaration));
    if (declaration.numbers[0] == 1 && strstr("|tinyint|bit|", declaration.words))
        type = (struct type){TYPE_BOOL, type.kind == TYPE_INTEGER ? TYPE_LOOSE : 0, .name = text};
    if (strstr(declaration.words, "|vector|"))
        type.size = 0;
    if (type.kind != TYPE_OTHER && strstr(text, " unsigned"))
        type.traits |= TYPE_UNSIGNED;
    return type;
}

/* Dates with a zero in them, and times that are negative or longer than a day. */
bool mysql_ordinary_time(struct buf *out, struct span value, const struct type *type)
{
    const char *colon = memchr(value.data, ':', value.size);
    size_t date = strlen("2020-00-00");
    if (type->kind == TYPE_TIME && colon) {
        size_t hours = (size_t)(colon - value.data), sign = *value.data == '-';
        buf_add_text(out, "00");
        buf_add_span(out, span_from(value, hours));
        return hours > sign && strspn(value.data + sign, "0123456789") == hours - sign;
    }
    if (value.size < date || strspn(value.data, "0123456789-") < date || value.data[4] != '-' ||
        !memmem(value.data, date, "-00", strlen("-00")))
        return false;
    buf_add_text(out, "2000-01-01");
    buf_add_span(out, span_from(value, date));
    return true;
}
