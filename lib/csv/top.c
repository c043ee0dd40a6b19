#include "csv/top.h"

#include "io/decode.h"
#include "io/separators.h"

static bool is_one_byte(const char *text)
{
    return text[0] && !text[1];
}

static void apply_layout(struct top *top)
{
    const struct layout *layout = top->search->layout;
    struct syntax *syntax = &top->syntax;
    *syntax = syntax_canonical(0, top->search->wanted->count);
    syntax->escape = layout->escape;
    syntax->has_escaped_null_marker =
        layout->null_marker &&
        span_is((struct span){(char[]){layout->escape, 'N'}, 2}, layout->null_marker);
    syntax->widths = layout->widths.count ? &layout->widths : NULL;
    if (layout->no_quote || syntax->widths)
        syntax->quote = DECODE_NO_QUOTE;
    if (layout->record_end && is_one_byte(layout->record_end)) {
        syntax->terminator = *layout->record_end;
    } else if (layout->record_end) {
        syntax->terminator = DECODE_RECORD_END;
        syntax->record_end = layout->record_end;
    }
    if (layout->delimiter && is_one_byte(layout->delimiter)) {
        syntax->delimiter = *layout->delimiter;
    } else if (layout->delimiter) {
        syntax->delimiter = DECODE_FIELD_END;
        syntax->field_end = layout->delimiter;
    }
    if (syntax->field_end || syntax->record_end)
        top->text = separators_open(top->text, syntax->field_end, syntax->record_end);
}

/* Classic Mac OS ended lines with CR alone, and Excel still offers to. */
static void detect_returns(struct top *top)
{
    struct span seen = stream_peek(top->text, 1);
    while (!span_has(seen, '\n') && !top->text->ended && seen.size <= MAX_HEADER_BYTES)
        seen = stream_peek(top->text, 2 * seen.size);
    /* A quoted value may still hold an LF, so only those outside quotes count. */
    size_t returns = 0;
    bool inside = false;
    for (size_t i = 0; i < seen.size && returns < 2; i++) {
        inside ^= seen.data[i] == top->syntax.quote;
        if (seen.data[i] == '\n' && (!inside || !returns))
            return;
        returns += !inside && seen.data[i] == '\r' && i + 1 < seen.size &&
                   seen.data[i + 1] != '\n' && seen.data[i + 1] != '\r';
    }
    if (returns || span_ends_with(seen, span_of("\r")))
        top->syntax.terminator = '\r';
}

struct span top_line(struct top *top, size_t offset)
{
    for (size_t wanted = offset + 1;;) {
        struct span seen = stream_peek(top->text, wanted), rest = span_from(seen, offset);
        const char *end = memchr(rest.data, top->syntax.terminator, rest.size);
        if (end)
            return span_between(rest.data, end + 1);
        if (top->text->ended || seen.size > MAX_HEADER_BYTES)
            return rest;
        wanted = 2 * seen.size;
    }
}

static void skip_lines(struct top *top, size_t count)
{
    for (struct span line; count && (line = top_line(top, 0)).size;) {
        count -= line.data[line.size - 1] == top->syntax.terminator;
        stream_skip(top->text, line.size);
    }
}

struct record top_record(struct top *top, size_t offset)
{
    for (size_t wanted = offset + 1;;) {
        struct span seen = stream_peek(top->text, wanted), rest = span_from(seen, offset);
        top->row.size = 0;
        struct record record = irregular_read(rest, &top->syntax, &top->row);
        if (record.fault == RECORD_UNFINISHED && top->text->ended) {
            struct buf ended = {0};
            top->search->check_end(top->search->context, rest);
            buf_add_span(&ended, rest);
            buf_add_byte(&ended, top->syntax.terminator);
            top->row.size = 0;
            record = irregular_read(buf_span(&ended), &top->syntax, &top->row);
            record.size = rest.size;
            buf_free(&ended);
        }
        if ((record.fault != RECORD_UNFINISHED && record.fault != RECORD_OPEN_QUOTE) ||
            top->text->ended || seen.size > MAX_HEADER_BYTES)
            return record;
        wanted = 2 * seen.size;
    }
}

struct top top_open(struct stream *text, const struct header_search *search)
{
    struct top top = {.search = search, .text = text};
    apply_layout(&top);
    if (!search->layout->record_end)
        detect_returns(&top);
    skip_lines(&top, search->layout->skip);
    return top;
}
