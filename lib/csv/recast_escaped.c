/* Text is copied up to the next quote or escape. A bare field that has an escape gains quotes:
 *
 *   "a \"b\"",C:\\tmp,x\,y,\N      "a ""b""","C:\tmp","x,y",
 */
#include "base/ascii.h"
#include "csv/boundary.h"
#include "csv/recast.h"

struct unescaping {
    struct recast *recast;
    const struct syntax *syntax;
    const char *at, *end;
    size_t counted_bytes, counted_lines; /* of the result */
};

static bool is_separator(const struct syntax *syntax, char byte)
{
    return byte == syntax->delimiter || byte == syntax->terminator;
}

static bool is_field_end(const struct unescaping *it, const char *at)
{
    return at == it->end || is_separator(it->syntax, *at) ||
           (*at == '\r' && at + 1 < it->end && at[1] == '\n');
}

/* Copies up to the next quote or escape; false at the end. */
static bool copy_plain(struct unescaping *it)
{
    struct buf *out = &it->recast->text;
    const char *at = it->at, *end = it->end;
    char *to = buf_room(out, (size_t)(end - at));
    uint8_t escape = (uint8_t)it->syntax->escape;
    size_t size;
    do {
        sixteen bytes;
        memcpy(&bytes, at, sizeof bytes);
        memcpy(to, &bytes, sizeof bytes);
        size =
            MIN(sixteen_first((sixteen)((bytes == '"') | (bytes == escape))), (size_t)(end - at));
        at += size;
        to += size;
    } while (size == sizeof(sixteen));
    buf_end_at(out, to);
    it->at = at;
    return at < end;
}

static void note_added_line(struct unescaping *it)
{
    struct span text = buf_span(&it->recast->text);
    it->counted_lines += span_count(span_from(text, it->counted_bytes), '\n');
    it->counted_bytes = text.size;
    APPEND(&it->recast->added_lines, it->counted_lines);
}

/* Takes an escape, and appends what it stands for as it is spelled inside quotes. */
static void add_escaped(struct unescaping *it)
{
    static const char letters[] = "ntr0bfvZ", meanings[] = "\n\t\r\0\b\f\v\x1a";
    char byte = ++it->at < it->end ? *it->at++ : 'x';
    const char *letter = byte ? strchr(letters, byte) : NULL;
    bool is_word = ascii_is_digit(byte) || ascii_is_letter(byte);
    /* Dropping the mark from C:\data would change the value. */
    if (is_word && !letter)
        it->recast->fault = RECORD_UNKNOWN_ESCAPE;
    if (byte == 'n')
        note_added_line(it);
    buf_add(&it->recast->text, "\"", byte == '"');
    buf_add_byte(&it->recast->text, letter ? meanings[letter - letters] : byte);
}

static void add_quoted_field(struct unescaping *it)
{
    struct buf *out = &it->recast->text;
    buf_add_byte(out, *it->at++);
    while (!it->recast->fault && copy_plain(it)) {
        if (*it->at != '"') {
            add_escaped(it);
            continue;
        }
        buf_add_byte(out, *it->at++);
        if (it->at == it->end || *it->at != '"')
            return;
        buf_add_byte(out, *it->at++);
    }
}

static void add_bare_field(struct unescaping *it)
{
    struct buf *out = &it->recast->text;
    if (*it->at == it->syntax->escape && it->end - it->at > 1 && it->at[1] == 'N' &&
        is_field_end(it, it->at + 2)) {
        buf_add(out, it->at, it->syntax->has_escaped_null_marker ? 2 : 0);
        it->at += 2;
        return;
    }
    buf_add_byte(out, '"');
    while (!it->recast->fault && !is_field_end(it, it->at)) {
        if (*it->at == it->syntax->escape) {
            add_escaped(it);
        } else {
            buf_add(out, "\"", *it->at == '"');
            buf_add_byte(out, *it->at++);
        }
    }
    buf_add(out, "\"", !it->recast->fault);
}

void recast_escaped(struct recast *recast, struct span text, const struct syntax *syntax)
{
    struct unescaping it = {recast, syntax, text.data, text.data + text.size};
    recast->syntax.quote = '"';
    recast->syntax.escape = '\0';
    while (!recast->fault) {
        const char *done = it.at;
        if (!copy_plain(&it))
            return;
        const char *start = it.at;
        while (start > done && !is_separator(syntax, start[-1]))
            start--;
        if (start == done && done > text.data) {
            /* Text follows a closing quote, which the scanner will report. */
            buf_add_span(&recast->text, span_between(it.at, it.end));
            return;
        }
        recast->text.size -= (size_t)(it.at - start);
        it.at = start;
        if (*start == '"' && syntax->quote == '"')
            add_quoted_field(&it);
        else
            add_bare_field(&it);
    }
    recast->text.size = boundary_find(buf_span(&recast->text), &recast->syntax, 0);
}
