#include "engines/sqlserver/sqlserver.h"

struct type sqlserver_type(const char *text)
{
    static const struct known_type known[] = {
        {"|tinyint|", {TYPE_INTEGER, TYPE_UNSIGNED, 8}},
        {"|money|smallmoney|", {TYPE_DECIMAL, TYPE_MONEY, 19, 4}},
        /* Their code page may lack a character. */
        {"|char|", {TYPE_TEXT, TYPE_PADDED | TYPE_JUDGED, TYPE_NO_LIMIT}},
        {"|varchar|text|", {TYPE_TEXT, TYPE_JUDGED, TYPE_NO_LIMIT}},
        {"|ntext|sysname|", {TYPE_TEXT, 0, TYPE_NO_LIMIT}},
        {"|bit|", {TYPE_BOOL}},
        {"|time|", {TYPE_TIME, 0, 0, 7}},
        {"|datetime|", {TYPE_TIMESTAMP, TYPE_THIRDS, 0, 3}},
        {"|smalldatetime|", {TYPE_TIMESTAMP, TYPE_MINUTES}},
        {"|datetime2|", {TYPE_TIMESTAMP, 0, 0, 7}},
        {"|datetimeoffset|", {TYPE_TIMESTAMP, TYPE_ZONED | TYPE_KEEPS_OFFSET, 0, 7}},
        {"|uniqueidentifier|", {TYPE_UUID}},
        {"|image|timestamp|rowversion|hierarchyid|geometry|geography|", {TYPE_BINARY}},
        {0},
    };
    struct declaration declaration = type_split(text);
    return type_find(known, declaration, type_standard(declaration));
}
