#include "sync/estimate.h"

#include "load/expressions.h"
#include "show/listed.h"
#include "sync/capture.h"

struct estimating {
    struct sync *sync;
    struct fields fields; /* of a row of the ledger */
    /* Per column of the table: the load's column, and the field with its old value. */
    const struct load_column **columns;
    size_t *old_fields;
    const char *given;
    struct listed changed;
    struct buf after, before, unquoted, fitted;
};

bool estimate_is_needed(const struct sync *sync, const struct steps *steps)
{
    return !steps->is_run && (sync->settings.only_compares || sync->reject_output || sync->capture);
}

static void find_columns(struct estimating *it)
{
    const struct sync *sync = it->sync;
    const struct table *table = sync->settings.catalog;
    size_t count = table->columns.names.count, first_old = it->fields.count - sync->fetched.count;
    if (scope_columns(&sync->settings.scope).count)
        fail(
            "a delta of a history or of soft deletes needs the table, and the right to make "
            "temporary tables\n"
            "grant that, or leave out --delta");
    it->columns = NEW_ARRAY(const struct load_column *, count);
    it->old_fields = NEW_ARRAY(size_t, count);
    bool *is_given = NEW_ARRAY(bool, count);
    for (size_t i = 0; i < sync->load->column_count; i++) {
        size_t column = columns_find(&table->columns, sync->load->columns[i].name);
        it->columns[column] = &sync->load->columns[i];
        is_given[column] = true;
    }
    for (size_t i = 0; i < sync->fetched.count; i++)
        it->old_fields[columns_find(&table->columns, sync->fetched.items[i].name)] = first_old + i;
    it->given = saved_list(table, is_given);
    free(is_given);
}

static void add_new_value(struct estimating *it, const struct load_column *column)
{
    const struct load *load = it->sync->load;
    struct span field = fields_get(&it->fields, column->field),
                value = field_value(field, &it->unquoted);
    bool is_respelled =
        field.size && column->type.kind != TYPE_UNKNOWN && column->type.kind != TYPE_BINARY &&
        !fit_value(&value, &column->type, load->dialect, &load->settings->fit, &it->fitted);
    if (is_respelled)
        field_add(&it->after, value);
    else
        buf_add_padded(&it->after, field);
}

static void save(struct estimating *it, enum op op)
{
    const struct sync *sync = it->sync;
    struct saved *saved = &sync->capture->saved;
    listed_read(&it->changed, field_value(fields_get(&it->fields, 2 + sync->settings.value_count),
                                          &saved->scratch));
    it->after.size = it->before.size = 0;
    for (size_t i = 0; i < saved->after.count; i++) {
        const struct load_column *column = it->columns[i];
        struct span old =
            it->old_fields[i] ? fields_get(&it->fields, it->old_fields[i]) : span_of("");
        buf_add(&it->after, ",", i > 0);
        buf_add(&it->before, ",", i > 0);
        buf_add_span(&it->before, old);
        if (column &&
            (op == OP_INSERT || (is_updated(sync->load, column) &&
                                 (column->is_ignored || listed_has(&it->changed, column->name)))))
            add_new_value(it, column);
        else
            buf_add_span(&it->after, old);
    }
    if (op == OP_INSERT)
        saved_insert(saved, buf_span(&it->after), it->given);
    else if (op == OP_UPDATE)
        saved_update(saved, buf_span(&it->after), buf_span(&it->before));
    else
        saved_delete(saved, buf_span(&it->before));
}

void estimate(struct sync *sync)
{
    struct load *load = sync->load;
    if (rejects_tally(sync->settings.rejects).first_bad_key && load->staged[OP_DELETE]) {
        load->withholds_deletes = true;
        load->left_out[OP_DELETE] += load->staged[OP_DELETE];
        load->staged[OP_DELETE] = 0;
    }
    memcpy(sync->changed + OP_INSERT, load->staged + OP_INSERT, OP_DELETE * sizeof *sync->changed);
    if (!sync->reject_output && !sync->capture)
        return;
    struct reader *rows = ledger_replay(&sync->ledger);
    struct estimating it = {sync, fields_new(rows->columns.names.count)};
    struct block block = {0};
    if (sync->capture)
        find_columns(&it);
    memset(sync->changed, 0, sizeof sync->changed);
    while (reader_next(rows, &block))
        for (size_t row = 0; row < block_rows(&block); row++) {
            fields_split(&it.fields, block_row(&block, row));
            enum op op = op_named(fields_get(&it.fields, 0));
            if (!load->staged[op] ||
                rejects_have(sync->settings.rejects,
                             strtoull(fields_get(&it.fields, 1).data, NULL, 10)))
                continue;
            sync->changed[op]++;
            if (sync->capture)
                save(&it, op);
        }
    block_free(&block);
    fields_free(&it.fields);
}
