#include "sync/tables.h"

#include "db/export.h"
#include "sql/tagged.h"

bool tables_are_wanted(const struct sync *sync)
{
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        if (sync->tables[op])
            return true;
    return false;
}

static void read_lines(struct connection *connection, const char *from, struct bitset *lines)
{
    if (!from)
        return;
    struct export export = {"the stage", format("(SELECT ABS(s.dl_line) AS line FROM %s) x", from)};
    APPEND(&export, (struct export_column){"line", connection->dialect->type_declared("bigint")});
    struct reader *reader = export_open(connection, &export);
    struct block block = {0};
    while (reader_next(reader, &block))
        for (size_t row = 0; row < block_rows(&block); row++)
            bitset_add(lines, strtoull(block_row(&block, row).data, NULL, 10));
    block_free(&block);
    reader_close(reader);
}

struct verdict tables_ask(const struct sync *sync)
{
    struct verdict verdict = {sync->load->steps->is_run && !sync->load->is_direct &&
                              tables_are_wanted(sync)};
    if (!verdict.is_known)
        return verdict;
    struct connection *connection = sync->target->connection;
    struct load_fates fates = load_fates(sync->load);
    read_lines(connection, fates.updated, &verdict.updated);
    read_lines(connection, fates.versioned, &verdict.updated);
    read_lines(connection, fates.respelled, &verdict.respelled);
    read_lines(connection, fates.cancelled, &verdict.cancelled);
    return verdict;
}

/* OP_COUNT for a rejected row, or a delete that was cancelled. Updates that are left out were not
 * put to the database.
 */
static enum op true_op(const struct sync *sync, const struct verdict *verdict, enum op op,
                       uint64_t place)
{
    if (op == OP_DELETE)
        return bitset_has(&verdict->cancelled, place) || sync->load->withholds_deletes ? OP_COUNT
                                                                                       : op;
    if (rejects_have(sync->settings.rejects, place))
        return OP_COUNT;
    if (op == OP_INSERT &&
        (bitset_has(&verdict->respelled, place) || bitset_has(&verdict->updated, place)))
        op = OP_UPDATE;
    if (op != OP_UPDATE || !verdict->is_known || sync->settings.no_update)
        return op;
    return bitset_has(&verdict->updated, place) ? OP_UPDATE : OP_UNCHANGED;
}

static void write_row(struct output *out, const struct load *load, const struct fields *fields,
                      struct buf *scratch)
{
    for (size_t i = 0; i < load->column_count; i++) {
        struct span field = fields_get(fields, load->columns[i].field);
        if (load->columns[i].type.traits & TYPE_TAGGED && is_tagged(field_text(field)))
            field_add(&out->pending, span_from(field_value(field, scratch), 1));
        else
            buf_add_padded(&out->pending, field);
        buf_add_byte(&out->pending, i + 1 < load->column_count ? ',' : '\n');
    }
    output_drain(out);
}

void tables_write(struct sync *sync, const struct verdict *verdict)
{
    if (!tables_are_wanted(sync))
        return;
    struct reader *rows = ledger_replay(&sync->ledger);
    struct fields fields = fields_new(rows->columns.names.count);
    struct block block = {0};
    struct buf scratch = {0};
    for (uint64_t deletes = 0; reader_next(rows, &block);)
        for (size_t row = 0; row < block_rows(&block); row++) {
            fields_split(&fields, block_row(&block, row));
            enum op op = op_named(fields_get(&fields, 0));
            op = true_op(sync, verdict, op,
                         op == OP_DELETE ? ++deletes
                                         : strtoull(fields_get(&fields, 1).data, NULL, 10));
            if (op != OP_COUNT && sync->tables[op])
                write_row(sync->tables[op], sync->load, &fields, &scratch);
        }
    buf_free(&scratch);
    block_free(&block);
    fields_free(&fields);
}
