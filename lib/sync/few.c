#include "sync/few.h"

#include "sql/fit.h"
#include "sql/tagged.h"
#include "sync/target.h"

#define MOST_BYTES (8 * MIB)

/* The table must have so many rows for each of the source's. */
enum { MOST_ROWS = 20000, TABLE_ROWS_EACH = 20, FEWEST_TABLE_ROWS = 200 };

/* A reader's first rows, and then the rest. */
struct ahead {
    struct reader *from;
    struct block block;
    struct buf text, lines;
    size_t rows;
    bool has_ended;
};

static bool read_ahead(struct ahead *it)
{
    if (it->has_ended || (it->has_ended = !reader_next(it->from, &it->block)))
        return false;
    for (size_t row = 0; row < block_rows(&it->block); row++, it->rows++) {
        buf_add_padded(&it->text, block_row(&it->block, row));
        buf_add_byte(&it->text, '\n');
        buf_add(&it->lines, &(uint64_t){block_line(&it->block, row)}, sizeof(uint64_t));
    }
    return true;
}

static bool take_ahead(struct reader *reader, struct block *block)
{
    struct ahead *it = reader->context;
    if (!it->text.size && !read_ahead(it))
        return false;
    block->raw_lines.size = 0;
    buf_add_span(&block->raw, buf_span(&it->text));
    buf_add_span(&block->raw_lines, buf_span(&it->lines));
    it->text.size = it->lines.size = 0;
    block->taken = buf_span(&block->raw);
    block->lines = (const uint64_t *)block->raw_lines.data;
    return true;
}

static bool is_small(struct reader *source)
{
    if (reader_known_bytes(source))
        return reader_known_bytes(source) <= MOST_BYTES;
    return source->stream && stream_peek(source->stream, MOST_BYTES).size < MOST_BYTES;
}

/* Whether the database takes for equal all that our comparison does. */
static bool can_be_looked_up(const struct table_column *column, const struct column_note *note,
                             const struct dialect *dialect, unsigned given_rule)
{
    const struct type *type = &column->type;
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_DECIMAL;
    bool is_plain = type->kind == TYPE_TEXT ||
                    (type->kind == TYPE_UUID && !dialect->is_dynamically_typed) ||
                    type->kind == TYPE_DATE;
    if (column->is_picky || note->is_tagged ||
        type->traits & (TYPE_JUDGED | TYPE_JSON | TYPE_BITS | TYPE_MONEY | TYPE_PADDED))
        return false;
    if (is_number)
        return !(given_rule & RULE_TYPES & ~RULE_NUM);
    return is_plain && !given_rule && (type->kind == TYPE_TEXT || !(type->traits & TYPE_LOOSE));
}

/* NULL if some row's value cannot be put in a list. */
static const char *list_values(const struct sync *sync, const struct ahead *rows, size_t column,
                               const struct type *type)
{
    const struct dialect *dialect = sync->target->connection->dialect;
    size_t columns = rows->from->columns.names.count;
    struct fit_settings exactly = {sync->settings.fit.date_format};
    struct syntax syntax = syntax_canonical(columns, false);
    struct fields fields = fields_new(columns);
    struct buf list = {0}, unquoted = {0}, fitted = {0};
    struct scan scan = {0};
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_DECIMAL, is_whole = true;
    scanner->rows(&scan, buf_span(&rows->text), &syntax);
    for (size_t row = 0; row < scan.count && is_whole; row++) {
        fields_split(&fields, scan_row(&scan, row));
        struct span field = fields_get(&fields, column), value = field_value(field, &unquoted);
        is_whole = field.size && !span_has(value, '\0') &&
                   !fit_value(&value, type, dialect, &exactly, &fitted) &&
                   (!is_number || (value.size < 19 && reads_as_number(value) &&
                                   !span_has(value, 'n') && !span_has(value, 'N')));
        buf_add_text(&list, row ? "," : "");
        if (is_number)
            buf_add_span(&list, value);
        else if (is_whole)
            dialect->spelling->add_literal(&list, value);
    }
    scan_free(&scan);
    fields_free(&fields);
    buf_free(&unquoted);
    buf_free(&fitted);
    if (!is_whole)
        buf_free(&list);
    return is_whole ? buf_string(&list) : NULL;
}

/* Any of the key's columns will do: leaving one out only lets more rows through. */
const char *few_condition(const struct sync *sync, const struct sync_rules *rules,
                          struct reader **source, const char *from)
{
    const struct table *table = sync->settings.catalog;
    struct connection *connection = sync->target->connection;
    if (sync_finds_deletes(sync) || !is_small(sync->source))
        return "";
    struct ahead *rows = NEW(struct ahead);
    rows->from = *source;
    while (rows->rows <= MOST_ROWS && rows->text.size <= 2 * MOST_BYTES && read_ahead(rows))
        continue;
    *source = NEW(struct reader);
    **source = reader_replay(rows->from->name, rows->from->columns, take_ahead, rows);
    if (!rows->has_ended ||
        !target_has_rows(connection, from, MAX(rows->rows * TABLE_ROWS_EACH, FEWEST_TABLE_ROWS)))
        return "";
    if (!rows->rows)
        return "1 = 0";
    struct key key = key_bind(&rules->loading, &rows->from->columns, true);
    struct strings terms = {0};
    for (size_t part = 0; part < key.count; part++) {
        size_t twin =
            columns_find(&table->columns, rows->from->columns.names.items[key.columns[part]]);
        if (!can_be_looked_up(&table->details[twin], &rules->notes[twin], connection->dialect,
                              key.rules[part].flags))
            continue;
        const char *list = list_values(sync, rows, key.columns[part], &table->details[twin].type);
        if (list)
            APPEND(&terms,
                   format("%s IN (%s)",
                          column_of_x(connection->dialect, table->columns.names.items[twin]),
                          list));
    }
    return join_strings(&terms, " AND ");
}
