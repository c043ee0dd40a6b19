/* MariaDB Connector/C, and a connection through it. */
#ifndef DL_MYSQL_LIBRARY_H
#define DL_MYSQL_LIBRARY_H

#include <mariadb/mysql.h>

#include "base/library.h"
#include "engines/mysql/mysql.h"

/* clang-format off */
#define MYSQL_FUNCTIONS(each) \
    each(mysql_init) each(mysql_options) each(mysql_real_connect) each(mysql_close) \
    each(mysql_errno) each(mysql_error) each(mysql_sqlstate) each(mysql_get_ssl_cipher) \
    each(mysql_set_local_infile_handler) each(mysql_real_query) each(mysql_next_result) \
    each(mysql_use_result) each(mysql_free_result) each(mysql_field_count) each(mysql_fetch_row) \
    each(mysql_fetch_lengths) each(mysql_num_fields) each(mysql_fetch_fields) \
    each(mysql_affected_rows) each(mysql_warning_count) each(mysql_stmt_init) \
    each(mysql_stmt_prepare) each(mysql_stmt_result_metadata) each(mysql_stmt_close)
/* clang-format on */

extern struct mysql_library {
    MYSQL_FUNCTIONS(LIBRARY_MEMBER)
} my;

struct mysql {
    struct connection connection;
    MYSQL *server;
    MYSQL_RES *rows;
    const struct export *export;

    struct buf text;
    struct span offered; /* all that LOAD DATA LOCAL can be given */
    bool refuses_local_files;
    size_t most_bytes; /* in an INSERT; 0 until it is needed */
};

static inline struct mysql *mysql_of(struct connection *connection)
{
    return (struct mysql *)connection;
}

/* Returns false. */
bool mysql_note_error(struct mysql *it);

/* The driver's operations. */
void mysql_check_url(const struct database *database);
struct connection *mysql_open_server(const struct database *database, enum access access);
const char *mysql_export_expression(const struct type *type);
bool mysql_describe(struct connection *connection, const char *query, struct export *export);
bool mysql_start_export(struct connection *connection, const struct export *export);
bool mysql_fetch(struct connection *connection, struct buf *rows, size_t bytes);
bool mysql_add_rows(struct connection *connection, const struct destination *to,
                    const struct rowset *batch);
void mysql_serve_only_offered(struct mysql *it);
/* Notes the last statement's first warning as an error, after `prefix`. Returns false. */
bool mysql_note_warning(struct mysql *it, const char *prefix);

#endif
