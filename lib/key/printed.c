#include "key/printed.h"

#include <ctype.h>
#include <unistr.h>

/* Deeper than any database goes by default, and well within a thread's stack. */
enum { MOST_DEPTH = 2000, FEW_MEMBERS = 8 };

struct printer {
    struct buf *out;
    const char *at, *end;
    bool has_key_twice;
};

/* Places in `out`. */
struct member {
    size_t start, key_size, size;
};

/* Passes over white space, and returns the byte that is then next; 0 at the end. */
static char next(struct printer *it)
{
    while (it->at < it->end && (*it->at == ' ' || (*it->at >= '\t' && *it->at <= '\r')))
        it->at++;
    return (char)(it->at < it->end ? *it->at : '\0');
}

static bool take(struct printer *it, char wanted)
{
    bool is_there = next(it) == wanted;
    it->at += is_there;
    return is_there;
}

/* 0 if there is no \uXXXX here. */
static ucs4_t unit_at(const struct printer *it, const char *at)
{
    char digits[5] = "";
    if (it->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return 0;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (ucs4_t)strtoul(digits, NULL, 16) : 0;
}

static void print_escape(struct printer *it)
{
    ucs4_t code = unit_at(it, it->at), low = code ? unit_at(it, it->at + 6) : 0;
    bool is_pair = code >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10;
    code = is_pair ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : code;
    int size = code >= ' ' && code != '"' && code != '\\'
                   ? u8_uctomb((uint8_t *)buf_room(it->out, 4), code, 4)
                   : 0;
    if (size > 0) {
        it->out->size += (size_t)size;
        it->at += is_pair ? 12 : 6;
        return;
    }
    bool is_slash = it->at[1] == '/';
    buf_add(it->out, it->at + is_slash, 2 - is_slash);
    it->at += 2;
}

static bool print_string(struct printer *it)
{
    if (!take(it, '"'))
        return false;
    buf_add_byte(it->out, '"');
    for (;;) {
        const char *start = it->at;
        while (it->at < it->end && *it->at != '"' && *it->at != '\\')
            it->at++;
        buf_add_span(it->out, span_between(start, it->at));
        if (it->at + 1 >= it->end || *it->at == '"')
            break;
        print_escape(it);
    }
    buf_add_byte(it->out, '"');
    return it->at < it->end && *it->at++ == '"';
}

static int compare_members(const void *left, const void *right, void *text)
{
    const struct member *a = left, *b = right;
    if (a->key_size != b->key_size)
        return a->key_size < b->key_size ? -1 : 1;
    return memcmp((char *)text + a->start, (char *)text + b->start, a->key_size);
}

static void sort_members(struct printer *it, struct member *members, size_t count)
{
    struct buf *out = it->out;
    size_t start = members->start, end = out->size;
    qsort_r(members, count, sizeof *members, compare_members, out->data);
    char *to = buf_room(out, end - start + strlen(", "));
    for (size_t i = 0; i < count; i++) {
        it->has_key_twice |= i && !compare_members(&members[i - 1], &members[i], out->data);
        to = mempcpy(mempcpy(to, out->data + members[i].start, members[i].size), ", ", 2);
    }
    memcpy(out->data + start, out->data + end, end - start);
}

static bool print_value(struct printer *it, int depth);

static bool print_object(struct printer *it, int depth)
{
    struct member few[FEW_MEMBERS], *members = few;
    size_t count = 0, capacity = FEW_MEMBERS;
    bool is_valid = true, is_sorted = true;
    for (bool has_more = next(it) != '}'; has_more && is_valid; count++) {
        if (count == capacity) {
            struct member *more =
                alloc_resize(members == few ? NULL : members, capacity *= 2, sizeof *few);
            members = members == few ? memcpy(more, few, sizeof few) : more;
        }
        struct member *member = &members[count];
        member->start = it->out->size;
        is_valid = print_string(it) && take(it, ':');
        member->key_size = it->out->size - member->start;
        buf_add_text(it->out, ": ");
        is_valid = is_valid && print_value(it, depth + 1);
        member->size = it->out->size - member->start;
        is_sorted &= !count || compare_members(member - 1, member, it->out->data) < 0;
        if ((has_more = take(it, ',')))
            buf_add_text(it->out, ", ");
    }
    if (is_valid && !is_sorted)
        sort_members(it, members, count);
    if (members != few)
        free(members);
    return is_valid;
}

static bool print_list(struct printer *it, int depth)
{
    for (bool has_more = next(it) != ']'; has_more;) {
        if (!print_value(it, depth + 1))
            return false;
        if ((has_more = take(it, ',')))
            buf_add_text(it->out, ", ");
    }
    return true;
}

static bool print_value(struct printer *it, int depth)
{
    char first = next(it), last = first == '{' ? '}' : ']';
    const char *start = it->at;
    if (first == '"')
        return print_string(it);
    if (first != '{' && first != '[') {
        while (it->at < it->end && (isalnum((unsigned char)*it->at) || *it->at == '-' ||
                                    *it->at == '.' || *it->at == '+'))
            it->at++;
        buf_add_span(it->out, span_between(start, it->at));
        return it->at > start;
    }
    buf_add_byte(it->out, *it->at++);
    if (depth == MOST_DEPTH || !(first == '{' ? print_object(it, depth) : print_list(it, depth)))
        return false;
    buf_add_byte(it->out, last);
    return take(it, last);
}

enum printing printed_add_json(struct buf *out, struct span json)
{
    struct printer printer = {out, json.data, json.data + json.size};
    if (!print_value(&printer, 0) || next(&printer) || printer.at < printer.end)
        return PRINTING_GAVE_UP;
    return printer.has_key_twice ? PRINTING_KEY_TWICE : PRINTING_DONE;
}

static bool is_bare(char byte)
{
    return (unsigned char)byte > ' ' && !strchr("{}\",;\\", byte);
}

/* Gives up on an escape, and on a bare element with a space in it. */
static bool print_element(struct printer *it)
{
    bool is_quoted = take(it, '"'), needs_quotes = false;
    const char *start = it->at;
    for (; it->at < it->end && (is_quoted ? *it->at != '"' && *it->at != '\\' : is_bare(*it->at));
         it->at++)
        needs_quotes |= !is_bare(*it->at);
    struct span element = span_between(start, it->at);
    needs_quotes |= is_quoted && (!element.size || span_is_ignoring_case(element, "NULL"));
    buf_add(it->out, "\"", needs_quotes);
    buf_add_span(it->out, element);
    buf_add(it->out, "\"", needs_quotes);
    if (is_quoted && (it->at == it->end || *it->at++ != '"'))
        return false;
    return (is_quoted || element.size) && (next(it) == ',' || next(it) == '}');
}

enum printing printed_add_array(struct buf *out, struct span array)
{
    struct printer printer = {out, array.data, array.data + array.size};
    for (char byte; (byte = next(&printer));)
        if (byte == '{' || byte == '}' || byte == ',')
            buf_add_byte(out, *printer.at++);
        else if (!print_element(&printer))
            return PRINTING_GAVE_UP;
    return printer.at == printer.end ? PRINTING_DONE : PRINTING_GAVE_UP;
}
