#include "io/json_lines.h"

#include "base/ascii.h"
#include "base/diag.h"

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* The next byte from *at on that is not white space, or 0. Notes whether a line ended first. */
static char next_mark(struct stream *text, size_t *at, bool *has_line_end)
{
    for (struct span seen; *at < KIB && (seen = stream_peek(text, *at + 1)).size > *at;) {
        char byte = seen.data[(*at)++];
        if (!is_space(byte))
            return byte;
        *has_line_end |= byte == '\n';
    }
    return '\0';
}

bool json_lines_is_one(struct stream *text, const char *name)
{
    size_t at = 0;
    bool is_spread = false;
    char mark = next_mark(text, &at, &(bool){false});
    bool is_array = mark == '[';
    if (is_array)
        mark = next_mark(text, &at, &is_spread);
    if (mark != '{' || next_mark(text, &at, &is_spread) != '"')
        return false;
    if (is_array || is_spread)
        fail("%s is JSON, but not JSON Lines\nwrite one object to a line, as jq -c does", name);
    return true;
}

struct stringer {
    struct stream stream;
    size_t depth;
    bool in_string, is_escaped, in_number;
};

static bool is_in_number(char byte)
{
    return ascii_is_digit(byte) || byte == '-' || byte == '+' || byte == '.' || (byte | ' ') == 'e';
}

static char *put_outside_string(struct stringer *it, char *to, char byte)
{
    bool is_number = it->depth == 1 &&
                     (it->in_number ? is_in_number(byte) : byte == '-' || ascii_is_digit(byte));
    if (is_number != it->in_number || ((byte == '{' || byte == '[') && it->depth == 1))
        *to++ = '"';
    it->in_number = is_number;
    it->in_string = byte == '"';
    it->depth += byte == '{' || byte == '[';
    if (it->depth > 1 && byte == '"')
        *to++ = '\\';
    *to++ = byte == '\t' ? ' ' : byte;
    if ((byte == '}' || byte == ']') && it->depth && --it->depth == 1)
        *to++ = '"';
    return to;
}

static size_t quote_values(struct stream *stream, char *start, size_t room)
{
    enum { MOST_PER_BYTE = 3 };
    struct stringer it = *(struct stringer *)stream;
    struct span in = stream_peek(stream->from, 1);
    in.size = MIN(in.size, room / MOST_PER_BYTE);
    char *to = start;
    for (size_t i = 0; i < in.size; i++) {
        char byte = in.data[i];
        if (!it.in_string) {
            to = put_outside_string(&it, to, byte);
            continue;
        }
        if (it.depth > 1 && (byte == '"' || byte == '\\'))
            *to++ = '\\';
        *to++ = byte;
        it.in_string = it.is_escaped || byte != '"';
        it.is_escaped = !it.is_escaped && byte == '\\';
    }
    *(struct stringer *)stream = it;
    stream_skip(stream->from, in.size);
    return (size_t)(to - start);
}

struct stream *json_lines_as_strings(struct stream *text)
{
    struct stringer *it = NEW(struct stringer);
    it->stream = (struct stream){.fill = quote_values, .from = text};
    return &it->stream;
}
