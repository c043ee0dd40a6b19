#include "load/stage_row.h"

#include "base/text.h"
#include "load/expressions.h"
#include "load/judge.h"
#include "sql/tagged.h"

static void refuse_row(const struct load *load, const struct staged_row *row, bool is_in_key,
                       const char *reason)
{
    if (!load->settings->rejects || row->place_of_delete)
        fail_at(load->settings->origin ? load->origin : row->block->reader->name, row->line, "%s",
                reason);
    rejects_add(load->settings->rejects, row->line, is_in_key ? REJECT_BAD_KEY : REJECT_BAD_VALUE,
                reason);
    load->staging->is_row_sound = false;
}

static const char *about_column(const struct load_column *column, const char *fault)
{
    struct buf reason = {0};
    buf_add_text(&reason, "column ");
    text_add_quoted(&reason, span_of(column->name));
    buf_add_text(&reason, fault);
    return buf_string(&reason);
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

static enum cell_kind take_tag(struct span *value)
{
    if (is_tagged(*value)) {
        bool is_binary = *value->data == TAG_BINARY;
        *value = span_from(*value, is_binary ? 1 + strlen("\\x") : 1);
        return is_binary ? CELL_BINARY : CELL_TEXT;
    }
    static const char infinities[][PADDING] = {"9e999", "-9e999"};
    if (span_ends_with(*value, span_of("Inf")) && reads_as_number(*value))
        *value = span_of(infinities[*value->data == '-']);
    return reads_as_number(*value) ? CELL_BARE : CELL_TEXT;
}

/* What came from the target is only compared, so it is not refused. */
static ALWAYS_INLINE struct cell make_cell(const struct load *load, const struct staged_row *row,
                                           const struct load_column *column, struct span field,
                                           bool is_written)
{
    struct staging *staging = load->staging;
    if (!field.size) {
        if (is_written && column->type.not_null)
            refuse_row(load, row, column->is_key,
                       about_column(column, " is empty, but the table does not allow NULL there"));
        return (struct cell){0};
    }
    struct span value = *field.data == '"' ? field_value(field, &staging->unquoted) : field;
    enum cell_kind kind = CELL_TEXT;
    if (column->type.traits & TYPE_TAGGED) {
        kind = take_tag(&value);
    } else if (column->type.kind != TYPE_UNKNOWN) {
        const struct fit_settings *settings = &load->settings->fit;
        struct span fitted = value;
        enum fit fit = fit_value(&fitted, &column->type, load->dialect, settings, &staging->fitted);
        if (fit && is_written && !column->is_trusted)
            refuse_row(load, row, column->is_key,
                       fit_explain(fit, field, &column->type, column->name, settings));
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
            refuse_row(load, row, each->is_key,
                       about_column(each,
                                    " has a zero byte, which no client passes on as text\n"
                                    "remove it, or write binary data in hex"));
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
        refuse_row(
            load, row, true,
            format("the key is NULL, so the row cannot be matched\ngive it a key, or remove it"));
    if (!load->key_count && !strchr(STAGED_INSERT STAGED_NOTHING, *row->role))
        refuse_row(load, row, true,
                   format("a row to update or delete needs a key\nname it with --key"));
}

static struct cell kept_cell(struct staging *staging, enum cell_kind kind)
{
    struct span kept = rowset_keep(&staging->batch, buf_span(&staging->fitted));
    staging->fitted.size = 0;
    return (struct cell){kept.data, (uint32_t)kept.size, kind};
}

static struct cell *add_role_and_line(struct staging *staging, const struct staged_row *row,
                                      struct cell *cell)
{
    staging->fitted.size = 0;
    buf_add_byte(&staging->fitted, *row->role);
    *cell++ = kept_cell(staging, CELL_TEXT);
    buf_add(&staging->fitted, "-", row->place_of_delete > 0);
    buf_add_number(&staging->fitted, row->place_of_delete ? row->place_of_delete : row->line);
    *cell++ = kept_cell(staging, CELL_NUMBER);
    return cell;
}

static void add_as_given(struct buf *out, struct cell cell)
{
    struct span value = cell_span(cell);
    char *to = buf_room(out, value.size + sizeof "\\x");
    if (cell.kind == CELL_BINARY)
        to = mempcpy(to, "\\x", 2);
    for (size_t i = 0; i < value.size; i++)
        to[i] = (char)(value.data[i] - (value.data[i] == GIVEN_SEPARATOR));
    to[value.size] = GIVEN_SEPARATOR;
    buf_end_at(out, to + value.size + 1);
}

/* `values` are the row's cells after its role and line, and `given` follow them. */
static void add_given_text(const struct load *load, const struct cell *values, struct cell *given)
{
    struct staging *staging = load->staging;
    size_t index = 0;
    staging->fitted.size = 0;
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         values += 1 + !!each->staged_old, each++) {
        if (!each->judged_as)
            continue;
        if (judge_given_index(load, each) > index)
            given[index++] = kept_cell(staging, CELL_TEXT);
        add_as_given(&staging->fitted, *values);
    }
    given[index] = kept_cell(staging, CELL_TEXT);
}

static bool may_be_number(struct cell cell)
{
    return cell.kind != CELL_NULL && cell.kind != CELL_BINARY && cell.size &&
           (unsigned char)*cell.data <= '9';
}

bool stage_row(struct load *load, const struct staged_row *row)
{
    struct staging *staging = load->staging;
    struct rowset *batch = &staging->batch;
    struct cell *cell = rowset_row(batch, batch->count);
    bool is_new = *row->role == *STAGED_INSERT || *row->role == *STAGED_UPSERT;
    bool is_update = *row->role == *STAGED_UPDATE, is_delete = *row->role == *STAGED_DELETE;
    staging->is_row_sound = true;
    check_row(load, row);
    if (!load->is_direct)
        cell = add_role_and_line(staging, row, cell);
    const struct cell *values = cell;
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        bool is_written = is_new || (is_update && !each->is_kept);
        if (each->staged) {
            *cell =
                make_cell(load, row, each, fields_get(&staging->fields, each->field), is_written);
            if (load->losses && (is_written || each->is_key) && may_be_number(*cell))
                judge_try_candidates(load, (size_t)(each - load->columns), cell_span(*cell),
                                     row->line);
            cell++;
        }
        if (each->staged_old && !load->is_direct)
            *cell++ = each->staged || is_delete
                          ? make_cell(load, row, each,
                                      fields_get(&staging->fields, each->old_field), false)
                          : (struct cell){0};
    }
    if (!staging->is_row_sound)
        return false;
    if (load->given_columns)
        add_given_text(load, values, cell);
    batch->lines[batch->count++] = row->line;
    return true;
}
