#include <mariadb/errmsg.h>
#include <mariadb/mysqld_error.h>

#include "engines/mysql/library.h"
#include "sql/quote.h"

/* MySQL's own, which Connector/C does not name. */
enum { ERROR_CHECK_VIOLATED = 3819 };

bool mysql_note_error(struct mysql *it)
{
    unsigned number = my.mysql_errno(it->server);
    enum error_kind kind = error_kind_of(my.mysql_sqlstate(it->server));
    if (number == ERROR_CHECK_VIOLATED || number == ER_TRUNCATED_WRONG_VALUE_FOR_FIELD ||
        number == ER_NO_DEFAULT_FOR_FIELD || number == ER_SIGNAL_EXCEPTION ||
        number == ER_VIEW_CHECK_FAILED || number == ER_NO_PARTITION_FOR_GIVEN_VALUE)
        kind = ERROR_IN_ROW;
    if ((number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || number == ER_CONNECTION_KILLED ||
        number == ER_QUERY_INTERRUPTED || number == ER_ERROR_DURING_COMMIT)
        kind = ERROR_LOST;
    return connection_note_error(&it->connection, kind, format("%u", number),
                                 my.mysql_error(it->server));
}

static bool take_result(struct mysql *it, struct answer *answer)
{
    if (!my.mysql_field_count(it->server)) {
        answer->changed = my.mysql_affected_rows(it->server);
        return true;
    }
    MYSQL_RES *result = my.mysql_use_result(it->server);
    unsigned columns = result ? my.mysql_num_fields(result) : 0;
    *answer = (struct answer){0};
    for (unsigned i = 0; i < columns; i++)
        answer_add_column(answer, my.mysql_fetch_fields(result)[i].name);
    for (MYSQL_ROW row; result && (row = my.mysql_fetch_row(result));)
        for (unsigned i = 0; i < columns; i++)
            answer_add_value(answer, (struct span){row[i], my.mysql_fetch_lengths(result)[i]});
    bool is_whole = !my.mysql_errno(it->server) || mysql_note_error(it);
    my.mysql_free_result(result);
    return is_whole;
}

static bool execute(struct connection *connection, const char *sql, struct answer *answer)
{
    struct mysql *it = mysql_of(connection);
    int status = my.mysql_real_query(it->server, sql, strlen(sql)) ? 1 : 0;
    for (; status == 0; status = my.mysql_next_result(it->server))
        if (!take_result(it, answer))
            return false;
    return status < 0 || mysql_note_error(it);
}

bool mysql_note_warning(struct mysql *it, const char *prefix)
{
    struct answer warnings = {0};
    if (!execute(&it->connection, "SHOW WARNINGS LIMIT 1", &warnings))
        return false;
    const char *message = answer_rows(&warnings) ? answer_value(&warnings, 0, "Message") : "";
    return connection_note_error(&it->connection, ERROR_IN_ROW, "",
                                 format("%s%s", prefix, message));
}

/* Only whoever may read every table is told that this one is not there. */
static bool hides_tables(struct connection *connection, const char *schema)
{
    const char *missing =
        quote_table(connection->dialect, (struct table_name){schema, "dl_no_such_table"});
    return !connection_try(connection, format("SELECT 1 FROM %s", missing), NULL) &&
           my.mysql_errno(mysql_of(connection)->server) != ER_NO_SUCH_TABLE;
}

static bool commit(struct connection *connection)
{
    return connection_try(connection, "COMMIT", NULL);
}

static void close_server(struct connection *connection)
{
    my.mysql_close(mysql_of(connection)->server);
}

const struct driver mysql_driver = {
    .catalog = &mysql_catalog,
    .checksums = &mysql_checksums,
    .start_reading =
        "{session};\nSET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;\n"
        "START TRANSACTION WITH CONSISTENT SNAPSHOT",
    .start_writing = "{session};\nSET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
    /* At any higher level, a change to a temporary table would lock the rows that it reads. */
    .start_comparing = "{session};\nSET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
    .identity = "SELECT CONCAT_WS(' ', @@hostname, @@port, @@datadir, DATABASE())",
    .hides_tables = hides_tables,
    .savepoint = "SAVEPOINT {name}",
    .rollback_to_savepoint = "ROLLBACK TO {name}",
    .export_expression = mysql_export_expression,
    .check_url = mysql_check_url,
    .open = mysql_open_server,
    .close = close_server,
    .execute = execute,
    .commit = commit,
    .describe = mysql_describe,
    .start_export = mysql_start_export,
    .fetch = mysql_fetch,
    .add_rows = mysql_add_rows,
};
