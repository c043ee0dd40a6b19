#include "engines/sqlite/sqlite.h"
#include "key/number.h"

#define ANY TYPE_NO_LIMIT

/* SQLite's own rules of affinity, in their order; it enforces neither lengths nor scales. */
static struct type by_affinity(const char *words)
{
    if (strstr(words, "int"))
        return (struct type){TYPE_DECIMAL, TYPE_AFFINITY | TYPE_LOOSE, ANY, 0};
    if (strstr(words, "char") || strstr(words, "clob") || strstr(words, "text"))
        return (struct type){TYPE_TEXT, 0, ANY};
    if (strstr(words, "blob") || !strcmp(words, "||"))
        return (struct type){TYPE_UNKNOWN};
    bool is_real = strstr(words, "real") || strstr(words, "floa") || strstr(words, "doub");
    if (is_real || strstr(words, "num") || strstr(words, "dec") || strstr(words, "money"))
        return (struct type){TYPE_FLOAT, TYPE_AFFINITY | (is_real ? 0 : TYPE_LOOSE), 64, ANY};
    return (struct type){TYPE_TEXT, TYPE_AFFINITY, ANY};
}

const struct candidate sqlite_candidates[MOST_CANDIDATES + 1] = {
    {"number", {TYPE_FLOAT, TYPE_AFFINITY | TYPE_LOOSE, 64, ANY}},
    {"real", {TYPE_FLOAT, TYPE_AFFINITY, 64, ANY}},
    {"numeric text", {TYPE_TEXT, TYPE_AFFINITY, ANY}},
};

struct type sqlite_type(const char *text)
{
    static const struct known_type known[] = {
        {"|boolean|bool|bit|", {TYPE_BOOL}},
        {"|date|datetime|timestamp|time|timestamp with time zone|",
         {TYPE_TIMESTAMP, TYPE_LOOSE, 0, 9}},
        {"|uuid|uniqueidentifier|", {TYPE_UUID}},
        {0},
    };
    struct declaration declaration = type_split(text);
    return type_find(known, declaration, by_affinity(declaration.words));
}

/* Julian days and Unix times, but not a spreadsheet's serial numbers. */
bool sqlite_ordinary_time(struct buf *out, struct span value, const struct type *type)
{
    (void)type;
    struct number number;
    buf_add_text(out, "2000-01-01");
    return number_parse(value, &number) && number.exponent >= 7 &&
           number.head.size + number.tail.size <= (number_scale(&number) ? 15 : 18) &&
           number.exponent <= 18;
}
