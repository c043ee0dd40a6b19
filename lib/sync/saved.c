#include "sync/saved.h"

#include "join/joined.h"
#include "key/rule.h"
#include "sql/tagged.h"

struct strings saved_header(const struct strings *columns)
{
    struct strings names = {0};
    APPEND(&names, DELTA_OP);
    strings_add_all(&names, *columns);
    APPEND(&names, DELTA_CHANGED);
    for (size_t i = 0; i < columns->count; i++)
        APPEND(&names, format(TARGET_PREFIX "%s", columns->items[i]));
    return names;
}

struct saved saved_new(struct output *out, const struct table *table, bool is_tagged)
{
    const struct columns *columns = &table->columns;
    if (columns_has(columns, DELTA_OP) || columns_has(columns, DELTA_CHANGED) ||
        columns_has(columns, SAVED_CASCADED))
        fail("%s has a column named " DELTA_OP ", " DELTA_CHANGED " or " SAVED_CASCADED
             ", which would make a delta ambiguous",
             columns->owner);
    struct strings header = saved_header(&columns->names);
    columns_add_header(&out->pending, &header);
    return (struct saved){out, table, is_tagged, .after = fields_new(columns->names.count),
                          .before = fields_new(columns->names.count)};
}

static bool looks_binary(struct span value)
{
    return span_starts_with(value, span_of("\\x")) && rule_read_hex(value).data;
}

/* Where a column can hold any kind of value, text that reads as another kind is in quotes. */
static void add_untagged(struct buf *out, struct span field, struct buf *scratch)
{
    struct span value = field_value(field, scratch);
    if (is_tagged(value) && *value.data == TAG_BINARY)
        buf_add_span(out, span_from(value, 1));
    else if (is_tagged(value) || looks_binary(value))
        field_add_quoted(out, span_from(value, is_tagged(value)));
    else
        buf_add_padded(out, field);
}

void saved_add_tagged(struct buf *out, struct span field, const struct type *type,
                      struct buf *scratch)
{
    struct span value = field_value(field, scratch);
    bool is_quoted = field.size && *field.data == '"';
    bool is_binary = !is_quoted && looks_binary(value);
    if (!is_binary && !is_tagged(value) &&
        !((is_quoted || type->kind == TYPE_TEXT) && reads_as_number(value))) {
        buf_add_padded(out, field);
        return;
    }
    buf_add_byte(out, '"');
    buf_add_byte(out, is_binary ? TAG_BINARY : TAG_TEXT);
    buf_add_span(out, field_text(field));
    buf_add_byte(out, '"');
}

static void add_row(struct saved *saved, struct span row)
{
    struct buf *out = &saved->out->pending;
    if (!row.data) {
        buf_add_repeated(out, ',', saved->after.count);
    } else if (!saved->is_tagged) {
        buf_add_byte(out, ',');
        buf_add_padded(out, row);
    } else {
        fields_split(&saved->after, row);
        for (size_t i = 0; i < saved->after.count; i++) {
            buf_add_byte(out, ',');
            add_untagged(out, fields_get(&saved->after, i), &saved->scratch);
        }
    }
}

static void list(struct buf *names, const char *name)
{
    buf_add(names, "|", names->size > 0);
    buf_add_text(names, name);
}

static void write_change(struct saved *saved, enum op op, struct span after, struct span before)
{
    struct buf *out = &saved->out->pending;
    if (saved->has_cascaded && op != OP_INSERT)
        list(&saved->changed, SAVED_CASCADED);
    buf_add_text(out, op_name(op));
    add_row(saved, after);
    buf_add_byte(out, ',');
    if (saved->changed.size)
        field_add(out, buf_span(&saved->changed));
    add_row(saved, before);
    buf_add_byte(out, '\n');
    saved->changed.size = 0;
    output_drain(saved->out);
}

void saved_insert(struct saved *saved, struct span row, const char *given)
{
    buf_add_text(&saved->changed, given ? given : "");
    write_change(saved, OP_INSERT, row, (struct span){0});
}

void saved_update(struct saved *saved, struct span after, struct span before)
{
    fields_split(&saved->after, after);
    fields_split(&saved->before, before);
    for (size_t i = 0; i < saved->after.count; i++)
        if (!field_equal(fields_get(&saved->after, i), fields_get(&saved->before, i)))
            list(&saved->changed, saved->table->columns.names.items[i]);
    if (saved->changed.size)
        write_change(saved, OP_UPDATE, after, before);
}

void saved_delete(struct saved *saved, struct span row)
{
    write_change(saved, OP_DELETE, row, row);
}

const char *saved_list(const struct table *table, const bool *is_given)
{
    struct buf names = {0};
    bool has_all = true;
    for (size_t i = 0; i < table->columns.names.count; i++) {
        has_all &= is_given[i] || table->details[i].is_computed;
        if (is_given[i])
            list(&names, table->columns.names.items[i]);
    }
    if (!has_all)
        return buf_string(&names);
    buf_free(&names);
    return NULL;
}
