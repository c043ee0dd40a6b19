#include "load/stage_row.h"

#include "load/expressions.h"

static noreturn void refuse_row(const struct load *load, const struct staged_row *row,
                                const char *reason)
{
    fail_at(load->settings->origin ? load->origin : row->block->reader->name, row->line, "%s",
            reason);
}

static enum cell_kind cell_kind_of(enum type_kind kind)
{
    static const enum cell_kind special[] = {[TYPE_INTEGER] = CELL_NUMBER,
                                             [TYPE_DECIMAL] = CELL_NUMBER,
                                             [TYPE_FLOAT] = CELL_NUMBER,
                                             [TYPE_BOOL] = CELL_BOOL,
                                             [TYPE_BINARY] = CELL_BINARY};
    return special[kind] ? special[kind] : CELL_TEXT;
}

/* What came from the target is only compared, so it is not refused. */
static ALWAYS_INLINE struct cell make_cell(const struct load *load, const struct staged_row *row,
                                           const struct load_column *column, struct span field,
                                           bool is_written)
{
    struct staging *staging = load->staging;
    if (!field.size) {
        if (is_written && column->type.not_null)
            refuse_row(load, row,
                       format("column %s is empty, but the table does not allow NULL there",
                              quoted(column->name)));
        return (struct cell){0};
    }
    struct span value = *field.data == '"' ? field_value(field, &staging->unquoted) : field;
    enum cell_kind kind = CELL_TEXT;
    if (column->type.kind != TYPE_UNKNOWN) {
        const struct fit_settings *settings = &load->settings->fit;
        struct span fitted = value;
        enum fit fit = fit_value(&fitted, &column->type, load->dialect, settings, &staging->fitted);
        if (fit && is_written)
            refuse_row(load, row, fit_explain(fit, field, &column->type, column->name, settings));
        value = fit ? value : fitted;
        kind = fit ? CELL_TEXT : cell_kind_of(column->type.kind);
    }
    if ((uintptr_t)value.data - (uintptr_t)field.data > field.size)
        value = rowset_keep(&staging->batch, value);
    return (struct cell){value.data, (uint32_t)value.size, kind};
}

static void refuse_zero_bytes(const struct load *load, const struct staged_row *row)
{
    const struct fields *fields = &load->staging->fields;
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++)
        if ((each->staged && span_has(fields_get(fields, each->field), '\0')) ||
            (each->staged_old && span_has(fields_get(fields, each->old_field), '\0')))
            refuse_row(load, row,
                       format("column %s has a zero byte, which no client passes on as text\n"
                              "remove it, or write binary data in hex",
                              quoted(each->name)));
}

static void check_row(struct load *load, const struct staged_row *row)
{
    const struct fields *fields = &load->staging->fields;
    bool has_key = !load->key_count;
    for (size_t i = 0; i < load->column_count; i++) {
        struct load_column *column = &load->columns[i];
        struct span field = fields_get(fields, column->field);
        column->has_null |= !field.size;
        has_key |= column->is_key && field.size;
    }
    if (span_has(block_row(row->block, row->index), '\0'))
        refuse_zero_bytes(load, row);
    if (!has_key)
        refuse_row(load, row,
                   "the key is NULL, so the row cannot be matched\ngive it a key, or remove it");
    if (!load->key_count && row->op != OP_INSERT && row->op != OP_UNCHANGED)
        refuse_row(load, row,
                   format("a row to %s needs a key\nname it with --key", op_name(row->op)));
}

static struct cell *add_op_and_line(struct staging *staging, const struct staged_row *row,
                                    struct cell *cell)
{
    static const char letters[][PADDING] = {[OP_UNCHANGED] = STAGED_NOTHING,
                                            [OP_INSERT] = STAGED_INSERT,
                                            [OP_UPDATE] = STAGED_UPDATE,
                                            [OP_DELETE] = STAGED_DELETE,
                                            [OP_UPSERT] = STAGED_UPSERT};
    staging->fitted.size = 0;
    buf_add_number(&staging->fitted, row->line);
    struct span line = rowset_keep(&staging->batch, buf_span(&staging->fitted));
    *cell++ = (struct cell){letters[row->op], 1, CELL_TEXT};
    *cell++ = (struct cell){line.data, (uint32_t)line.size, CELL_NUMBER};
    return cell;
}

void stage_row(struct load *load, const struct staged_row *row)
{
    struct staging *staging = load->staging;
    struct rowset *batch = &staging->batch;
    struct cell *cell = rowset_row(batch, batch->count);
    check_row(load, row);
    if (!load->is_direct)
        cell = add_op_and_line(staging, row, cell);
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        bool is_written =
            row->op == OP_UPDATE ? !each->is_kept : row->op == OP_INSERT || row->op == OP_UPSERT;
        if (each->staged)
            *cell++ =
                make_cell(load, row, each, fields_get(&staging->fields, each->field), is_written);
        if (each->staged_old && !load->is_direct)
            *cell++ =
                make_cell(load, row, each, fields_get(&staging->fields, each->old_field), false);
    }
    batch->lines[batch->count++] = row->line;
}
