/* Rows out of SQLite and into it, each value by its storage class. */
#include <errno.h>
#include <math.h>

#include "db/spell.h"
#include "engines/sqlite/library.h"
#include "key/rule.h"
#include "sql/tagged.h"

/* Past this many values, a longer statement gains nothing. */
enum { VALUES_PER_INSERT = 400 };

bool sqlite_start_export(struct connection *connection, const struct export *export)
{
    struct sqlite *it = sqlite_of(connection);
    const char *sql = export_statement(connection, export);
    it->exported = export;
    sqlite_enter(it);
    return sqlite_leave(it, lite.sqlite3_prepare_v2(it->file, sql, -1, &it->export, NULL) ==
                                    SQLITE_OK ||
                                sqlite_note_error(it));
}

/* As SQLite prints it, with a point, so that it is read back as a real. */
static void add_real(struct buf *out, double value)
{
    size_t start = out->size;
    if (isinf(value)) {
        buf_add_text(out, value < 0 ? "-Inf" : "Inf");
        return;
    }
    spell_float(out, value == 0 ? 0 : value, 64);
    struct span text = span_from(buf_span(out), start);
    if (span_has(text, '.'))
        return;
    const char *exponent = memchr(text.data, 'e', text.size);
    size_t tail = exponent ? (size_t)(text.data + text.size - exponent) : 0;
    char *point = buf_room(out, 2) - tail;
    memmove(point + 2, point, tail);
    memcpy(point, (char[]){'.', '0'}, 2);
    out->size += 2;
}

/* False for text with a zero byte. */
static bool add_value(struct buf *out, sqlite3_value *value, bool tags)
{
    struct span bytes;
    switch (lite.sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        spell_integer(out, lite.sqlite3_value_int64(value));
        break;
    case SQLITE_FLOAT:
        add_real(out, lite.sqlite3_value_double(value));
        break;
    case SQLITE_TEXT:
        bytes.data = (const char *)lite.sqlite3_value_text(value);
        bytes.size = (size_t)lite.sqlite3_value_bytes(value);
        if (tags && (is_tagged(bytes) || reads_as_number(bytes))) {
            buf_add_text(out, (char[]){'"', TAG_TEXT, 0});
            buf_add_doubling(out, bytes, '"');
            buf_add_byte(out, '"');
        } else {
            spell_text(out, bytes);
        }
        return out->data[out->size - 1] != '"' || !span_has(bytes, '\0');
    case SQLITE_BLOB:
        bytes.data = lite.sqlite3_value_blob(value);
        bytes.size = (size_t)lite.sqlite3_value_bytes(value);
        buf_add(out, &(char){TAG_BINARY}, tags);
        spell_binary(out, bytes);
        break;
    default:
        break;
    }
    return true;
}

static bool fetch(struct sqlite *it, struct buf *rows, size_t bytes)
{
    int columns = it->export ? lite.sqlite3_column_count(it->export) : 0;
    while (it->export && rows->size < bytes) {
        int result = lite.sqlite3_step(it->export);
        if (result != SQLITE_ROW) {
            bool is_done = result == SQLITE_DONE || sqlite_note_error(it);
            lite.sqlite3_finalize(it->export);
            it->export = NULL;
            return is_done;
        }
        for (int i = 0; i < columns; i++) {
            if (!add_value(rows, lite.sqlite3_column_value(it->export, i),
                           it->exported->items[i].type.traits & TYPE_TAGGED))
                return connection_note_error(
                    &it->connection, ERROR_OTHER, "",
                    format("%s has text with a zero byte, which cannot be exported",
                           it->exported->name));
            buf_add_byte(rows, ',');
        }
        rows->data[rows->size - 1] = '\n';
    }
    return true;
}

bool sqlite_fetch(struct connection *connection, struct buf *rows, size_t bytes)
{
    sqlite_enter(sqlite_of(connection));
    return sqlite_leave(sqlite_of(connection), fetch(sqlite_of(connection), rows, bytes));
}

static void bind_binary(struct sqlite *it, sqlite3_stmt *statement, int index, struct span digits)
{
    it->bytes.size = 0;
    rule_add_bytes(&it->bytes, digits);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLITE_TRANSIENT is -1 */
    lite.sqlite3_bind_blob(statement, index, it->bytes.data, (int)it->bytes.size, SQLITE_TRANSIENT);
}

/* SQLite's own reading of a decimal is not always the nearest double. Both operands of the division
 * are exact, so it is. */
static bool bind_number(struct sqlite *it, sqlite3_stmt *statement, int index, struct span text)
{
    bool is_negative = *text.data == '-', has_point = false;
    int64_t digits = 0;
    double unit = 1;
    size_t at = is_negative;
    for (; at < text.size && text.size <= 15; at++) {
        if (text.data[at] == '.' && !has_point) {
            has_point = true;
        } else if ((unsigned char)(text.data[at] - '0') < 10) {
            digits = digits * 10 + (text.data[at] - '0');
            unit *= has_point ? 10 : 1;
        } else {
            break;
        }
    }
    digits = is_negative ? -digits : digits;
    if (at == text.size && !has_point)
        return !lite.sqlite3_bind_int64(statement, index, digits);
    if (at == text.size)
        return !lite.sqlite3_bind_double(statement, index, (double)digits / unit);
    it->bytes.size = 0;
    buf_add_span(&it->bytes, text);
    const char *string = buf_string(&it->bytes);
    errno = 0;
    digits = strtoll(string, NULL, 10);
    if (!strpbrk(string, ".eEiInN") && !errno)
        return !lite.sqlite3_bind_int64(statement, index, digits);
    double value = strtod(string, NULL);
    return !isnan(value) && !lite.sqlite3_bind_double(statement, index, value);
}

static void bind_cell(struct sqlite *it, sqlite3_stmt *statement, int index, struct cell cell,
                      const struct type *type)
{
    if (cell.kind == CELL_NULL)
        lite.sqlite3_bind_null(statement, index);
    else if (cell.kind == CELL_BINARY)
        bind_binary(it, statement, index, cell_span(cell));
    else if (type->kind == TYPE_UNKNOWN && cell.kind == CELL_TEXT &&
             cell_as_exported_binary(cell).data)
        bind_binary(it, statement, index, cell_as_exported_binary(cell));
    else if (!(cell.kind == CELL_BARE ||
               (cell.kind == CELL_NUMBER && (!type->name || type->traits & TYPE_AFFINITY))) ||
             !bind_number(it, statement, index, cell_span(cell)))
        lite.sqlite3_bind_text(statement, index, cell.data, (int)cell.size, SQLITE_STATIC);
}

/* OR FAIL needs no journal for each statement, and its count of changes says which row failed. Rows
 * go only to a stage, or to a table that has no code of its own. */
static bool prepare_insert(struct sqlite *it, const struct destination *to, size_t rows,
                           sqlite3_stmt **statement)
{
    struct buf sql = {0};
    buf_printf(&sql, "INSERT OR FAIL INTO %s (%s) VALUES ", to->table, to->columns);
    for (size_t i = 0; i < rows * to->width; i++)
        buf_add_text(&sql, !i ? "(?" : i % to->width ? ",?" : "),(?");
    buf_add_byte(&sql, ')');
    int result = lite.sqlite3_prepare_v2(it->file, buf_string(&sql), -1, statement, NULL);
    buf_free(&sql);
    return result == SQLITE_OK || sqlite_note_error(it);
}

/* Outside a transaction the rows go to a stage, so one of our own locks nobody out. */
static bool begin_rows(struct sqlite *it, const struct destination *to)
{
    it->many = MAX(VALUES_PER_INSERT / to->width, 1);
    it->owns_transaction = lite.sqlite3_get_autocommit(it->file);
    if (it->owns_transaction && lite.sqlite3_exec(it->file, "BEGIN", NULL, NULL, NULL))
        return sqlite_note_error(it);
    return prepare_insert(it, to, it->many, &it->insert_many) &&
           prepare_insert(it, to, 1, &it->insert_one);
}

static bool add_rows(struct sqlite *it, const struct destination *to, const struct rowset *batch)
{
    if (!it->insert_one && !begin_rows(it, to))
        return false;
    for (size_t row = 0, count; row < batch->count; row += count) {
        count = batch->count - row >= it->many ? it->many : 1;
        sqlite3_stmt *statement = count == 1 ? it->insert_one : it->insert_many;
        const struct cell *cell = rowset_row(batch, row);
        for (int index = 1; cell < rowset_row(batch, row + count);)
            for (size_t i = 0; i < to->width; i++)
                bind_cell(it, statement, index++, *cell++, &to->types[i]);
        bool is_done = lite.sqlite3_step(statement) == SQLITE_DONE || sqlite_note_error(it);
        lite.sqlite3_reset(statement);
        if (!is_done && strcmp(it->connection.error.code, format("%d", SQLITE_MISMATCH)) != 0 &&
            it->connection.error.kind == ERROR_IN_ROW)
            it->connection.error.row = row + (size_t)lite.sqlite3_changes(it->file) + 1;
        if (!is_done)
            return false;
    }
    return true;
}

bool sqlite_add_rows(struct connection *connection, const struct destination *to,
                     const struct rowset *batch)
{
    sqlite_enter(sqlite_of(connection));
    return sqlite_leave(sqlite_of(connection), add_rows(sqlite_of(connection), to, batch));
}

bool sqlite_end_rows(struct connection *connection)
{
    struct sqlite *it = sqlite_of(connection);
    lite.sqlite3_finalize(it->insert_many);
    lite.sqlite3_finalize(it->insert_one);
    it->insert_many = it->insert_one = NULL;
    buf_free(&it->bytes);
    return !it->owns_transaction || connection_try(connection, "COMMIT", NULL);
}
