#include "sql/type.h"

#include <ctype.h>

#include "key/rule.h"

#define ANY TYPE_NO_LIMIT

struct declaration type_split(const char *text)
{
    struct declaration declaration = {text, .numbers = {ANY, ANY}};
    struct buf words = {0};
    buf_add_byte(&words, '|');
    for (const char *at = text; *at && !span_starts_with(span_of(at), span_of(" unsigned")); at++) {
        if (*at != '(' || !strchr(at, ')')) {
            buf_add_byte(&words, (char)tolower((unsigned char)*at));
            continue;
        }
        if (isdigit((unsigned char)at[1])) {
            char *end;
            declaration.numbers[0] = (int)strtol(at + 1, &end, 10);
            if (*end == ',')
                declaration.numbers[1] = (int)strtol(end + 1, NULL, 10);
        }
        at = strrchr(at, ')');
    }
    buf_add_byte(&words, '|');
    declaration.words = buf_string(&words);
    return declaration;
}

static void apply_numbers(struct type *type, const int numbers[2])
{
    if (numbers[0] == ANY)
        return;
    if (type->kind == TYPE_OTHER || type->kind == TYPE_TEXT || type->kind == TYPE_BINARY ||
        type->kind == TYPE_DECIMAL)
        type->size = numbers[0];
    if (type->kind == TYPE_DECIMAL || type->kind == TYPE_FLOAT)
        type->scale = numbers[1] == ANY && type->kind == TYPE_DECIMAL ? 0 : numbers[1];
    if (type->kind == TYPE_TIME || type->kind == TYPE_TIMESTAMP)
        type->scale = numbers[0];
}

struct type type_find(const struct known_type *known, struct declaration declaration,
                      struct type otherwise)
{
    struct type type = otherwise;
    while (known->names && !strstr(known->names, declaration.words))
        known++;
    if (known->names) {
        type = known->type;
        apply_numbers(&type, declaration.numbers);
    }
    type.name = declaration.text;
    return type;
}

struct type type_standard(struct declaration declaration)
{
    static const struct known_type standard[] = {
        {"|char|character|nchar|", {TYPE_TEXT, TYPE_PADDED, ANY}},
        {"|varchar|character varying|nvarchar|text|", {TYPE_TEXT, 0, ANY}},
        {"|smallint|", {TYPE_INTEGER, 0, 16}},
        {"|int|integer|", {TYPE_INTEGER, 0, 32}},
        {"|bigint|", {TYPE_INTEGER, 0, 64}},
        {"|numeric|decimal|", {TYPE_DECIMAL, 0, ANY, ANY}},
        {"|real|", {TYPE_FLOAT, 0, 32, ANY}},
        {"|float|double|double precision|", {TYPE_FLOAT, 0, 64, ANY}},
        {"|boolean|", {TYPE_BOOL}},
        {"|date|", {TYPE_DATE}},
        {"|uuid|", {TYPE_UUID}},
        {"|binary|", {TYPE_BINARY, TYPE_PADDED, 1}},
        {"|varbinary|blob|", {TYPE_BINARY, 0, ANY}},
        {0},
    };
    return type_find(standard, declaration, (struct type){TYPE_OTHER, 0, ANY});
}

struct type type_of_rule(unsigned rule_flags)
{
    switch (rule_flags & RULE_TYPES) {
    case RULE_NUM:
        return (struct type){TYPE_DECIMAL, 0, ANY, ANY};
    case RULE_BOOL:
        return (struct type){TYPE_BOOL};
    case RULE_TIME:
        return (struct type){TYPE_TIMESTAMP, TYPE_LOOSE, 0, 9};
    case RULE_UUID:
        return (struct type){TYPE_UUID};
    case RULE_HEX:
        return (struct type){TYPE_BINARY};
    default:
        return (struct type){TYPE_UNKNOWN};
    }
}

unsigned type_rule(const struct type *type)
{
    static const unsigned rules[] = {
        [TYPE_INTEGER] = RULE_NUM,    [TYPE_DECIMAL] = RULE_NUM, [TYPE_FLOAT] = RULE_NUM,
        [TYPE_BOOL] = RULE_BOOL,      [TYPE_DATE] = RULE_TIME,   [TYPE_TIME] = RULE_TIME,
        [TYPE_TIMESTAMP] = RULE_TIME, [TYPE_UUID] = RULE_UUID,   [TYPE_BINARY] = RULE_HEX};
    if (type->traits & TYPE_BITS)
        return 0;
    return type->kind == TYPE_TEXT && type->traits & TYPE_PADDED ? RULE_PAD : rules[type->kind];
}
