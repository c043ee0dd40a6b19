#include "db/spell.h"
#include "engines/mysql/library.h"
#include "key/instant.h"

enum { BINARY_CHARSET = 63, NO_FIXED_DECIMALS = 31 };

const char *mysql_export_expression(const struct type *type)
{
    /* A FLOAT prints only six digits, and local time repeats an hour each year. */
    if (type->kind == TYPE_FLOAT && type->size == 32)
        return "{value} + 0e0";
    return type->traits & TYPE_ZONED ? "UNIX_TIMESTAMP({value})" : NULL;
}

static const char *declaration_of(const MYSQL_FIELD *field)
{
    const char *sign = field->flags & UNSIGNED_FLAG ? " unsigned" : "";
    unsigned places = field->decimals < NO_FIXED_DECIMALS ? field->decimals : 6;
    switch (field->type) {
    case MYSQL_TYPE_TINY:
        return format("tinyint(%lu)%s", field->length, sign);
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
        return format("bigint%s", sign);
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL:
        return format("decimal(65,%u)", field->decimals);
    case MYSQL_TYPE_FLOAT:
        return "float";
    case MYSQL_TYPE_DOUBLE:
        return "double";
    case MYSQL_TYPE_BIT:
        return format("bit(%lu)", field->length);
    case MYSQL_TYPE_DATE:
        return "date";
    case MYSQL_TYPE_TIME:
        return format("time(%u)", places);
    case MYSQL_TYPE_DATETIME:
        return format("datetime(%u)", places);
    case MYSQL_TYPE_TIMESTAMP:
        return format("timestamp(%u)", places);
    case MYSQL_TYPE_JSON:
    case MYSQL_TYPE_NULL:
        return "longtext";
    default:
        return field->charsetnr == BINARY_CHARSET ? "longblob" : "longtext";
    }
}

/* `export` may be NULL. */
static bool prepare(struct mysql *it, const char *query, struct export *export)
{
    MYSQL_STMT *statement = my.mysql_stmt_init(it->server);
    if (!statement)
        fail_out_of_memory();
    bool is_valid = !my.mysql_stmt_prepare(statement, query, strlen(query)) || mysql_note_error(it);
    MYSQL_RES *result = is_valid && export ? my.mysql_stmt_result_metadata(statement) : NULL;
    for (unsigned i = 0; result && i < my.mysql_num_fields(result); i++) {
        const MYSQL_FIELD *field = &my.mysql_fetch_fields(result)[i];
        APPEND(export, (struct export_column){format("%s", field->name),
                                              mysql_type(declaration_of(field))});
    }
    my.mysql_free_result(result);
    my.mysql_stmt_close(statement);
    return is_valid;
}

bool mysql_describe(struct connection *connection, const char *query, struct export *export)
{
    /* Without a LIMIT, MariaDB ignores a subquery's ORDER BY. This fails if it has one already. */
    const char *limited = format("%s\nLIMIT 18446744073709551615", query);
    if (prepare(mysql_of(connection), limited, NULL))
        export->from = format("(%s) x", limited);
    return prepare(mysql_of(connection), query, export);
}

bool mysql_start_export(struct connection *connection, const struct export *export)
{
    struct mysql *it = mysql_of(connection);
    const char *sql = export_statement(connection, export);
    it->export = export;
    return (!my.mysql_real_query(it->server, sql, strlen(sql)) &&
            (it->rows = my.mysql_use_result(it->server))) ||
           mysql_note_error(it);
}

/* The fraction keeps as many digits as the column has. */
static void add_unix_time(struct buf *out, const char *text)
{
    char *fraction;
    struct instant time = {strtoll(text, &fraction, 10), .has_date = true, .has_time = true};
    if (time.seconds)
        instant_add(out, &time);
    else
        buf_add_text(out, "0000-00-00 00:00:00");
    buf_add_text(out, fraction);
}

static void add_value(struct buf *out, struct span value, const struct type *type)
{
    if (type->kind == TYPE_BINARY)
        spell_binary(out, value);
    else if (type->kind == TYPE_BOOL && !(type->traits & TYPE_LOOSE))
        buf_add_byte(out, *value.data == 0 || *value.data == '0' ? '0' : '1');
    else if (type->kind == TYPE_FLOAT && type->size == 32)
        spell_float(out, strtod(value.data, NULL), 32);
    else if (type->traits & TYPE_ZONED)
        add_unix_time(out, value.data);
    else
        spell_text(out, value);
}

/* A value too long to build, or text compared with a number, is only a warning here. */
static bool end_export(struct mysql *it)
{
    bool is_whole = !my.mysql_errno(it->server) || mysql_note_error(it);
    my.mysql_free_result(it->rows);
    it->rows = NULL;
    if (is_whole && my.mysql_next_result(it->server) >= 0)
        return connection_note_error(&it->connection, ERROR_OTHER, "",
                                     "a condition must not hold a second statement");
    return is_whole &&
           (!my.mysql_warning_count(it->server) ||
            mysql_note_warning(it, "the server warned that it changed or misread a value: "));
}

bool mysql_fetch(struct connection *connection, struct buf *rows, size_t bytes)
{
    struct mysql *it = mysql_of(connection);
    while (it->rows && rows->size < bytes) {
        MYSQL_ROW row = my.mysql_fetch_row(it->rows);
        if (!row)
            return end_export(it);
        const unsigned long *sizes = my.mysql_fetch_lengths(it->rows);
        for (size_t i = 0; i < it->export->count; i++) {
            if (row[i])
                add_value(rows, (struct span){row[i], sizes[i]}, &it->export->items[i].type);
            buf_add_byte(rows, ',');
        }
        rows->data[rows->size - 1] = '\n';
    }
    return true;
}
