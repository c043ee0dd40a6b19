#include "csv/first_rows.h"

#include "base/diag.h"
#include "csv/boundary.h"
#include "csv/field.h"
#include "csv/tail.h"

/* So many rows must agree before they are taken to have another shape than the header. */
enum { SHAPE_ROWS = 100 };

/* Copies the whole rows in the first `bytes`, and returns whether those are all of them. */
static bool peek_rows(const struct file_part *part, size_t bytes, struct buf *text)
{
    struct span seen = stream_peek(part->file->bytes, bytes);
    bool is_all = seen.size < bytes;
    text->size = 0;
    buf_room(text, 1);
    buf_add(text, seen.data, MIN(seen.size, bytes));
    text->size -= is_all && span_ends_with(seen, span_of("\x1a"));
    if (is_all && text->size && text->data[text->size - 1] != part->syntax.terminator)
        buf_add_byte(text, part->syntax.terminator);
    text->size = boundary_find(buf_span(text), &part->syntax, tail_records(part));
    return is_all;
}

/* The bytes that hold the first lines, or one more than there are. Waits for no others. */
static size_t measure_lines(const struct file_part *part, size_t from, size_t lines)
{
    size_t at = from;
    while (lines && at < SAMPLE_BYTES) {
        struct span seen = stream_peek(part->file->bytes, at + 1);
        if (seen.size <= at)
            return at + 1;
        const char *end = memchr(seen.data + at, part->syntax.terminator, seen.size - at);
        at = end ? (size_t)(end + 1 - seen.data) : seen.size;
        lines -= !!end;
    }
    return MIN(at, SAMPLE_BYTES);
}

void first_rows_sample(const struct file_part *part, const struct respelling *respelling,
                       struct buf *text, struct canonical *sample)
{
    sample->lists_misshapen = true;
    for (size_t lines = SAMPLE_ROWS, bytes = 0;; lines *= 2) {
        bytes = measure_lines(part, bytes, lines + tail_records(part));
        bool is_all = peek_rows(part, bytes, text);
        if (canonical_read(sample, buf_span(text), &part->syntax, respelling).fault || is_all ||
            sample->scan.count >= SAMPLE_ROWS || bytes == SAMPLE_BYTES)
            break;
    }
    sample->scan.count = MIN(sample->scan.count, SAMPLE_ROWS);
}

size_t first_rows_used_columns(const struct file_part *part)
{
    struct buf text = {0};
    struct canonical sample = {0};
    struct fields fields = fields_new(part->syntax.columns);
    const char *marker = part->layout->null_marker;
    size_t used = 0;
    first_rows_sample(part, &(struct respelling){.null_marker = marker}, &text, &sample);
    for (size_t row = 0; row < sample.scan.count; row++) {
        fields_split(&fields, scan_row(&sample.scan, row));
        for (size_t column = used; column < fields.count; column++)
            if (field_text(fields_get(&fields, column)).size)
                used = column + 1;
    }
    fields_free(&fields);
    canonical_free(&sample);
    buf_free(&text);
    return used;
}

struct shape {
    size_t rows, fields; /* `fields` is 0 unless all the rows agree */
    bool ends_in_value;  /* some row does */
    size_t first_line;
};

static struct shape find_shape(const struct file_part *part, size_t most_rows)
{
    struct buf text = {0}, row = {0};
    struct recast recast = {0};
    struct shape shape = {0};
    size_t bytes = 0;
    for (size_t lines = most_rows; !shape.rows && bytes < SAMPLE_BYTES; lines *= 2) {
        bytes = measure_lines(part, bytes, lines + tail_records(part));
        bool is_all = peek_rows(part, bytes, &text);
        struct span all = buf_span(&text);
        const struct syntax *syntax = recast_records(&recast, &all, &part->syntax);
        for (struct span rest = all; rest.size && shape.rows < most_rows; row.size = 0) {
            struct record record = irregular_read(rest, syntax, &row);
            size_t fields = record.fault ? 0 : record.fields;
            if (record.fault || !(record.is_blank ||
                                  skipping_is_header(part->respelling.skipping, buf_span(&row)))) {
                if (!shape.rows++)
                    shape = (struct shape){1, fields, false,
                                           span_count(span_between(all.data, rest.data), '\n')};
                if (shape.fields != fields)
                    shape.fields = 0;
                shape.ends_in_value |= !span_ends_with(buf_span(&row), span_of(","));
            }
            rest = span_from(rest, record.fault ? rest.size : record.size);
        }
        if (is_all)
            break;
    }
    recast_free(&recast);
    buf_free(&text);
    buf_free(&row);
    return shape;
}

static void settle_shape(struct file_part *part)
{
    size_t columns = part->syntax.columns, named = columns - part->respelling.unnamed_columns;
    if (part->syntax.widths || find_shape(part, 1).fields == columns)
        return;
    struct shape shape = find_shape(part, SHAPE_ROWS);
    if (shape.fields < named || shape.fields > columns + 1 || shape.fields == columns)
        return;
    if (shape.fields > columns && shape.ends_in_value && part->layout->columns.count)
        return;
    if (shape.fields > columns && shape.ends_in_value)
        fail_at(part->name, part->top_lines + shape.first_line + 1,
                "the row has %zu fields, but the header has %zu\n"
                "if the header leaves out a column, as R does for row names, give --skip 1 and "
                "name them all with --columns; if it is a title, give --skip; else quote any value "
                "that holds the delimiter, or give the right --delimiter",
                shape.fields, columns);
    part->syntax.columns = shape.fields;
    part->respelling.unnamed_columns = shape.fields - named;
}

/* The size of the first line, if it is only dashes, with what stands between columns; else 0. */
static size_t measure_underline(const struct file_part *part)
{
    if (!stream_starts_with(part->file->bytes, span_of("-")))
        return 0;
    size_t size = measure_lines(part, 0, 1);
    struct span seen = stream_peek(part->file->bytes, size);
    for (size_t i = 0; i + 1 < size && size <= seen.size; i++)
        if (seen.data[i] != part->syntax.delimiter && !span_has(span_of("- \r"), seen.data[i]))
            return 0;
    return size <= seen.size ? size : 0;
}

void first_rows_measure(struct file_part *part)
{
    if (part->is_measured || part->is_exact)
        return;
    part->is_measured = true;
    size_t underline = measure_underline(part);
    if (underline && (part->has_count = tail_read_count(part, &part->stated_rows))) {
        stream_peek(part->file->bytes, underline);
        stream_skip(part->file->bytes, underline);
        part->top_lines++;
    }
    settle_shape(part);
}
