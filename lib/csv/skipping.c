#include "csv/skipping.h"

#include "csv/field.h"

struct skipping *skipping_new(struct span header, struct span marked_header, size_t columns)
{
    struct fields fields = fields_new(columns);
    size_t bare = 0, needlessly_quoted = 0;
    fields_split(&fields, header);
    for (size_t i = 0; i < columns; i++) {
        struct span field = fields_get(&fields, i), name = field_text(field);
        bare += name.size && name.size == field.size;
        needlessly_quoted += name.size < field.size && field_is_bare_name(name);
    }
    fields_free(&fields);
    /* If every name needs its quotes, a row of ours could not be told from the header. */
    if (!bare && !needlessly_quoted)
        return NULL;
    struct skipping *it = NEW(struct skipping);
    *it = (struct skipping){{header, marked_header}, .has_quoted_header = !bare};
    const char *starts[] = {header.data, marked_header.size ? marked_header.data : header.data,
                            it->has_quoted_header ? "\"\"" : header.data};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        it->first[(uint8_t)starts[i][0]] |= 1 << i;
        it->second[(uint8_t)starts[i][1]] |= 1 << i;
    }
    return it;
}

bool skipping_is_header(const struct skipping *skipping, struct span row)
{
    return skipping && row.size &&
           (span_equal(row, skipping->headers[0]) || span_equal(row, skipping->headers[1]));
}

bool skipping_is_empty_row(const struct skipping *skipping, struct span row)
{
    if (!skipping->has_quoted_header)
        return false;
    for (;; row = span_from(row, 1)) {
        row = span_from(row, span_starts_with(row, span_of("\"\"")) ? 2 : 0);
        if (!row.size || *row.data != ',')
            return !row.size;
    }
}
