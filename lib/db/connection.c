#include "db/connection.h"

#include "base/location.h"
#include "base/text.h"
#include "db/driver.h"
#include "load/steps.h"

enum { MOST_LINES = 8, LONGEST_LINE = 600 };

static struct connection *open_connections;

static void abandon_all(const char *message)
{
    (void)message;
    for (struct connection *each = open_connections; each; each = each->next)
        if (each->driver->abandon && diag_commit_state() == COMMIT_NONE)
            each->driver->abandon(each);
}

static const char *start_for(const struct driver *driver, enum access access)
{
    if (access == ACCESS_READ)
        return driver->start_reading;
    if (access == ACCESS_COMPARE && driver->start_comparing)
        return driver->start_comparing;
    return driver->start_writing;
}

struct connection *connection_open(const struct database *database, enum access access)
{
    const struct driver *driver = database->engine->driver;
    struct connection *connection = driver->open(database, access);
    if (connection->error.kind)
        fail("could not connect to %s: %s", quoted(database->label), connection->error.message);
    connection->next = open_connections;
    open_connections = connection;
    diag_on_failure(abandon_all);
    const char *session = steps_session(connection->dialect, database->lock_milliseconds);
    connection_ask(connection, FILL(start_for(driver, access), {"session", session}));
    struct answer guard = {0};
    if (access >= ACCESS_WRITE && driver->guard_writing)
        guard = connection_ask(connection, driver->guard_writing);
    if (answer_rows(&guard))
        connection_ask(connection, *guard.values.items);
    return connection;
}

void connection_hold_still(struct connection *connection)
{
    if (!connection->driver->choose_isolation)
        return;
    struct answer statement = connection_ask(connection, connection->driver->choose_isolation);
    if (!answer_rows(&statement))
        fail("%s did not say how it can be read in one snapshot",
             quoted(connection->database->label));
    connection_ask(connection, *statement.values.items);
}

bool connection_leads_to(struct connection *connection, const struct database *other)
{
    const char *identity = connection->driver->identity;
    if (other->engine != connection->database->engine || !identity)
        return database_is_same_file(connection->database, other);
    struct connection *second = connection_open(other, ACCESS_READ);
    bool is_same = strcmp(*connection_ask(connection, identity).values.items,
                          *connection_ask(second, identity).values.items) == 0;
    connection_close(second);
    return is_same;
}

bool connection_hides_tables(struct connection *connection, const char *schema)
{
    return connection->driver->hides_tables && connection->driver->hides_tables(connection, schema);
}

struct connection connection_of(const struct database *database)
{
    return (struct connection){database, database->engine->dialect, database->engine->driver};
}

void connection_close(struct connection *connection)
{
    struct connection **link = &open_connections;
    while (*link != connection)
        link = &(*link)->next;
    *link = connection->next;
    connection->driver->close(connection);
}

bool connection_try(struct connection *connection, const char *sql, struct answer *answer)
{
    struct answer unwanted = {0};
    return connection->driver->execute(connection, sql, answer ? answer : &unwanted);
}

struct answer connection_ask(struct connection *connection, const char *sql)
{
    struct answer answer = {0};
    if (!connection_try(connection, sql, &answer))
        connection_fail(connection, NULL);
    return answer;
}

static bool about_savepoint(struct connection *connection, const char *template, const char *name)
{
    struct error error = connection->error;
    char *sql = FILL(template, {"name", name});
    bool is_done = !*sql || connection_try(connection, sql, NULL);
    free(sql);
    if (error.kind)
        connection->error = error;
    return is_done;
}

bool connection_mark(struct connection *connection, const char *name)
{
    connection->error.kind = ERROR_NONE;
    return about_savepoint(connection, connection->driver->savepoint, name);
}

bool connection_return_to(struct connection *connection, const char *name)
{
    return about_savepoint(connection, connection->driver->rollback_to_savepoint, name) &&
           about_savepoint(connection, connection->driver->release_savepoint, name);
}

void connection_forget(struct connection *connection, const char *name)
{
    connection->error.kind = ERROR_NONE;
    if (!about_savepoint(connection, connection->driver->release_savepoint, name))
        connection_fail(connection, NULL);
}

bool connection_probe(struct connection *connection, bool is_begun, const char *sql,
                      struct answer *answer)
{
    /* Where a savepoint needs a transaction, an error outside one does no harm. */
    if (!is_begun && connection->dialect->statements->begin_briefly)
        return connection_try(connection, sql, answer);
    if (!connection_mark(connection, "dl_probe"))
        connection_fail(connection, NULL);
    bool is_done = connection_try(connection, sql, answer);
    if (is_done)
        connection_forget(connection, "dl_probe");
    else if (!connection_return_to(connection, "dl_probe"))
        connection_fail(connection, NULL);
    return is_done;
}

void connection_fail(const struct connection *connection, const char *more)
{
    fail("%s: %s", quoted(connection->database->label),
         join_strings(STRINGS(connection->error.message, more), "\n"));
}

void connection_fail_at(const struct connection *connection, const char *origin, uint64_t line)
{
    connection_fail(connection,
                    line ? format("that row is on %s", location_phrase(origin, line)) : NULL);
}

/* A few lines, made safe for a terminal, and without the password. */
static const char *tidied(const char *text, const char *password)
{
    struct buf hidden = {0}, out = {0};
    for (const char *found; password && (found = strstr(text, password));
         text = found + strlen(password))
        buf_printf(&hidden, "%.*s...", (int)(found - text), text);
    buf_add_text(&hidden, text);
    size_t lines = MOST_LINES;
    for (const char *at = buf_string(&hidden); *at && lines--;) {
        struct span line = {at, strcspn(at, "\n")};
        buf_add(&out, "\n", out.size > 0);
        text_add_visible(&out, text_prefix(line, LONGEST_LINE));
        at += line.size + strspn(at + line.size, "\n\t");
    }
    buf_free(&hidden);
    return buf_string(&out);
}

bool connection_note_error(struct connection *connection, enum error_kind kind, const char *code,
                           const char *message)
{
    connection->error = (struct error){kind, format("%s", code ? code : ""),
                                       tidied(message, connection->database->password)};
    return false;
}

enum error_kind error_kind_of(const char *sqlstate)
{
    /* Data, constraints, triggered changes, check options, and what a trigger raises. */
    static const char *const in_row[] = {"01", "22", "23", "27", "44", "45", "P0"};
    for (size_t i = 0; sqlstate && i < COUNT_OF(in_row); i++)
        if (strncmp(sqlstate, in_row[i], 2) == 0)
            return ERROR_IN_ROW;
    return sqlstate && strncmp(sqlstate, "08", 2) == 0 ? ERROR_LOST : ERROR_OTHER;
}

void answer_add_column(struct answer *answer, const char *name)
{
    APPEND(&answer->names, format("%s", name));
}

void answer_add_value(struct answer *answer, struct span value)
{
    APPEND(&answer->values, value.data ? alloc_string(value) : NULL);
}

void answer_free(struct answer *answer)
{
    strings_free(answer->names);
    strings_free(answer->values);
    *answer = (struct answer){0};
}

size_t answer_rows(const struct answer *answer)
{
    return answer->names.count ? answer->values.count / answer->names.count : 0;
}

const char *answer_value(const struct answer *answer, size_t row, const char *column)
{
    for (size_t i = 0; i < answer->names.count; i++)
        if (strcasecmp(answer->names.items[i], column) == 0)
            return answer->values.items[row * answer->names.count + i];
    return NULL;
}
