/* Fields of canonical CSV: commas, LF, UTF-8, and quotes only as RFC 4180 has them.
 *
 * A field is the bytes between two commas, quotes and all; NULL is a field of no bytes. Its text is
 * what stands inside the quotes, with inner quotes still doubled. Doubling keeps both equality and
 * order, so comparisons use the text, and only those who need the value undo it. */
#ifndef DL_FIELD_H
#define DL_FIELD_H

#include "base/buf.h"

static inline struct span field_text(struct span field)
{
    size_t quotes = field.size && field.data[0] == '"';
    return (struct span){field.data + quotes, field.size - 2 * quotes};
}

/* Without its opening quote, if it has one. */
static inline struct span field_opened(struct span field)
{
    return span_from(field, field.size && field.data[0] == '"');
}

/* Both must be padded. */
static inline bool field_equal(struct span a, struct span b)
{
    return !a.size == !b.size && equal_padded(field_text(a), field_text(b));
}

/* The value, in the field's own bytes where it can be and else in `scratch`, which is replaced. */
struct span field_value(struct span field, struct buf *scratch);
/* Appends a value that is not NULL, in quotes if it needs them. */
void field_add(struct buf *out, struct span value);
void field_add_quoted(struct buf *out, struct span value);
/* Whether a column's name reads back the same from a header without quotes. */
bool field_is_bare_name(struct span name);

/* A row cut into fields. */
struct fields {
    const char *row;
    uint32_t *starts; /* one per field, and one as if another field followed */
    size_t count;
};

struct fields fields_new(size_t count);
void fields_free(struct fields *fields);
/* The row must be padded, canonical, and have as many fields as `fields` was made for. */
void fields_split(struct fields *fields, struct span row);

/* Fields `first` to `last`, with the commas between them. */
static inline struct span fields_range(const struct fields *fields, size_t first, size_t last)
{
    return (struct span){fields->row + fields->starts[first],
                         fields->starts[last + 1] - fields->starts[first] - 1};
}

static inline struct span fields_get(const struct fields *fields, size_t index)
{
    return fields_range(fields, index, index);
}

#endif
