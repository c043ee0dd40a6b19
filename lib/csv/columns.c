#include "csv/columns.h"

#include "base/ascii.h"
#include "base/diag.h"
#include "csv/field.h"
#include "csv/names.h"

struct folded_name {
    char *text;
    const char *name;
    size_t column;
};

/* Takes the spaces and underscores out of a folded name, but for those that tell names apart: at
 * its start, as in _line, and between digits, as in q1_2 and q12. */
static char *squeeze(char *name)
{
    char *start = name + strspn(name, "_"), *to = start;
    for (const char *at = start; *at;) {
        size_t gap = strspn(at, " _");
        if (gap && to > start && ascii_is_digit(to[-1]) && ascii_is_digit(at[gap]))
            *to++ = '_';
        at += gap;
        if (*at)
            *to++ = *at++;
    }
    *to = '\0';
    return name;
}

static int compare_folded(const void *a, const void *b)
{
    const struct folded_name *left = a, *right = b;
    int order = strcmp(left->text, right->text);
    return order ? order : strcmp(left->name, right->name);
}

struct columns columns_new(const char *owner, struct strings names)
{
    struct folded_name *index = NEW_ARRAY(struct folded_name, 2 * names.count),
                       *squeezed = index + names.count;
    for (size_t i = 0; i < names.count; i++) {
        index[i] = (struct folded_name){names_fold(names.items[i]), names.items[i], i};
        squeezed[i] =
            (struct folded_name){squeeze(alloc_string(span_of(index[i].text))), names.items[i], i};
    }
    qsort(index, names.count, sizeof *index, compare_folded);
    qsort(squeezed, names.count, sizeof *squeezed, compare_folded);
    return (struct columns){owner, names, index};
}

struct columns columns_part(const struct columns *all, size_t first, size_t count)
{
    return columns_new(all->owner, (struct strings){all->names.items + first, count, count});
}

struct columns columns_rename(struct columns columns, const struct renames *renames)
{
    if (!renames->count)
        return columns;
    struct strings renamed = strings_copy(columns.names);
    for (size_t i = 0; i < renames->count; i++) {
        struct rename rename = renames->items[i];
        /* An earlier stage may have been given the same --map. */
        if (columns_has(&columns, rename.from) || !columns_has(&columns, rename.to))
            renamed.items[columns_require(&columns, rename.from, "--map")] = rename.to;
    }
    return columns_new(columns.owner, renamed);
}

void columns_free(struct columns *columns)
{
    for (size_t i = 0; i < 2 * columns->names.count; i++)
        free(columns->index[i].text);
    free(columns->index);
}

enum likeness { EXACT, FOLDED, SQUEEZED };

/* How many columns the name fits, as far as two, and the first of them. */
static size_t search(const struct columns *columns, const char *name, enum likeness likeness,
                     size_t *column)
{
    size_t low = 0, found = 0, count = columns->names.count;
    const struct folded_name *index = columns->index;
    struct folded_name wanted = {names_fold(name), likeness == EXACT ? name : "", 0};
    if (likeness == SQUEEZED && count) {
        squeeze(wanted.text);
        index += count;
    }
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_folded(&index[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (found < 2 && low + found < count &&
           (likeness == EXACT ? strcmp(index[low + found].name, name)
                              : strcmp(index[low + found].text, wanted.text)) == 0)
        found++;
    *column = found ? index[low].column : NO_COLUMN;
    free(wanted.text);
    return found;
}

/* Fails if the name fits two. */
static size_t find(const struct columns *columns, const char *name, enum likeness likeness)
{
    size_t column;
    if (search(columns, name, likeness, &column) > 1)
        fail("%s has more than one column named %s\nrename one of them", columns->owner,
             quoted(name));
    return column;
}

/* Whether the reader could have made the name up, in a table with these columns. */
static bool may_be_generated(const struct columns *columns, const char *name)
{
    char *stem = alloc_string((struct span){name, names_stem_size(name)});
    bool is_repeat = *stem && search(columns, stem, EXACT, &(size_t){0});
    free(stem);
    return is_repeat || names_is_numbered(name);
}

static size_t find_squeezed(const struct columns *columns, const char *name)
{
    size_t column;
    if (search(columns, name, SQUEEZED, &column) != 1 || may_be_generated(columns, name) ||
        may_be_generated(columns, columns->names.items[column]))
        return NO_COLUMN;
    return column;
}

size_t columns_find_exactly(const struct columns *columns, const char *name)
{
    return find(columns, name, EXACT);
}

size_t columns_find(const struct columns *columns, const char *name)
{
    size_t column = find(columns, name, EXACT);
    if (column == NO_COLUMN)
        column = find(columns, name, FOLDED);
    return column != NO_COLUMN ? column : find_squeezed(columns, name);
}

bool columns_clash(const struct columns *columns, const char *name)
{
    return search(columns, name, FOLDED, &(size_t){0});
}

bool columns_has(const struct columns *columns, const char *name)
{
    return columns_clash(columns, name) || find_squeezed(columns, name) != NO_COLUMN;
}

size_t columns_require(const struct columns *columns, const char *name, const char *option)
{
    size_t column = columns_find(columns, name);
    if (column == NO_COLUMN)
        fail("%s has no column %s, which %s names\n%s", columns->owner, quoted(name), option,
             columns_suggest(columns, name));
    return column;
}

bool *columns_flag(const struct columns *columns, const struct strings *names, const char *option)
{
    bool *flags = NEW_ARRAY(bool, columns->names.count);
    for (size_t i = 0; i < names->count; i++)
        flags[columns_require(columns, names->items[i], option)] = true;
    return flags;
}

bool *columns_flag_present(const struct columns *columns, const struct strings *names)
{
    bool *flags = NEW_ARRAY(bool, columns->names.count);
    for (size_t i = 0; i < names->count; i++) {
        size_t column = columns_find(columns, names->items[i]);
        if (column != NO_COLUMN)
            flags[column] = true;
    }
    return flags;
}

static void refuse_repeated(const struct columns *columns, const char *name, enum likeness likeness)
{
    (void)find(columns, name, likeness);
}

size_t *columns_pair(const struct columns *from, const struct columns *to)
{
    size_t count = from->names.count, *twins = NEW_ARRAY(size_t, count);
    bool *taken = NEW_ARRAY(bool, to->names.count);
    for (size_t i = 0; i < count; i++) {
        refuse_repeated(from, from->names.items[i], EXACT);
        if ((twins[i] = find(to, from->names.items[i], EXACT)) != NO_COLUMN)
            taken[twins[i]] = true;
    }
    for (size_t i = 0; i < count; i++) {
        size_t near = twins[i] == NO_COLUMN ? find(to, from->names.items[i], FOLDED) : NO_COLUMN;
        if (near != NO_COLUMN && !taken[near]) {
            refuse_repeated(from, from->names.items[i], FOLDED);
            twins[i] = near;
            taken[near] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = from->names.items[i];
        size_t near = twins[i] == NO_COLUMN ? find_squeezed(to, name) : NO_COLUMN;
        if (near != NO_COLUMN && !taken[near] && find_squeezed(from, name) == i)
            twins[i] = near;
    }
    free(taken);
    return twins;
}

static void add_name(struct buf *out, const char *name)
{
    struct span text = span_of(name);
    if (field_is_bare_name(text))
        buf_add_span(out, text);
    else
        field_add_quoted(out, text);
}

void columns_add_header(struct buf *out, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (i)
            buf_add_byte(out, ',');
        add_name(out, names->items[i]);
    }
    buf_add_byte(out, '\n');
}
