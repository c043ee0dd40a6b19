/* A line end closes a record unless it is inside quotes, and that can be told by looking back:
 *
 *   ..."" ...   an even run of quotes changes nothing, wherever it stands
 *   ...,"...    an odd run after a separator opens a field or closes one: it flips the state
 *   ...x"...    an odd run after anything else closes a field or is an inch mark: outside
 *
 * So the state at any byte is the parity of the flips since the last run of the third kind, which
 * is seldom more than a field away. */
#include "csv/boundary.h"

static bool is_escaped(const char *text, size_t at, const struct syntax *syntax)
{
    size_t marks = 0;
    while (syntax->escape && marks < at && text[at - marks - 1] == syntax->escape)
        marks++;
    return marks % 2;
}

static bool follows_separator(const char *text, size_t at, const struct syntax *syntax)
{
    size_t start = at;
    while (syntax->is_spaced && start && text[start - 1] == ' ')
        start--;
    if (start < at)
        return start && text[start - 1] == syntax->delimiter;
    return !at || ((text[at - 1] == syntax->delimiter || text[at - 1] == syntax->terminator) &&
                   !is_escaped(text, at - 1, syntax));
}

/* Walks back from `end` to `start`, flipping *inside. Stops, and returns true, where the state is
 * known to be outside. */
static bool walk_back(const char *text, size_t start, size_t end, const struct syntax *syntax,
                      bool *inside)
{
    const char *last;
    while ((last = memrchr(text + start, syntax->quote, end - start))) {
        for (end = (size_t)(last - text); end > start && text[end - 1] == syntax->quote;)
            end--;
        if ((last - (text + end) + is_escaped(text, end, syntax)) % 2)
            continue;
        if (!follows_separator(text, end, syntax))
            return true;
        *inside = !*inside;
    }
    return false;
}

static bool is_blank(const char *text, size_t end, const struct syntax *syntax)
{
    while (end && text[end - 1] != syntax->terminator &&
           (text[end - 1] == syntax->delimiter || syntax_is_white(text[end - 1])))
        end--;
    return !end || text[end - 1] == syntax->terminator;
}

size_t boundary_find(struct span text, const struct syntax *syntax, size_t held_back)
{
    bool inside = false, known = false;
    size_t end = text.size;
    for (const char *found; (found = memrchr(text.data, syntax->terminator, end));) {
        size_t at = (size_t)(found - text.data);
        if (!known || walk_back(text.data, at, end, syntax, &inside)) {
            inside = false;
            walk_back(text.data, 0, at, syntax, &inside);
            known = true;
        }
        bool ends_record = !inside && !is_escaped(text.data, at, syntax);
        if (ends_record && !held_back)
            return at + 1;
        if (ends_record && !is_blank(text.data, at, syntax))
            held_back--;
        end = at;
    }
    return 0;
}
