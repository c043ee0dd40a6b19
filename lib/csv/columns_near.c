/* Which names a misspelled one may have meant. */
#include "base/diag.h"
#include "csv/columns.h"
#include "csv/names.h"

enum { LONGEST_COMPARED = 64, MOST_SUGGESTED = 5, MOST_LISTED = 12 };

/* Swapping two neighbours counts as one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    uint8_t costs[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    size_t height = strnlen(a, LONGEST_COMPARED), width = strnlen(b, LONGEST_COMPARED), cost = 0;
    for (size_t i = 0; i <= height; i++)
        for (size_t j = 0; j <= width; j++) {
            cost = i + j;
            if (i && j)
                cost = MIN(costs[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                           MIN(costs[i - 1][j], costs[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = MIN(cost, costs[i - 2][j - 2] + 1U);
            costs[i][j] = (uint8_t)cost;
        }
    return cost;
}

/* How many edits apart two names are, or SIZE_MAX if one is no likely slip for the other. */
static size_t remoteness(const char *given, const char *known)
{
    char *a = names_fold(given), *b = names_fold(known);
    size_t size = strlen(a), distance = edit_distance(a, b), most = MIN(size / 4 + 1, 3);
    if (distance > most)
        distance = size > 2 && strstr(b, a) ? most + 1 : SIZE_MAX;
    free(a);
    free(b);
    return distance;
}

bool columns_are_near(const char *given, const char *known)
{
    return remoteness(given, known) != SIZE_MAX;
}

/* As phone2 is of phone. */
static bool is_numbered_form(const char *numbered, const char *name)
{
    size_t size = strlen(name);
    return strncasecmp(numbered, name, size) == 0 &&
           numbered[size + strspn(numbered + size, "_ 0123456789")] == '\0';
}

bool columns_has_slip_for(const struct columns *columns, const char *name)
{
    for (size_t i = 0; i < columns->names.count; i++) {
        const char *known = columns->names.items[i];
        if (remoteness(name, known) <= 2 && !is_numbered_form(known, name) &&
            !is_numbered_form(name, known))
            return true;
    }
    return false;
}

const char *columns_suggest(const struct columns *columns, const char *name)
{
    struct buf advice = {0};
    size_t count = columns->names.count, suggested = 0, nearest = SIZE_MAX - 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = remoteness(name, columns->names.items[i]);
        if (distance < nearest) {
            nearest = distance;
            advice.size = suggested = 0;
        }
        if (distance == nearest && suggested < MOST_SUGGESTED)
            buf_printf(&advice, "%s%s", suggested++ ? " or " : "did you mean ",
                       quoted(columns->names.items[i]));
    }
    buf_add_text(&advice, suggested ? "? the columns are" : "the columns are");
    for (size_t i = 0; i < MIN(count, MOST_LISTED); i++)
        buf_printf(&advice, "%s %s", i ? "," : "", quoted(columns->names.items[i]));
    if (count > MOST_LISTED)
        buf_printf(&advice, " and %zu more", count - MOST_LISTED);
    return buf_string(&advice);
}
