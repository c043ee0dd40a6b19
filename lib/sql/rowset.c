#include "sql/rowset.h"

#include "key/rule.h"
#include "sql/quote.h"

void rowset_reset(struct rowset *batch, size_t rows)
{
    if (rows > batch->capacity) {
        batch->capacity = rows + rows / 8;
        batch->cells =
            alloc_resize(batch->cells, batch->capacity * batch->width, sizeof *batch->cells);
        batch->lines = alloc_resize(batch->lines, batch->capacity, sizeof *batch->lines);
    }
    while (batch->outgrown.count)
        free((char *)batch->outgrown.items[--batch->outgrown.count]);
    batch->count = batch->kept.size = 0;
}

struct span rowset_keep(struct rowset *batch, struct span value)
{
    struct buf *kept = &batch->kept;
    if (value.size >= kept->capacity - kept->size) {
        size_t room = MAX(2 * kept->capacity, value.size + 4 * KIB);
        APPEND(&batch->outgrown, kept->data);
        *kept = (struct buf){0};
        buf_grow(kept, room);
    }
    buf_add_span(kept, value);
    return span_from(buf_span(kept), kept->size - value.size);
}

void rowset_free(struct rowset *batch)
{
    rowset_reset(batch, 0);
    free(batch->cells);
    free(batch->lines);
    free(batch->outgrown.items);
    buf_free(&batch->kept);
    *batch = (struct rowset){batch->width};
}

struct span cell_as_exported_binary(struct cell cell)
{
    return span_starts_with(cell_span(cell), span_of("\\x")) ? rule_read_hex(cell_span(cell))
                                                             : (struct span){0};
}

static bool has_backslash_or_control(struct span padded)
{
    for (size_t at = 0; at < padded.size; at += sizeof(sixteen)) {
        sixteen bytes;
        memcpy(&bytes, padded.data + at, sizeof bytes);
        sixteen found = (sixteen)((bytes <= '\r') | (bytes == '\\'));
        static const char none[sizeof found];
        size_t first = mismatch_padded((const char *)&found, none, sizeof found);
        if (first < sizeof found)
            return at + first < padded.size;
    }
    return false;
}

void rowset_add_as_text(struct buf *out, const struct rowset *batch)
{
    static const escapes table = {['\t'] = "\\t", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r"};
    for (size_t row = 0; row < batch->count; row++) {
        const struct cell *cell = rowset_row(batch, row);
        for (const struct cell *end = cell + batch->width; cell < end; cell++) {
            if (cell->kind == CELL_NULL)
                buf_add_text(out, "\\N");
            else if (cell->kind == CELL_BINARY)
                quote_add_escaped(out, "\\\\x", cell_span(*cell), table, "");
            else if (cell->kind == CELL_TEXT && has_backslash_or_control(cell_span(*cell)))
                quote_add_escaped(out, "", cell_span(*cell), table, "");
            else
                buf_add_padded(out, cell_span(*cell));
            buf_add_byte(out, '\t');
        }
        out->data[out->size - 1] = '\n';
    }
}

static void add_binary(struct buf *out, const struct spelling *spelling, struct span digits)
{
    if (spelling->add_binary)
        spelling->add_binary(out, digits);
    else
        quote_add_escaped(out, "x'", digits, quote_doubled, "'");
}

static void add_value(struct buf *out, const struct spelling *spelling, struct cell cell,
                      const char *is_binary, const char *is_bit)
{
    if (cell.kind == CELL_NULL) {
        buf_add_text(out, "NULL");
    } else if (cell.kind == CELL_BINARY) {
        add_binary(out, spelling, cell_span(cell));
    } else if (cell.kind == CELL_BARE || (cell.kind == CELL_BOOL && spelling->has_bare_booleans)) {
        buf_add_span(out, cell_span(cell));
    } else if (is_bit && cell.size == 1 && (*cell.data == '0' || *cell.data == '1')) {
        buf_printf(out, "CASE WHEN %s THEN x'0%c' ELSE '%c' END", is_bit, *cell.data, *cell.data);
    } else if (is_binary && *cell.data == '\\' && cell_as_exported_binary(cell).data) {
        /* This is how binary data is exported, but it could be text. The column's type decides. */
        buf_printf(out, "CASE WHEN %s THEN ", is_binary);
        add_binary(out, spelling, cell_as_exported_binary(cell));
        buf_add_text(out, " ELSE ");
        spelling->add_literal(out, cell_span(cell));
        buf_add_text(out, " END");
    } else {
        spelling->add_literal(out, cell_span(cell));
    }
}

size_t rowset_add_as_insert(struct buf *out, const struct dialect *dialect,
                            const struct destination *to, const struct rowset *batch,
                            size_t most_bytes)
{
    size_t row = 0, start = out->size;
    buf_printf(out, "%s VALUES", to->insert);
    do {
        buf_add_text(out, row ? ",\n(" : "\n(");
        for (size_t i = 0; i < to->width; i++) {
            add_value(out, dialect->spelling, rowset_row(batch, row)[i], to->is_binary[i],
                      to->is_bit[i]);
            buf_add_byte(out, ',');
        }
        out->data[out->size - 1] = ')';
    } while (++row < batch->count && out->size - start < most_bytes);
    return row;
}
