/* libsqlite3, and a connection through it. */
#ifndef DL_SQLITE_LIBRARY_H
#define DL_SQLITE_LIBRARY_H

#include <sqlite3.h>
#include <stdatomic.h>

#include "base/library.h"
#include "engines/sqlite/sqlite.h"

/* clang-format off */
#define SQLITE_FUNCTIONS(each) \
    each(sqlite3_libversion_number) each(sqlite3_libversion) each(sqlite3_config) \
    each(sqlite3_open_v2) each(sqlite3_close_v2) each(sqlite3_busy_timeout) \
    each(sqlite3_errmsg) each(sqlite3_extended_errcode) each(sqlite3_interrupt) \
    each(sqlite3_exec) each(sqlite3_prepare_v2) each(sqlite3_step) each(sqlite3_reset) \
    each(sqlite3_finalize) each(sqlite3_changes) each(sqlite3_db_status) \
    each(sqlite3_get_autocommit) each(sqlite3_stmt_readonly) each(sqlite3_column_count) \
    each(sqlite3_column_name) each(sqlite3_column_decltype) each(sqlite3_column_text) \
    each(sqlite3_column_value) each(sqlite3_value_type) each(sqlite3_value_int64) \
    each(sqlite3_value_double) each(sqlite3_value_text) each(sqlite3_value_blob) \
    each(sqlite3_value_bytes) each(sqlite3_bind_null) each(sqlite3_bind_int64) \
    each(sqlite3_bind_double) each(sqlite3_bind_text) each(sqlite3_bind_blob) \
    each(sqlite3_create_function) each(sqlite3_aggregate_context) each(sqlite3_result_int64)
/* clang-format on */

extern struct sqlite_library {
    SQLITE_FUNCTIONS(LIBRARY_MEMBER)
} lite;

struct sqlite {
    struct connection connection;
    sqlite3 *file;
    int turns; /* a descriptor of the same file */
    atomic_bool is_in_use;
    sqlite3_stmt *export;
    const struct export *exported;

    sqlite3_stmt *insert_many, *insert_one;
    size_t many;
    bool owns_transaction;
    struct buf bytes;
};

static inline struct sqlite *sqlite_of(struct connection *connection)
{
    return (struct sqlite *)connection;
}

/* Around the use of a connection, which a thread that is failing may take over to roll it back. */
static inline void sqlite_enter(struct sqlite *it)
{
    if (atomic_exchange(&it->is_in_use, true))
        diag_stop_if_failing();
}

static inline bool sqlite_leave(struct sqlite *it, bool result)
{
    it->is_in_use = false;
    return result;
}

/* Returns false. */
bool sqlite_note_error(struct sqlite *it);

/* Gives the connection the functions that sqlite_checksums use. */
void sqlite_add_checksums(sqlite3 *file);

/* The driver's operations on rows. */
bool sqlite_start_export(struct connection *connection, const struct export *export);
bool sqlite_fetch(struct connection *connection, struct buf *rows, size_t bytes);
bool sqlite_add_rows(struct connection *connection, const struct destination *to,
                     const struct rowset *batch);
bool sqlite_end_rows(struct connection *connection);

#endif
