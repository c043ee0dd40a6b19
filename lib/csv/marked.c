#include "csv/marked.h"

#include "csv/columns.h"
#include "csv/partial.h"
#include "csv/table_header.h"

struct strings marked_names(struct strings names, size_t position)
{
    struct strings marked = strings_copy((struct strings){names.items, position});
    APPEND(&marked, PARTIAL_MARK);
    strings_add_all(&marked, (struct strings){names.items + position, names.count - position});
    return marked;
}

static void decide(struct marked *table, bool is_marked)
{
    if (!table->is_undecided)
        return;
    table->is_undecided = false;
    table->is_marked = is_marked;
    struct strings names = is_marked ? marked_names(table->names, table->position) : table->names;
    table_header_write(table->out, &names);
    struct buf rows = {0};
    for (size_t i = 0; i < table->waiting.count; i++) {
        spill_read(&table->spill, table->waiting.items[i], &rows);
        marked_write(table, buf_span(&rows));
    }
    buf_free(&rows);
    spill_free(&table->spill);
}

struct marked marked_table(struct output *out, struct strings names, size_t position,
                           bool may_lack_rows, const char *temp_dir)
{
    struct marked table = {out,
                           names,
                           position,
                           .is_undecided = out,
                           .spill = spill_new(temp_dir),
                           .fields = fields_new(names.count)};
    for (size_t i = 0; i < names.count; i++)
        may_lack_rows &= !is_partial_mark(names.items[i]);
    if (!may_lack_rows)
        decide(&table, false);
    return table;
}

static void add_with_mark(struct marked *table, struct span row, struct buf *out)
{
    struct span before = row;
    if (table->position < table->names.count) {
        fields_split(&table->fields, row);
        before = fields_range(&table->fields, 0, table->position - 1);
    }
    buf_add_padded(out, before);
    buf_add_byte(out, ',');
    buf_add_span(out, span_from(row, before.size));
    buf_add_byte(out, '\n');
}

void marked_write(struct marked *table, struct span rows)
{
    if (!table->out || !rows.size)
        return;
    if (table->is_undecided) {
        APPEND(&table->waiting, spill_write(&table->spill, rows));
    } else if (!table->is_marked) {
        output_write(table->out, rows);
    } else {
        struct syntax syntax = syntax_canonical(table->names.count, false);
        scanner->rows(&table->scan, rows, &syntax);
        for (size_t i = 0; i < table->scan.count; i++)
            add_with_mark(table, scan_row(&table->scan, i), &table->out->pending);
        output_drain(table->out);
    }
}

void marked_note_set_aside(struct marked *table)
{
    decide(table, true);
}

void marked_finish(struct marked *table)
{
    decide(table, false);
    scan_free(&table->scan);
    fields_free(&table->fields);
}
