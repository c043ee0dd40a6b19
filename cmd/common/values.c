#include "common/values.h"

#include <ctype.h>
#include <errno.h>

#include "base/resources.h"
#include "base/text.h"
#include "key/key.h"

void set_flag(void *field, const char *value, const char *option)
{
    (void)value, (void)option;
    *(bool *)field = true;
}

void set_text(void *field, const char *value, const char *option)
{
    (void)option;
    *(const char **)field = value;
}

void set_texts(void *field, const char *value, const char *option)
{
    (void)option;
    APPEND((struct strings *)field, value);
}

static void require_utf8(const char *value, const char *option)
{
    if (text_find_invalid(span_of(value)))
        fail_usage("%s %s is not UTF-8", option, quoted(value));
}

void set_separator(void *field, const char *value, const char *option)
{
    static const char letters[] = "tnr\\", meanings[] = "\t\n\r\\";
    struct buf text = {0};
    require_utf8(value, option);
    for (const char *at = strcmp(value, "tab") == 0 ? "\t" : value; *at; at++) {
        const char *letter = at[0] == '\\' && at[1] ? strchr(letters, at[1]) : NULL;
        buf_add(&text, letter ? &meanings[letter - letters] : at, 1);
        at += letter != NULL;
    }
    if (!text.size || span_has(buf_span(&text), '"'))
        fail_usage("%s cannot be empty or hold a double quote", option);
    *(const char **)field = buf_string(&text);
}

static size_t read_count(const char *value, const char **rest, const char *option)
{
    errno = 0;
    size_t count = strtoull(value, (char **)rest, 10);
    if (!isdigit((unsigned char)*value) || errno)
        fail_usage("%s needs a whole number, not %s", option, quoted(value));
    return count;
}

void set_count(void *field, const char *value, const char *option)
{
    const char *rest;
    *(size_t *)field = read_count(value, &rest, option);
    if (*rest)
        fail_usage("%s needs a whole number, not %s", option, quoted(value));
}

void set_positive(void *field, const char *value, const char *option)
{
    set_count(field, value, option);
    if (!*(size_t *)field)
        fail_usage("%s must be at least 1", option);
}

void set_widths(void *field, const char *value, const char *option)
{
    struct widths *widths = field;
    *widths = (struct widths){0};
    for (const char *rest = value;; rest++) {
        size_t width = read_count(rest, &rest, option);
        if (!width || width > MAX_RECORD_BYTES || (*rest && *rest != ','))
            fail_usage("%s needs widths of at least 1, as in 3,10,8, not %s", option,
                       quoted(value));
        APPEND(widths, width);
        if (!*rest)
            return;
    }
}

void set_memory(void *field, const char *value, const char *option)
{
    static const char units[] = "KMGT";
    char *rest;
    double bytes = strtod(value, &rest);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        bytes *= (double)((size_t)1 << 10 * (unit - units + 1));
        rest++;
    }
    if ((*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0) ||
        !(bytes >= RESOURCES_MIN_MEMORY && bytes < 0x1p50))
        fail_usage("%s needs a size of at least 16M, such as 256M or 4G, not %s", option,
                   quoted(value));
    *(size_t *)field = (size_t)bytes;
}

/* Takes a name, in double quotes if it holds any of `stops`. */
static const char *take_name(const char **at, const char *stops, const char *option)
{
    const char *start = *at + strspn(*at, " "), *end = start + strcspn(start, stops);
    struct span name = span_trim(span_between(start, end));
    struct buf scratch = {0};
    if (*start == '"') {
        for (end = start; *end == '"' && (end = strchr(end + 1, '"'));)
            end++;
        if (!end || !strchr(stops, *end))
            fail_usage("%s has a badly quoted name: %s", option, quoted(start));
        name = field_value(span_between(start, end), &scratch);
    } else if (!name.size) {
        fail_usage("%s has an empty name", option);
    }
    *at = end;
    const char *copy = alloc_string(name);
    require_utf8(copy, option);
    return copy;
}

static bool take(const char **at, char byte)
{
    bool found = **at == byte;
    *at += found;
    return found;
}

void set_names(void *field, const char *value, const char *option)
{
    do
        APPEND((struct strings *)field, take_name(&value, ",", option));
    while (take(&value, ','));
}

static unsigned take_rules(const char **at, const char *option)
{
    unsigned flags = 0;
    while (take(at, ':')) {
        struct span name = {*at, strcspn(*at, ":,")};
        *at += name.size;
        if (!rule_named(span_trim(name)))
            fail_usage(
                "%s has an unknown rule %s\nthe rules are %s; put a name that holds a colon "
                "in double quotes",
                option, quoted_span(name), rule_names(~0U));
        flags |= rule_named(span_trim(name));
    }
    if (__builtin_popcount(flags & RULE_TYPES) > 1)
        fail_usage("%s gives one column the rules %s", option, rule_names(flags & RULE_TYPES));
    return flags;
}

void set_key(void *field, const char *value, const char *option)
{
    do {
        const char *name = take_name(&value, ",:", option);
        APPEND((struct ruled_columns *)field,
               (struct ruled_column){name, take_rules(&value, option)});
    } while (take(&value, ','));
}

void set_rules(void *field, const char *value, const char *option)
{
    const struct ruled_columns *list = field;
    set_key(field, value, option);
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i].flags)
            fail_usage("%s needs a rule for %s, as in COLUMN:num", option,
                       quoted(list->items[i].name));
}

static void take_renames(struct renames *renames, const char *value, bool may_stay,
                         const char *option)
{
    do {
        const char *from = take_name(&value, ",=", option), *to = from;
        if (take(&value, '='))
            to = take_name(&value, ",", option);
        else if (!may_stay)
            fail_usage("%s needs a new name for %s, as in OLD=NEW", option, quoted(from));
        APPEND(renames, (struct rename){from, to});
    } while (take(&value, ','));
}

void set_renames(void *field, const char *value, const char *option)
{
    take_renames(field, value, false, option);
}

void set_aliases(void *field, const char *value, const char *option)
{
    take_renames(field, value, true, option);
}

void set_bindings(void *field, const char *value, const char *option)
{
    require_utf8(value, option);
    const char *name = take_name(&value, "=", option);
    if (!take(&value, '='))
        fail_usage("%s needs NAME=VALUE, not %s", option, quoted(name));
    APPEND((struct renames *)field, (struct rename){name, value});
}

void set_stated(void *field, const char *value, const char *option)
{
    const char *column = NULL;
    if (value[strcspn(value, "=%")] == '=' || (*value == '"' && strstr(value, "\"="))) {
        column = take_name(&value, "=", option);
        take(&value, '=');
    }
    APPEND((struct stated_list *)field, (struct stated){column, value});
}

int choose(const char *value, const char *const *words, const char *option)
{
    struct buf listed = {0};
    for (int i = 0; words[i]; i++) {
        if (strcasecmp(value, words[i]) == 0)
            return i;
        buf_printf(&listed, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    fail_usage("%s must be %s, not %s", option, buf_string(&listed), quoted(value));
}

struct strings words_of(const char *text)
{
    static const char blanks[] = " \t\r\n";
    struct strings words = {0};
    for (const char *at = text; *(at += strspn(at, blanks));) {
        struct buf word = {0};
        char quote = 0;
        for (; *at && (quote || !strchr(blanks, *at)); at++)
            if (quote ? *at == quote : *at == '\'' || *at == '"')
                quote = quote ? '\0' : *at;
            else
                buf_add_byte(&word, *at);
        if (quote)
            fail_usage("a quote (%c) is never closed", quote);
        APPEND(&words, buf_string(&word));
    }
    return words;
}
