#include "csv/field.h"

#include "csv/scan.h"

struct span field_value(struct span field, struct buf *scratch)
{
    struct span text = field_text(field);
    if (text.size == field.size || !span_has(text, '"'))
        return text;
    scratch->size = 0;
    char *to = buf_room(scratch, text.size);
    for (size_t i = 0; i < text.size; i += 1 + (text.data[i] == '"'))
        *to++ = text.data[i];
    buf_end_at(scratch, to);
    return buf_span(scratch);
}

void field_add_quoted(struct buf *out, struct span value)
{
    buf_add_byte(out, '"');
    buf_add_doubling(out, value, '"');
    buf_add_byte(out, '"');
}

void field_add(struct buf *out, struct span value)
{
    static const bool needs_quotes[256] = {
        [','] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    bool quote = !value.size;
    for (size_t i = 0; i < value.size; i++)
        quote |= needs_quotes[(unsigned char)value.data[i]];
    if (quote)
        field_add_quoted(out, value);
    else
        buf_add_span(out, value);
}

bool field_is_bare_name(struct span name)
{
    /* Some would be trimmed, or taken for the delimiter or for a byte-order mark. */
    for (size_t i = 0; i < name.size; i++)
        if (span_has(span_of(",\"\n\r;|\t"), name.data[i]))
            return false;
    return name.size && span_trim(name).size == name.size &&
           !span_starts_with(name, span_of("\xef\xbb\xbf"));
}

struct fields fields_new(size_t count)
{
    return (struct fields){.starts = NEW_ARRAY(uint32_t, count + SCAN_OVERSHOOT + 2),
                           .count = count};
}

void fields_free(struct fields *fields)
{
    free(fields->starts);
    fields->starts = NULL;
}

void fields_split(struct fields *fields, struct span row)
{
    fields->row = row.data;
    scanner->split(row, fields->starts, fields->count);
}
