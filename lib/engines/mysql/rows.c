/* Rows go by LOAD DATA LOCAL where the server allows it, and else by INSERT. */
#include <mariadb/errmsg.h>
#include <mariadb/mysqld_error.h>
#include <stdio.h>

#include "engines/mysql/library.h"

#define STATEMENT_BYTES (256 * KIB)

/* MySQL's and MariaDB's own ways to say that LOCAL is off. */
enum { ERROR_LOCAL_FILES_DISABLED = 3948, ERROR_LOAD_INFILE_DISABLED = 4166 };

/* Whatever file the server asks for, it gets only the rows on offer. */
static int open_offered(void **state, const char *name, void *it)
{
    (void)name;
    *state = it;
    return !((struct mysql *)it)->offered.data;
}

static int read_offered(void *state, char *to, unsigned room)
{
    struct span *offered = &((struct mysql *)state)->offered;
    size_t size = MIN(room, offered->size);
    memcpy(to, offered->data, size);
    *offered = span_from(*offered, size);
    return (int)size;
}

static void close_offered(void *state)
{
    (void)state;
}

static int explain_refusal(void *state, char *to, unsigned room)
{
    (void)state;
    snprintf(to, room, "the server asked for a local file");
    return CR_UNKNOWN_ERROR;
}

void mysql_serve_only_offered(struct mysql *it)
{
    my.mysql_set_local_infile_handler(it->server, open_offered, read_offered, close_offered,
                                      explain_refusal, it);
}

/* A file's fields are text, which binary and BIT columns would take as their bytes. */
static bool suits_a_file(const struct destination *to)
{
    for (size_t i = 0; i < to->width; i++)
        if (to->types[i].kind == TYPE_BINARY ||
            (to->types[i].kind == TYPE_BOOL && !(to->types[i].traits & TYPE_LOOSE)))
            return false;
    return true;
}

/* A server drops the connection over a statement that is longer than it allows. */
static size_t statement_bytes(struct mysql *it)
{
    if (!it->most_bytes) {
        struct answer allowed = connection_ask(&it->connection, "SELECT @@max_allowed_packet");
        it->most_bytes = MIN(STATEMENT_BYTES, strtoull(*allowed.values.items, NULL, 10) / 4);
    }
    return it->most_bytes;
}

static bool insert(struct mysql *it, const struct destination *to, const struct rowset *batch,
                   size_t most_bytes)
{
    for (size_t row = 0, count; row < batch->count; row += count) {
        struct rowset rest = rowset_part(batch, row, batch->count - row);
        it->text.size = 0;
        count = rowset_add_as_insert(&it->text, it->connection.dialect, to, &rest, most_bytes);
        if (!connection_try(&it->connection, buf_string(&it->text), NULL)) {
            it->connection.error.row = count == 1 ? row + 1 : 0;
            return false;
        }
    }
    return true;
}

/* With LOCAL, every error is only a warning. */
static bool load_file(struct mysql *it, const struct destination *to, const struct rowset *batch)
{
    char *sql = format("LOAD DATA LOCAL INFILE 'rows' INTO TABLE %s CHARACTER SET utf8mb4 (%s)",
                       to->table, to->columns);
    it->text.size = 0;
    rowset_add_as_text(&it->text, batch);
    it->offered = buf_span(&it->text);
    bool is_done = connection_try(&it->connection, sql, NULL);
    it->offered = (struct span){0};
    free(sql);
    if (is_done)
        return !my.mysql_warning_count(it->server) || mysql_note_warning(it, "");
    unsigned number = my.mysql_errno(it->server);
    it->refuses_local_files = number == ER_NOT_ALLOWED_COMMAND ||
                              number == ERROR_LOCAL_FILES_DISABLED ||
                              number == ERROR_LOAD_INFILE_DISABLED;
    return it->refuses_local_files && insert(it, to, batch, statement_bytes(it));
}

bool mysql_add_rows(struct connection *connection, const struct destination *to,
                    const struct rowset *batch)
{
    struct mysql *it = mysql_of(connection);
    if (!connection_mark(connection, "dl_rows"))
        return false;
    if (suits_a_file(to) && !it->refuses_local_files ? load_file(it, to, batch)
                                                     : insert(it, to, batch, statement_bytes(it)))
        return true;
    /* One by one, to find the row. A stage is filled outside any transaction, and may keep some. */
    struct error error = connection->error;
    if (error.kind != ERROR_IN_ROW)
        return false;
    connection_return_to(connection, "dl_rows");
    if (insert(it, to, batch, 0))
        connection->error = error;
    return false;
}
