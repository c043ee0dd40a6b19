#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "engines/sqlite/library.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    OLDEST_VERSION = 3033000,
    BUSY_MILLISECONDS = 600000,
    GRACE_MILLISECONDS = 2000,
    POLL_MILLISECONDS = 10
};

struct sqlite_library lite;

bool sqlite_note_error(struct sqlite *it)
{
    int code = lite.sqlite3_extended_errcode(it->file), kind = code & 0xff;
    bool is_in_row = kind == SQLITE_CONSTRAINT || kind == SQLITE_MISMATCH || kind == SQLITE_TOOBIG;
    return connection_note_error(&it->connection, is_in_row ? ERROR_IN_ROW : ERROR_OTHER,
                                 format("%d", code), lite.sqlite3_errmsg(it->file));
}

static void load_library(void)
{
    if (lite.sqlite3_config)
        return;
    library_load("libsqlite3.so.0", "libsqlite3-0",
                 (const char *[]){SQLITE_FUNCTIONS(LIBRARY_NAME) NULL}, &lite);
    if (lite.sqlite3_libversion_number() < OLDEST_VERSION)
        fail("SQLite %s is too old\ninstall 3.33 or later", lite.sqlite3_libversion());
    /* Counting takes a lock for every allocation. */
    lite.sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static struct connection *open_file(const struct database *database, enum access access)
{
    const char *path = database->path;
    if (access != ACCESS_CREATE && faccessat(AT_FDCWD, path, F_OK, 0) != 0)
        fail_system("could not open the SQLite file %s", quoted(path));
    load_library();
    struct sqlite *it = NEW(struct sqlite);
    *it = (struct sqlite){connection_of(database), .turns = -1};
    /* Even a reader may have to roll back what a crash left. A file that cannot be written is
     * opened to be read. A bare path could be taken for a URI or for :memory:. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == ACCESS_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (lite.sqlite3_open_v2(*path == '/' ? path : format("./%s", path), &it->file, flags, NULL)) {
        sqlite_note_error(it);
        return &it->connection;
    }
    uint32_t patience = database->lock_milliseconds;
    lite.sqlite3_busy_timeout(it->file, patience ? (int)patience : BUSY_MILLISECONDS);
    sqlite_add_checksums(it->file);
    return &it->connection;
}

static void close_file(struct connection *connection)
{
    lite.sqlite3_finalize(sqlite_of(connection)->export);
    lite.sqlite3_close_v2(sqlite_of(connection)->file);
}

/* Otherwise the file is right only once someone who may write to it has found its journal. */
static void abandon(struct connection *connection)
{
    struct sqlite *it = sqlite_of(connection);
    if (diag_is_signalled() || it->turns < 0)
        return;
    for (int waited = 0; waited < GRACE_MILLISECONDS; waited++) {
        if (!atomic_exchange(&it->is_in_use, true)) {
            lite.sqlite3_finalize(it->export);
            lite.sqlite3_exec(it->file, "ROLLBACK", NULL, NULL, NULL);
            return;
        }
        lite.sqlite3_interrupt(it->file);
        usleep(1000);
    }
}

/* A transaction would keep out every writer, of any table, for as long as the source takes. So each
 * table has a byte, far past those that SQLite locks. The descriptor is never closed, since that
 * would release SQLite's own locks. */
static void take_turn(struct connection *connection, const char *table)
{
    struct sqlite *it = sqlite_of(connection);
    char *folded = format("%s", table);
    for (char *at = folded; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    struct flock byte = {.l_type = F_WRLCK,
                         .l_whence = SEEK_SET,
                         .l_start = ((off_t)1 << 48) + XXH32(folded, strlen(folded), 0),
                         .l_len = 1};
    free(folded);
    if (it->turns < 0 && (it->turns = open(connection->database->path, O_RDWR | O_CLOEXEC)) < 0)
        fail_system("could not write to %s", quoted(connection->database->path));
    uint32_t patience = connection->database->lock_milliseconds;
    for (uint32_t waited = 0; fcntl(it->turns, patience ? F_OFD_SETLK : F_OFD_SETLKW, &byte) != 0;
         waited += POLL_MILLISECONDS) {
        if (errno != EINTR && errno != EAGAIN)
            fail_system("could not lock %s", quoted(connection->database->path));
        if (patience && waited >= patience)
            fail(TURN_WAS_STOPPED);
        usleep(POLL_MILLISECONDS * 1000);
    }
}

static bool run_statement(sqlite3_stmt *statement, struct answer *answer)
{
    int columns = lite.sqlite3_column_count(statement), result;
    if (columns)
        *answer = (struct answer){0};
    for (int i = 0; i < columns; i++)
        answer_add_column(answer, lite.sqlite3_column_name(statement, i));
    while ((result = lite.sqlite3_step(statement)) == SQLITE_ROW)
        for (int i = 0; i < columns; i++) {
            const char *value = (const char *)lite.sqlite3_column_text(statement, i);
            answer_add_value(answer, value ? span_of(value) : (struct span){0});
        }
    return result == SQLITE_DONE;
}

static bool execute(struct connection *connection, const char *sql, struct answer *answer)
{
    struct sqlite *it = sqlite_of(connection);
    bool is_done = true;
    sqlite_enter(it);
    while (*sql && is_done) {
        sqlite3_stmt *statement = NULL;
        is_done = (lite.sqlite3_prepare_v2(it->file, sql, -1, &statement, &sql) == SQLITE_OK &&
                   (!statement || run_statement(statement, answer))) ||
                  sqlite_note_error(it);
        lite.sqlite3_finalize(statement);
    }
    answer->changed = (uint64_t)lite.sqlite3_changes(it->file);
    return sqlite_leave(it, is_done);
}

static bool settle(struct connection *connection)
{
    int broken = 0, unused;
    lite.sqlite3_db_status(sqlite_of(connection)->file, SQLITE_DBSTATUS_DEFERRED_FKS, &broken,
                           &unused, false);
    return !broken ||
           connection_note_error(connection, ERROR_IN_ROW, "", "FOREIGN KEY constraint failed");
}

static bool commit(struct connection *connection)
{
    return connection_try(connection, "COMMIT", NULL);
}

static bool describe(struct connection *connection, const char *query, struct export *export)
{
    struct sqlite *it = sqlite_of(connection);
    sqlite3_stmt *statement, *second = NULL;
    if (lite.sqlite3_prepare_v2(it->file, query, -1, &statement, &query) != SQLITE_OK ||
        lite.sqlite3_prepare_v2(it->file, query, -1, &second, NULL) != SQLITE_OK)
        return sqlite_note_error(it);
    bool is_one_select = statement && !second && lite.sqlite3_stmt_readonly(statement);
    for (int i = 0; is_one_select && i < lite.sqlite3_column_count(statement); i++) {
        const char *declaration = lite.sqlite3_column_decltype(statement, i);
        /* Such a column is from a STRICT table, where it has no affinity. */
        if (!declaration || strcasecmp(declaration, "any") == 0)
            declaration = "";
        APPEND(export, (struct export_column){format("%s", lite.sqlite3_column_name(statement, i)),
                                              sqlite_type(format("%s", declaration))});
    }
    lite.sqlite3_finalize(statement);
    lite.sqlite3_finalize(second);
    return true;
}

const struct driver sqlite_driver = {
    .catalog = &sqlite_catalog,
    .checksums = &sqlite_checksums,
    .start_reading = "BEGIN",
    .start_writing = "{session}",
    .limit_cache = "PRAGMA main.cache_size = -{kibibytes}",
    .savepoint = "SAVEPOINT {name}",
    .rollback_to_savepoint = "ROLLBACK TO {name}",
    .release_savepoint = "RELEASE {name}",
    .open = open_file,
    .close = close_file,
    .abandon = abandon,
    .take_turn = take_turn,
    .execute = execute,
    .settle = settle,
    .commit = commit,
    .describe = describe,
    .start_export = sqlite_start_export,
    .fetch = sqlite_fetch,
    .add_rows = sqlite_add_rows,
    .end_rows = sqlite_end_rows,
};
