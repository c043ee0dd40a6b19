#include "io/requote.h"

void requote_start(struct requoter *it, struct span header, bool is_written)
{
    size_t columns = 0, start = 0;
    bool inside = false;
    *it = (struct requoter){.header_bytes_to_come = is_written ? header.size : 0};
    for (size_t at = 0; at < header.size; at++) {
        inside ^= header.data[at] == '"';
        if (inside || (header.data[at] != ',' && header.data[at] != '\n'))
            continue;
        if (!it->bare_end && header.data[start] != '"') {
            it->bare_start = start;
            it->bare_end = at;
        }
        columns++;
        start = at + 1;
    }
    it->awaits_only_value = columns == 1;
    if (columns > 1 && it->bare_end)
        buf_add_span(&it->header, header);
}

/* Which of sixteen places start as the header does, and end so where it would. */
static inline sixteen suspects(const char *at, struct span header)
{
    sixteen first, last_letter, line_end;
    memcpy(&first, at, sizeof first);
    memcpy(&last_letter, at + header.size - 2, sizeof last_letter);
    memcpy(&line_end, at + header.size - 1, sizeof line_end);
    return (sixteen)((first == (uint8_t)header.data[0]) &
                     (last_letter == (uint8_t)header.data[header.size - 2]) & (line_end == '\n'));
}

/* The first such place from `at` on, or else `end`. Every byte that we write comes by here. */
static const char *find_suspect(const char *at, const char *end, struct span header)
{
    enum { STEP = 6 * sizeof(sixteen) };
    _Static_assert((size_t)STEP <= PADDING, "a step may start at the last byte");
    for (; end - at >= (ptrdiff_t)header.size; at += STEP) {
        sixteen any = {0};
        for (size_t i = 0; i < STEP; i += sizeof(sixteen))
            any |= suspects(at + i, header);
        if (sixteen_first(any) == sizeof(sixteen))
            continue;
        while (sixteen_first(suspects(at, header)) == sizeof(sixteen))
            at += sizeof(sixteen);
        at += sixteen_first(suspects(at, header));
        return end - at >= (ptrdiff_t)header.size ? at : end;
    }
    return end;
}

/* Copies from *done up to the end of the field, which gains quotes. */
static void add_quoted(struct buf *out, const char **done, struct span field)
{
    buf_add_span(out, span_between(*done, field.data));
    buf_add_byte(out, '"');
    buf_add_span(out, field);
    buf_add_byte(out, '"');
    *done = field.data + field.size;
}

struct span requote(struct requoter *it, struct span text)
{
    size_t passed = MIN(it->header_bytes_to_come, text.size);
    const char *rows = text.data + passed, *end = text.data + text.size, *done = text.data;
    it->header_bytes_to_come -= passed;
    it->result.size = 0;
    if (it->awaits_only_value && rows < end) {
        it->awaits_only_value = false;
        const char *at = rows;
        while (at < end && (*at == '-' || (*at == ' ' && at > rows)))
            at++;
        if (at > rows && at < end && *at == '\n')
            add_quoted(&it->result, &done, span_between(rows, at));
    }
    struct span header = buf_span(&it->header);
    const char *counted = rows;
    size_t quotes = 0;
    for (const char *at = rows; header.size && (at = find_suspect(at, end, header)) < end; at++) {
        if ((at > rows && at[-1] != '\n') || memcmp(at, header.data, header.size) != 0)
            continue;
        quotes += span_count(span_between(counted, at), '"');
        counted = at;
        if (quotes % 2 == 0) /* else it is a line inside a value */
            add_quoted(&it->result, &done, span_between(at + it->bare_start, at + it->bare_end));
    }
    if (!it->result.size)
        return text;
    buf_add_span(&it->result, span_between(done, end));
    return buf_span(&it->result);
}

void requote_free(struct requoter *it)
{
    buf_free(&it->header);
    buf_free(&it->result);
}
