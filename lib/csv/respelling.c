#include "csv/respelling.h"

#include "csv/field.h"

static void add_respelled(struct buf *out, struct span field, const struct respelling *respelling)
{
    const char *marker = respelling->null_marker;
    if ((marker && span_is(field, marker)) ||
        (respelling->empty_is_null && !field_text(field).size))
        return;
    if (marker && !field.size)
        buf_add_text(out, "\"\"");
    else
        buf_add_padded(out, field);
}

static bool has_value(struct span field, const struct respelling *respelling)
{
    return field_text(field).size &&
           !(respelling->null_marker && span_is(field, respelling->null_marker));
}

static struct record respell(struct buf *out, const struct scan *scan, const struct syntax *syntax,
                             const struct respelling *respelling)
{
    size_t columns = syntax->columns;
    struct fields fields = fields_new(columns);
    struct record record = {0};
    size_t named = columns - respelling->unnamed_columns;
    /* In a table of one column, a line that was skipped would come back as a NULL. */
    bool keeps_blanks = named > 1 || syntax->skip_empty_rows;
    const char *done = scan->text;
    for (size_t i = 0; i < scan->count; i++) {
        struct span row = scan_row(scan, i);
        fields_split(&fields, row);
        for (size_t column = named; column < columns; column++)
            if (has_value(fields_get(&fields, column), respelling))
                record = (struct record){.fault = RECORD_VALUE_WITHOUT_NAME, .fields = column};
        buf_add_repeated(out, '\n',
                         keeps_blanks ? span_count(span_between(done, row.data), '\n') : 0);
        if (record.fault)
            break;
        for (size_t column = 0; column < named; column++) {
            size_t place = respelling->order ? respelling->order[column] : column;
            add_respelled(out, fields_get(&fields, place), respelling);
            buf_add_byte(out, column + 1 < named ? ',' : '\n');
        }
        done = (const char *)rawmemchr(row.data + row.size, '\n') + 1;
    }
    if (keeps_blanks && !record.fault)
        buf_add_repeated(out, '\n',
                         span_count(span_between(done, scan->text + scan->vouched_bytes), '\n'));
    fields_free(&fields);
    return record;
}

/* The usual respelling, done quickly: every row loses its last comma. False if some row has more
 * than that to lose. */
static bool drop_last_commas(struct buf *out, const struct scan *scan)
{
    const char *done = scan->text;
    char *to = buf_room(out, scan->vouched_bytes);
    for (const struct row *row = scan->rows, *end = row + scan->count; row < end; row++) {
        const char *comma = scan->text + row->start + row->size - 1;
        if (*comma != ',')
            return false;
        copy_padded(to, done, (size_t)(comma - done));
        to += comma - done;
        done = comma + 1;
    }
    buf_end_at(out, to);
    buf_add_span(out, span_between(done, scan->text + scan->vouched_bytes));
    return true;
}

struct record respelling_apply(const struct respelling *respelling, const struct scan *scan,
                               const struct syntax *syntax, struct buf *out)
{
    bool is_usual = respelling->unnamed_columns == 1 && syntax->columns > 2 &&
                    !respelling->null_marker && !respelling->empty_is_null && !respelling->order;
    out->size = 0;
    if (is_usual && drop_last_commas(out, scan))
        return (struct record){0};
    return respell(out, scan, syntax, respelling);
}
