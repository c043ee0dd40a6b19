#include <inttypes.h>
#include <libpq-fe.h>
#include <stdatomic.h>

#include "base/library.h"
#include "engines/postgres/postgres.h"

/* clang-format off */
#define FUNCTIONS(each) \
    each(PQconnectdbParams) each(PQstatus) each(PQerrorMessage) each(PQfinish) \
    each(PQsetNoticeProcessor) each(PQparameterStatus) each(PQgetCancel) each(PQcancel) \
    each(PQexec) each(PQprepare) each(PQdescribePrepared) each(PQgetResult) each(PQclear) \
    each(PQresultStatus) each(PQresultErrorField) each(PQcmdStatus) each(PQcmdTuples) \
    each(PQntuples) each(PQnfields) each(PQfname) each(PQftype) each(PQfmod) \
    each(PQgetvalue) each(PQgetisnull) each(PQgetCopyData) each(PQfreemem) \
    each(PQputCopyData) each(PQputCopyEnd) each(PQbackendPID)
/* clang-format on */

static struct {
    FUNCTIONS(LIBRARY_MEMBER)
} pq;

struct postgres {
    struct connection connection;
    PGconn *server;
    PGcancel *cancel;
    atomic_bool is_waiting; /* for a statement, which would hold its locks until it ended */
    bool is_exporting, is_copying;
    bool *zoned;
    struct buf text;
};

static struct postgres *own(struct connection *connection)
{
    return (struct postgres *)connection;
}

/* The context ends as in: COPY t, line 3, column a: "value". In another language too, the first
 * number after the comma is the row. A function's own lines may come before it. */
static uint64_t row_in_context(const char *context)
{
    for (const char *line = context; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *comma =
            strncmp(line, "COPY ", strlen("COPY ")) == 0 ? strstr(line, ", ") : NULL;
        if (comma)
            return strtoull(comma + strcspn(comma, "0123456789"), NULL, 10);
    }
    return 0;
}

/* As in ", column dl2_price". */
static const char *column_in_context(const char *context)
{
    const char *at = context ? strstr(context, ", column ") : NULL;
    if (!at)
        return NULL;
    at += strlen(", column ");
    return format("in the column %.*s", (int)strcspn(at, ":\n"), at);
}

static bool note_error(struct postgres *it, const PGresult *result)
{
    const char *state = pq.PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *primary = pq.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *context = it->is_copying ? pq.PQresultErrorField(result, PG_DIAG_CONTEXT) : NULL;
    const char *message = join_strings(
        STRINGS(primary ? primary : pq.PQerrorMessage(it->server),
                pq.PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL),
                pq.PQresultErrorField(result, PG_DIAG_MESSAGE_HINT), column_in_context(context)),
        "\n");
    bool is_lost = !state || pq.PQstatus(it->server) != CONNECTION_OK;
    /* A trigger may raise any code. */
    const char *raiser = pq.PQresultErrorField(result, PG_DIAG_SOURCE_FUNCTION);
    enum error_kind kind =
        raiser && strcmp(raiser, "exec_stmt_raise") == 0 ? ERROR_IN_ROW : error_kind_of(state);
    connection_note_error(&it->connection, is_lost ? ERROR_LOST : kind, state, message);
    it->connection.error.row = row_in_context(context);
    return false;
}

/* Clears the result. */
static bool expect(struct postgres *it, PGresult *result, ExecStatusType wanted)
{
    bool is_right = pq.PQresultStatus(result) == wanted || note_error(it, result);
    pq.PQclear(result);
    return is_right;
}

static PGresult *run(struct postgres *it, const char *sql)
{
    it->is_waiting = true;
    PGresult *result = pq.PQexec(it->server, sql);
    it->is_waiting = false;
    return result;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static struct connection *open_server(const struct database *database, enum access access)
{
    (void)access;
    library_load("libpq.so.5", "libpq5", (const char *[]){FUNCTIONS(LIBRARY_NAME) NULL}, &pq);
    const char *names[] = {"fallback_application_name", "dbname", "password", "client_encoding",
                           NULL};
    const char *values[] = {"deltaload", format("postgresql%s", strstr(database->label, "://")),
                            database->password, "UTF8", NULL};
    struct postgres *it = NEW(struct postgres);
    *it = (struct postgres){connection_of(database), pq.PQconnectdbParams(names, values, true)};
    if (pq.PQstatus(it->server) != CONNECTION_OK)
        note_error(it, NULL);
    pq.PQsetNoticeProcessor(it->server, ignore_notice, NULL);
    it->cancel = pq.PQgetCancel(it->server);
    return &it->connection;
}

bool postgres_is_process(struct connection *connection, const char *id)
{
    return pq.PQbackendPID(own(connection)->server) == strtol(id, NULL, 10);
}

static void close_server(struct connection *connection)
{
    pq.PQfinish(own(connection)->server);
}

static void abandon(struct connection *connection)
{
    char reason[1];
    if (own(connection)->is_waiting && own(connection)->cancel)
        pq.PQcancel(own(connection)->cancel, reason, sizeof reason);
}

static bool execute(struct connection *connection, const char *sql, struct answer *answer)
{
    PGresult *result = run(own(connection), sql);
    if (pq.PQresultStatus(result) != PGRES_TUPLES_OK) {
        answer->changed = result ? strtoull(pq.PQcmdTuples(result), NULL, 10) : 0;
        return expect(own(connection), result, PGRES_COMMAND_OK);
    }
    int columns = pq.PQnfields(result);
    for (int i = 0; i < columns; i++)
        answer_add_column(answer, pq.PQfname(result, i));
    for (int row = 0; row < pq.PQntuples(result); row++)
        for (int i = 0; i < columns; i++)
            answer_add_value(answer, pq.PQgetisnull(result, row, i)
                                         ? (struct span){0}
                                         : span_of(pq.PQgetvalue(result, row, i)));
    pq.PQclear(result);
    return true;
}

/* The transaction lives on after a failure, so that the row can be looked for. */
static bool settle(struct connection *connection)
{
    struct postgres *it = own(connection);
    if (expect(it, run(it, "SAVEPOINT dl_settle; SET CONSTRAINTS ALL IMMEDIATE"), PGRES_COMMAND_OK))
        return true;
    pq.PQclear(run(it, "ROLLBACK TO dl_settle"));
    return false;
}

static bool commit(struct connection *connection)
{
    PGresult *result = pq.PQexec(own(connection)->server, "COMMIT");
    /* That is how a transaction that has failed ends. */
    if (result && strcmp(pq.PQcmdStatus(result), "ROLLBACK") == 0)
        return connection_note_error(connection, ERROR_OTHER, "",
                                     "the transaction was rolled back");
    return expect(own(connection), result, PGRES_COMMAND_OK);
}

static bool describe(struct connection *connection, const char *query, struct export *export)
{
    struct postgres *it = own(connection);
    if (!expect(it, pq.PQprepare(it->server, "", query, 0, NULL), PGRES_COMMAND_OK))
        return false;
    PGresult *result = pq.PQdescribePrepared(it->server, "");
    struct strings types = {0};
    for (int i = 0; i < pq.PQnfields(result); i++) {
        APPEND(export, (struct export_column){format("%s", pq.PQfname(result, i))});
        APPEND(&types, format("format_type(%u, %d)", pq.PQftype(result, i), pq.PQfmod(result, i)));
    }
    struct answer answer = {0};
    if (!expect(it, result, PGRES_COMMAND_OK) ||
        !execute(connection, format("SELECT %s", join_strings(&types, ", ")), &answer))
        return false;
    for (size_t i = 0; i < answer.values.count; i++)
        export->items[i].type = postgres_type(answer.values.items[i]);
    return true;
}

static const char *export_expression(const struct type *type)
{
    return type->traits & TYPE_MONEY ? "{value}::numeric" : NULL;
}

/* The session keeps its own zone, since the user's conditions and the table's defaults mean it. */
static bool *columns_to_shift(const struct postgres *it, const struct export *export)
{
    const char *zone = pq.PQparameterStatus(it->server, "TimeZone");
    bool *zoned = NEW_ARRAY(bool, export->count), any = false;
    for (size_t i = 0; i < export->count; i++)
        any |= zoned[i] = export->items[i].type.traits & TYPE_ZONED;
    if (any && !(zone && (strcmp(zone, "UTC") == 0 || strcmp(zone, "Etc/UTC") == 0)))
        return zoned;
    free(zoned);
    return NULL;
}

static bool start_export(struct connection *connection, const struct export *export)
{
    struct postgres *it = own(connection);
    it->zoned = columns_to_shift(it, export);
    it->is_exporting = true;
    return expect(it, run(it, format("COPY (%s) TO STDOUT", export_statement(connection, export))),
                  PGRES_COPY_OUT);
}

static bool end_copy(struct postgres *it)
{
    it->is_waiting = true;
    bool is_done = expect(it, pq.PQgetResult(it->server), PGRES_COMMAND_OK);
    if (is_done || it->connection.error.kind != ERROR_LOST)
        pq.PQclear(pq.PQgetResult(it->server));
    it->is_waiting = it->is_exporting = it->is_copying = false;
    return is_done;
}

static bool fetch(struct connection *connection, struct buf *rows, size_t bytes)
{
    struct postgres *it = own(connection);
    while (it->is_exporting && rows->size < bytes) {
        char *row;
        int size = pq.PQgetCopyData(it->server, &row, false);
        if (size < 0)
            return end_copy(it);
        postgres_add_row(rows, (struct span){row, (size_t)size}, it->zoned);
        pq.PQfreemem(row);
    }
    return true;
}

static bool end_rows(struct connection *connection)
{
    buf_free(&own(connection)->text);
    pq.PQputCopyEnd(own(connection)->server, NULL);
    return end_copy(own(connection));
}

static bool add_rows(struct connection *connection, const struct destination *to,
                     const struct rowset *batch)
{
    struct postgres *it = own(connection);
    if (!it->is_copying &&
        !expect(it, run(it, format("COPY %s (%s) FROM STDIN", to->table, to->columns)),
                PGRES_COPY_IN))
        return false;
    it->is_copying = true;
    it->text.size = 0;
    rowset_add_as_text(&it->text, batch);
    return pq.PQputCopyData(it->server, it->text.data, (int)it->text.size) == 1 ||
           (end_rows(connection) && note_error(it, NULL));
}

const struct driver postgres_driver = {
    .catalog = &postgres_catalog,
    .checksums = &postgres_checksums,
    .start_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {session}",
    .start_writing = "BEGIN ISOLATION LEVEL READ COMMITTED; {session}",
    .start_comparing = "BEGIN ISOLATION LEVEL REPEATABLE READ; {session}",
    .identity = "SELECT concat(extract(epoch FROM pg_postmaster_start_time()), current_database())",
    .reference_error = "23503",
    .savepoint = "SAVEPOINT {name}",
    .rollback_to_savepoint = "ROLLBACK TO {name}",
    .release_savepoint = "RELEASE {name}",
    .export_expression = export_expression,
    .open = open_server,
    .close = close_server,
    .abandon = abandon,
    .execute = execute,
    .settle = settle,
    .commit = commit,
    .describe = describe,
    .share_export = postgres_share_export,
    .start_export = start_export,
    .fetch = fetch,
    .add_rows = add_rows,
    .end_rows = end_rows,
    .streams_rows = true,
};
