#include "sql/stage_row.h"

#include "sql/stage.h"

static noreturn void refuse_row(const struct load *load, const struct staged_row *row,
                                const char *reason)
{
    fail_at(load->settings->origin ? load->origin : row->block->reader->name, row->line, "%s",
            reason);
}

static void add_binary(struct buf *out, const struct dialect *dialect, struct span digits)
{
    const char *form = dialect->copies ? "\\\\x{0}" : dialect->binary, *gap = strstr(form, "{0}");
    buf_add_span(out, span_between(form, gap));
    buf_add_span(out, digits);
    buf_add_text(out, gap + strlen("{0}"));
}

static void add_spelled(const struct load *load, const struct load_column *column,
                        struct span value, enum type_kind kind)
{
    const struct dialect *dialect = load->dialect;
    struct buf *out = load->staging->out;
    if (kind == TYPE_BINARY) {
        add_binary(out, dialect, value);
    } else if (load->staging->copies) {
        quote_add_for_copy(out, value);
    } else if (kind == TYPE_BOOL && dialect->id == DIALECT_MYSQL) {
        buf_add_span(out, value); /* BIT would take the digit's character code */
    } else if (column->is_binary && span_starts_with(value, span_of("\\x")) &&
               rule_read_hex(value).data) {
        /* This is how binary data is exported, but it could be text. The column's type decides. */
        buf_printf(out, "CASE WHEN %s THEN ", column->is_binary);
        add_binary(out, dialect, rule_read_hex(value));
        buf_add_text(out, " ELSE ");
        quote_add_literal(out, dialect, value);
        buf_add_text(out, " END");
    } else {
        quote_add_literal(out, dialect, value);
    }
}

/* What came from the target is only compared, so it is not refused. */
static void add_value(const struct load *load, const struct staged_row *row,
                      const struct load_column *column, struct span field, bool is_written)
{
    struct staging *staging = load->staging;
    if (!field.size) {
        if (is_written && column->type.not_null)
            refuse_row(load, row,
                       format("column %s is empty, but the table does not allow NULL there",
                              quoted(column->name)));
        buf_add_text(load->staging->out, load->staging->copies ? "\\N" : "NULL");
        return;
    }
    struct span value = field_value(field, &staging->unquoted), fitted = value;
    const struct fit_settings *settings = &load->settings->fit;
    /* The call alone is a large part of the time that an untyped value takes. */
    enum fit fit =
        column->type.kind == TYPE_UNKNOWN
            ? FIT_OK
            : fit_value(&fitted, &column->type, load->dialect, settings, &staging->fitted);
    if (fit && is_written)
        refuse_row(load, row, fit_explain(fit, field, &column->type, column->name, settings));
    add_spelled(load, column, fit ? value : fitted, fit ? TYPE_TEXT : column->type.kind);
}

static void check_row(struct load *load, const struct staged_row *row)
{
    const struct fields *fields = &load->staging->fields;
    bool has_key = !load->key_count, has_nul = span_has(block_row(row->block, row->index), '\0');
    for (size_t i = 0; i < load->column_count; i++) {
        struct load_column *column = &load->columns[i];
        struct span field = fields_get(fields, column->field);
        column->has_null |= !field.size;
        has_key |= column->is_key && field.size;
        if (has_nul &&
            (span_has(field, '\0') ||
             (column->staged_old && span_has(fields_get(fields, column->old_field), '\0'))))
            refuse_row(load, row,
                       format("column %s has a zero byte, which no client passes on as text\n"
                              "remove it, or write binary data in hex",
                              quoted(column->name)));
    }
    if (!has_key)
        refuse_row(load, row,
                   "the key is NULL, so the row cannot be matched\ngive it a key, or remove it");
    if (!load->key_count && row->op != OP_INSERT)
        refuse_row(load, row,
                   format("a row to %s needs a key\nname it with --key", op_name(row->op)));
}

static void add_op_and_line(const struct load *load, const struct staged_row *row)
{
    static const char *const letters[] = {[OP_INSERT] = STAGED_INSERT,
                                          [OP_UPDATE] = STAGED_UPDATE,
                                          [OP_DELETE] = STAGED_DELETE,
                                          [OP_UPSERT] = STAGED_UPSERT};
    bool copies = load->staging->copies;
    struct buf *out = load->staging->out;
    buf_add(out, "'", !copies);
    buf_add_text(out, letters[row->op]);
    buf_add_text(out, copies ? "\t" : "',");
    buf_add_number(out, row->line);
    buf_add_byte(out, copies ? '\t' : ',');
}

void stage_row(struct load *load, const struct staged_row *row)
{
    struct staging *staging = load->staging;
    struct buf *out = staging->out;
    bool copies = staging->copies;
    char separator = copies ? '\t' : ',';
    check_row(load, row);
    if (!load->is_direct)
        add_op_and_line(load, row);
    for (size_t i = 0; i < load->column_count; i++) {
        const struct load_column *column = &load->columns[i];
        bool is_written = row->op != OP_DELETE && !(row->op == OP_UPDATE && column->is_kept);
        add_value(load, row, column, fields_get(&staging->fields, column->field), is_written);
        buf_add_byte(out, separator);
        if (!column->staged_old || load->is_direct)
            continue;
        /* An insert has no old value, and a domain might not take NULL. */
        size_t old = row->op == OP_INSERT ? column->field : column->old_field;
        add_value(load, row, column, fields_get(&staging->fields, old), false);
        buf_add_byte(out, separator);
    }
    out->data[out->size - 1] = copies ? '\n' : ')';
}
