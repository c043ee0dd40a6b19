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
    for (; field.size >= 8; field.size -= 8) {
        uint64_t others = load_u64(field.data + field.size - 8) ^ EIGHT_SPACES;
        if (others) {
            field.size -= (size_t)__builtin_clzll(others) / 8;
            break;
        }
    }
    if (!(field = span_trim_end(field)).size)
        return field;
    uint64_t others;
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

static ALWAYS_INLINE void add_fields(struct buf *out, struct span line, const struct widths *widths,
                                     size_t columns, bool simple)
{
    for (size_t i = 0;; i++) {
        size_t size = i >= widths->count ? SIZE_MAX
                      : simple           ? widths->items[i]
                                         : measure(line, widths->items[i]);
        struct span value = without_padding((struct span){line.data, MIN(size, line.size)});
        if (simple)
            buf_add_padded(out, value);
        else if (value.size)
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
    size_t full_width = 0;
    for (size_t i = 0; i < widths->count && widths->count == syntax->columns; i++)
        full_width += widths->items[i];
    recast->syntax = syntax_canonical(syntax->columns, syntax->skip_empty_rows);
    for (const char *end; (end = memchr(text.data, syntax->terminator, text.size));) {
        struct span line = span_between(text.data, end);
        text = span_from(text, line.size + 1);
        line.size -= line.size && end[-1] == '\r';
        if (is_simple(line)) {
            add_fields(&recast->text, line, widths, syntax->columns, true);
        } else if (line.size == full_width && measure(line, full_width) == SIZE_MAX) {
            recast->fault = RECORD_WIDTH_IN_BYTES;
            return;
        } else {
            add_fields(&recast->text, line, widths, syntax->columns, false);
        }
        buf_add_byte(&recast->text, '\n');
    }
}
