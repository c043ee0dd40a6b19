/* With the widths 3,6,4:
 *
 *   __7Ann___Oslo     7,Ann,Oslo
 *   _12______Rio      12,,Rio       the last field may stop short
 *   _13Bo             13,Bo         too few fields, which the reader then reports
 *   _14Cy____Quito    14,Cy,Quit,o  likewise too many */
#include "csv/field.h"
#include "csv/recast.h"

#define EIGHT_SPACES 0x2020202020202020

/* Whether the line is ASCII, and no field of it could need quotes. */
static bool is_simple(struct span line)
{
    for (size_t at = 0; at < line.size; at += sizeof(sixteen)) {
        sixteen bytes;
        memcpy(&bytes, line.data + at, sizeof bytes);
        size_t first = sixteen_first((sixteen)((bytes == ',') | (bytes == '"') | (bytes == '\r') |
                                               (bytes == '\n') | (bytes > 0x7f)));
        if (first < sizeof(sixteen))
            return at + first >= line.size;
    }
    return true;
}

static inline struct span without_padding(struct span field)
{
    uint64_t others = 0;
    while (field.size > 8 && !(others = load_u64(field.data + field.size - 8) ^ EIGHT_SPACES))
        field.size -= 8;
    if (!others && field.size)
        others = (load_u64(field.data) ^ EIGHT_SPACES) << (64 - 8 * field.size);
    if (!others)
        return (struct span){field.data, 0};
    field.size -= (size_t)__builtin_clzll(others) / 8;
    if (*field.data != ' ')
        return field;
    while (!(others = load_u64(field.data) ^ EIGHT_SPACES))
        field = span_from(field, 8);
    return span_from(field, (size_t)__builtin_ctzll(others) / 8);
}

/* The bytes in the first `width` characters, or SIZE_MAX if there are fewer. */
static size_t measure(struct span text, size_t width)
{
    size_t size = 0;
    for (; width && size < text.size; width--)
        do
            size++;
        while (size < text.size && (text.data[size] & 0xc0) == 0x80);
    return width ? SIZE_MAX : size;
}

/* For a simple line that reaches its last field. */
static void add_fields_quickly(struct buf *out, struct span line, const size_t *widths,
                               size_t columns)
{
    char *to = buf_room(out, line.size + columns);
    for (size_t i = 0; i < columns; i++) {
        size_t size = i + 1 < columns ? widths[i] : line.size;
        struct span value = without_padding((struct span){line.data, size});
        copy_padded(to, value.data, value.size);
        to += value.size;
        *to++ = ',';
        line = span_from(line, size);
    }
    buf_end_at(out, to - 1);
}

static void add_fields(struct buf *out, struct span line, const struct widths *widths,
                       size_t columns)
{
    for (size_t i = 0;; i++) {
        size_t size = i < widths->count ? measure(line, widths->items[i]) : SIZE_MAX;
        struct span value = without_padding((struct span){line.data, MIN(size, line.size)});
        if (value.size)
            field_add(out, value);
        if (size > line.size)
            return;
        line = span_from(line, size);
        if (i + 1 == columns && !span_trim_end(line).size)
            return;
        buf_add_byte(out, ',');
    }
}

void recast_fixed(struct recast *recast, struct span text, const struct syntax *syntax)
{
    const struct widths *widths = syntax->widths;
    size_t last_start = 0, full_width = SIZE_MAX;
    for (size_t i = 0; i + 1 < syntax->columns; i++)
        last_start += widths->items[i];
    if (widths->count == syntax->columns)
        full_width = last_start + widths->items[widths->count - 1];
    recast->syntax = syntax_canonical(syntax->columns, syntax->skip_empty_rows);
    for (const char *end; (end = memchr(text.data, syntax->terminator, text.size));) {
        struct span line = span_between(text.data, end);
        text = span_from(text, line.size + 1);
        line.size -= line.size && end[-1] == '\r';
        if (line.size >= last_start && line.size <= full_width && is_simple(line)) {
            add_fields_quickly(&recast->text, line, widths->items, syntax->columns);
        } else if (line.size == full_width && measure(line, full_width) == SIZE_MAX) {
            recast->fault = RECORD_WIDTH_IN_BYTES;
            return;
        } else {
            add_fields(&recast->text, line, widths, syntax->columns);
        }
        buf_add_byte(&recast->text, '\n');
    }
}
