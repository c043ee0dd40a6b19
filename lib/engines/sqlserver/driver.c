#include <unistr.h>

#include "db/spell.h"
#include "engines/sqlserver/library.h"

enum { LONGEST_MESSAGE = 2048, MOST_MESSAGES = 8, LONGEST_NAME = 256, LONGEST_NVARCHAR = 4000 };
/* "The statement has been terminated", and the first number that a THROW may have. */
enum { ERROR_TERMINATED = 3621, ERROR_THROWN = 50000 };

SQLWCHAR *odbc_widen(const char *text)
{
    size_t count;
    uint16_t *units = u8_to_u16((const uint8_t *)text, strlen(text) + 1, NULL, &count);
    if (!units)
        fail_system("could not convert text for SQL Server");
    return units;
}

/* Replaces `out`. False for half of a surrogate pair. */
static bool narrow(struct buf *out, const SQLWCHAR *units, size_t count)
{
    size_t size = 3 * count + 1;
    out->size = 0;
    uint8_t *to = (uint8_t *)buf_room(out, size);
    if (count && u16_to_u8(units, count, to, &size) != to)
        return false;
    out->size = count ? size : 0;
    return true;
}

/* Each driver and manager puts its name in front, in brackets. */
static const char *without_tags(const char *message)
{
    while (*message == '[' && strchr(message, ']'))
        message = strchr(message, ']') + 1;
    return message;
}

bool odbc_check(struct sqlserver *it, SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle)
{
    SQLWCHAR state[6], text[LONGEST_MESSAGE];
    SQLINTEGER number;
    struct strings messages = {0};
    struct error first = {ERROR_OTHER, ""};
    /* Some errors in the middle of a batch come only as information. */
    for (SQLSMALLINT i = 1; result != SQL_SUCCESS && result != SQL_NO_DATA && i <= MOST_MESSAGES &&
                            SQL_SUCCEEDED(odbc.SQLGetDiagRecW(kind, handle, i, state, &number, text,
                                                              LONGEST_MESSAGE, NULL));
         i++) {
        if ((state[0] == '0' && state[1] <= '1') || number == ERROR_TERMINATED)
            continue;
        narrow(&it->text, state, 5);
        enum error_kind its_kind =
            number >= ERROR_THROWN ? ERROR_IN_ROW : error_kind_of(buf_string(&it->text));
        if (!messages.count || its_kind == ERROR_LOST)
            first = (struct error){its_kind, format("%d", (int)number)};
        narrow(&it->text, text, u16_strlen(text));
        const char *message = format("%s", without_tags(buf_string(&it->text)));
        if (!messages.count || strcmp(message, messages.items[messages.count - 1]) != 0)
            APPEND(&messages, message);
    }
    if (!messages.count && (SQL_SUCCEEDED(result) || result == SQL_NO_DATA))
        return true;
    return connection_note_error(
        &it->connection, messages.count ? first.kind : ERROR_LOST, first.code,
        messages.count ? join_strings(&messages, "\n") : "the driver gave no reason");
}

static bool check(struct sqlserver *it, SQLRETURN result)
{
    return odbc_check(it, result, SQL_HANDLE_STMT, it->statement);
}

static bool start(struct sqlserver *it, const char *sql)
{
    SQLWCHAR *wide = odbc_widen(sql);
    odbc.SQLFreeStmt(it->statement, SQL_CLOSE);
    bool is_started = check(it, odbc.SQLExecDirectW(it->statement, wide, SQL_NTS));
    free(wide);
    return is_started;
}

/* Into it->wide. A long value comes in parts, and each part of text ends with a zero. */
static bool get_value(struct sqlserver *it, size_t column, SQLSMALLINT as, bool *is_null)
{
    size_t ending = as == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 0;
    it->wide.size = 0;
    for (;;) {
        size_t room = MAX(it->wide.size, 4 * KIB);
        SQLLEN size = 0;
        SQLRETURN result =
            odbc.SQLGetData(it->statement, (SQLUSMALLINT)(column + 1), as,
                            buf_room(&it->wide, room + ending), (SQLLEN)(room + ending), &size);
        if (!SQL_SUCCEEDED(result))
            return check(it, result);
        if ((*is_null = size == SQL_NULL_DATA))
            return true;
        bool has_more = size == SQL_NO_TOTAL || (size_t)size > room;
        it->wide.size += has_more ? room : (size_t)size;
        if (!has_more)
            return true;
    }
}

/* Into it->text. */
static bool get_text(struct sqlserver *it, size_t column, bool *is_null)
{
    return get_value(it, column, SQL_C_WCHAR, is_null) &&
           (narrow(&it->text, (const SQLWCHAR *)it->wide.data, it->wide.size / sizeof(SQLWCHAR)) ||
            connection_note_error(&it->connection, ERROR_OTHER, "",
                                  "a value is not valid UTF-16 text"));
}

static bool take_result(struct sqlserver *it, struct answer *answer)
{
    SQLSMALLINT columns = 0;
    if (!check(it, odbc.SQLNumResultCols(it->statement, &columns)))
        return false;
    if (!columns)
        return true;
    *answer = (struct answer){0};
    for (SQLSMALLINT i = 1; i <= columns; i++) {
        SQLWCHAR name[LONGEST_NAME] = {0};
        odbc.SQLDescribeColW(it->statement, (SQLUSMALLINT)i, name, LONGEST_NAME, NULL, NULL, NULL,
                             NULL, NULL);
        narrow(&it->text, name, u16_strlen(name));
        answer_add_column(answer, buf_string(&it->text));
    }
    for (SQLRETURN result; (result = odbc.SQLFetch(it->statement)) != SQL_NO_DATA;)
        for (size_t i = 0; i < (size_t)columns; i++) {
            bool is_null = false;
            if ((!i && !check(it, result)) || !get_text(it, i, &is_null))
                return false;
            answer_add_value(answer, is_null ? (struct span){0} : buf_span(&it->text));
        }
    return true;
}

static bool take_later_results(struct sqlserver *it, struct answer *answer)
{
    for (SQLRETURN result; (result = odbc.SQLMoreResults(it->statement)) != SQL_NO_DATA;)
        if (!check(it, result) || !take_result(it, answer))
            return false;
    return true;
}

static bool execute(struct connection *connection, const char *sql, struct answer *answer)
{
    struct sqlserver *it = sqlserver_of(connection);
    if (!start(it, sql) || !take_result(it, answer) || !take_later_results(it, answer))
        return false;
    const char *changed = answer_rows(answer) ? answer_value(answer, 0, "dl_changed") : NULL;
    answer->changed = changed ? strtoull(changed, NULL, 10) : 0;
    return true;
}

/* This fails if a trigger has ended the transaction. */
static bool commit(struct connection *connection)
{
    return connection_try(
        connection,
        "IF @@TRANCOUNT <> 1 THROW 50000, 'a trigger left a transaction open', 1;\nCOMMIT", NULL);
}

static void close_server(struct connection *connection)
{
    struct sqlserver *it = sqlserver_of(connection);
    connection_try(connection, "IF @@TRANCOUNT > 0 ROLLBACK", NULL);
    odbc.SQLFreeHandle(SQL_HANDLE_STMT, it->statement);
    odbc.SQLDisconnect(it->server);
    odbc.SQLFreeHandle(SQL_HANDLE_DBC, it->server);
}

static bool describe(struct connection *connection, const char *query, struct export *export)
{
    struct answer columns = {0};
    if (!execute(
            connection,
            format("DECLARE @query nvarchar(max) = %s;\nEXEC sp_describe_first_result_set @query",
                   quote_literal(connection->dialect, query)),
            &columns))
        return false;
    for (size_t i = 0; i < answer_rows(&columns); i++) {
        const char *name = answer_value(&columns, i, "name");
        const char *type = answer_value(&columns, i, "system_type_name");
        type = type ? type : answer_value(&columns, i, "user_type_name");
        APPEND(export, (struct export_column){name ? name : "", sqlserver_type(type ? type : "")});
    }
    return true;
}

/* Not every driver can fetch these as they are, and Babelfish holds more than it sends in a code
 * page. Never NULL, so that a query is run as a subquery, which can be only one SELECT. */
static const char *export_expression(const struct type *type)
{
    const char *words = type->name ? type_split(type->name).words : "|?|";
    if (strstr("|hierarchyid|geometry|geography|", words))
        return "CAST({value} AS varbinary(max))";
    if (strstr("|char|varchar|", words) && type_split(type->name).numbers[0] <= LONGEST_NVARCHAR)
        return "CAST({value} AS nvarchar(4000))";
    return strstr("|sql_variant|xml|char|varchar|text|", words) ? "CAST({value} AS nvarchar(max))"
                                                                : "{value}";
}

static bool start_export(struct connection *connection, const struct export *export)
{
    sqlserver_of(connection)->export = export;
    return start(sqlserver_of(connection), export_statement(connection, export));
}

static bool add_value(struct sqlserver *it, struct buf *rows, size_t column)
{
    const struct type *type = &it->export->items[column].type;
    bool is_null = false, is_bytes = type->kind == TYPE_BINARY, is_float = type->kind == TYPE_FLOAT;
    if (is_bytes || is_float
            ? !get_value(it, column, is_bytes ? SQL_C_BINARY : SQL_C_DOUBLE, &is_null)
            : !get_text(it, column, &is_null))
        return false;
    if (!is_null && is_float) {
        double number;
        memcpy(&number, it->wide.data, sizeof number);
        spell_float(rows, number, type->size);
    } else if (!is_null && is_bytes) {
        spell_binary(rows, buf_span(&it->wide));
    } else if (!is_null) {
        spell_text(rows, buf_span(&it->text));
    }
    return true;
}

static bool fetch(struct connection *connection, struct buf *rows, size_t bytes)
{
    struct sqlserver *it = sqlserver_of(connection);
    while (it->export && rows->size < bytes) {
        SQLRETURN result = odbc.SQLFetch(it->statement);
        if (result == SQL_NO_DATA) {
            it->export = NULL;
            return take_later_results(it, &(struct answer){0});
        }
        if (!check(it, result))
            return false;
        for (size_t i = 0; i < it->export->count; i++) {
            if (!add_value(it, rows, i))
                return false;
            buf_add_byte(rows, ',');
        }
        rows->data[rows->size - 1] = '\n';
    }
    return true;
}

/* Babelfish lacks them, and only sqlcmd needs short lines. */
static void drop_continuations(char *sql)
{
    char *to = sql;
    for (char *end; (end = strstr(sql, SQLSERVER_CONTINUATION));
         sql = end + strlen(SQLSERVER_CONTINUATION))
        to = (char *)memmove(to, sql, (size_t)(end - sql)) + (end - sql);
    memmove(to, sql, strlen(sql) + 1);
}

static bool add_rows(struct connection *connection, const struct destination *to,
                     const struct rowset *batch)
{
    struct buf sql = {0};
    sqlserver_add_inserts(&sql, to, batch);
    drop_continuations(buf_string(&sql));
    bool is_done = connection_try(connection, sql.data, NULL);
    buf_free(&sql);
    return is_done;
}

const struct driver sqlserver_driver = {
    .catalog = &sqlserver_catalog,
    .checksums = &sqlserver_checksums,
    /* A level cannot be set once a transaction has read anything. */
    .start_reading = "{session}",
    .choose_isolation =
        "SELECT IIF(snapshot_isolation_state = 1, 'SET TRANSACTION ISOLATION LEVEL SNAPSHOT',\n"
        "  'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE') + '; BEGIN TRANSACTION' AS statement\n"
        "  FROM sys.databases WHERE database_id = DB_ID()",
    /* Each statement's error is seen before the next is sent, and must not end the transaction. */
    .start_writing =
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; {session}; SET XACT_ABORT OFF",
    /* Babelfish ignores hints to lock, but in a snapshot it refuses to overwrite a newer row. */
    .guard_writing =
        "SELECT 'SET TRANSACTION ISOLATION LEVEL SNAPSHOT' AS statement WHERE @@VERSION LIKE "
        "'Babelfish%'",
    .identity =
        "SELECT CONCAT(@@SERVERNAME, name, CONVERT(nvarchar(40), create_date, 126)) FROM "
        "sys.databases WHERE database_id = DB_ID()",
    .reference_error = "547",
    .savepoint = "SAVE TRANSACTION {name}",
    .rollback_to_savepoint = "ROLLBACK TRANSACTION {name}",
    .count_changes = ";\nSELECT ROWCOUNT_BIG() AS dl_changed",
    .export_expression = export_expression,
    .check_url = sqlserver_check_url,
    .open = sqlserver_open,
    .close = close_server,
    .execute = execute,
    .commit = commit,
    .describe = describe,
    .start_export = start_export,
    .fetch = fetch,
    .add_rows = add_rows,
};
