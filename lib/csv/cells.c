#include "csv/cells.h"

#include "csv/field.h"
#include "csv/table_header.h"

struct strings cells_read(struct reader *reader, struct buf *lines)
{
    struct strings cells = {0};
    struct fields fields = fields_new(reader->columns.names.count);
    struct block block = {0};
    struct buf scratch = {0};
    while (reader_next(reader, &block))
        for (size_t row = 0; row < block_rows(&block); row++) {
            if (lines)
                buf_add(lines, &(uint64_t){block_line(&block, row)}, sizeof(uint64_t));
            fields_split(&fields, block_row(&block, row));
            for (size_t i = 0; i < fields.count; i++) {
                struct span field = fields_get(&fields, i);
                APPEND(&cells, field.size ? alloc_string(field_value(field, &scratch)) : NULL);
            }
        }
    buf_free(&scratch);
    block_free(&block);
    fields_free(&fields);
    reader_close(reader);
    return cells;
}

void cells_copy(struct reader *reader, struct output *out)
{
    struct block block = {0};
    table_header_write(out, &reader->columns.names);
    while (reader_next(reader, &block)) {
        for (size_t row = 0; row < block_rows(&block); row++) {
            buf_add_padded(&out->pending, block_row(&block, row));
            buf_add_byte(&out->pending, '\n');
        }
        output_flush(out);
    }
    block_free(&block);
}
