/* What a database's library must do for a connection.
 *
 * An operation that returns false has called connection_note_error. Calls on one connection never
 * overlap, but may come from any thread. */
#ifndef DL_DRIVER_H
#define DL_DRIVER_H

#include "db/connection.h"
#include "db/export.h"

/* Queries for catalog.c. Each has {tables}, to be put after a table's name in lower case, and
 * {schemas}, after its schema's. Every row has table_schema and table_name; flags are 1 or 0, and a
 * column that is left out is 0. */
struct catalog_queries {
    /* In order: name, type, not_null, is_computed, is_identity, fills_in_null, is_picky,
     * is_collated; and of the table, in_default_schema and is_large. */
    const char *columns;
    /* By index, in order: name, is_primary, column_name. */
    const char *indexes;
    /* By foreign key, in order: name, in_default_schema, column_name, parent_schema, parent_name,
     * parent_column, on_delete and on_update, each as enum reference_action; and is_partial. */
    const char *references;
    const char *views; /* whatever should not be in a plan; NULL if `columns` has is_view */
    const char *heirs; /* optional: heir_schema, heir_name */
    /* For catalog_read_designs. By column: name, is_serial, next_number, declaration, default_sql,
     * is_stamped.
     */
    const char *designs;
    const char *extras; /* `name`, in words, for each trigger, CHECK, view on it and other index */
    const char *every_schema; /* {schemas}, for all but the server's own */
    const char *any_action;   /* optional, and quick: it has no row if no foreign key acts */
};

/* SQL by which a copy of some rows is checked against them; see state/state.h. */
struct checksum_phrases {
    /* Optional: {value}, as it is exported, in the form that the next two take. */
    const char *(*value)(const struct type *type);
    const char *of_row; /* an integer of 64 bits, from another, {salt}, and at most 100 {values} */
    const char *of_key; /* one from 0 to 2^31 - 1, from the {values} */
    const char *of_integer_key; /* optional, and quicker */
    const char *sum;            /* of every {value}, exactly or modulo 2^64 */
    /* Optional: a query with the parts of table_parts. If the table's rows have versions that can
     * stand for their values, it gives an `expression` like `of_row`, with {salt}, and an
     * `identity` that changes whenever a version could come to stand for other values. */
    const char *row_version;
};

/* Some of an export's rows, on a connection of their own. */
struct share {
    struct connection *connection;
    struct export export;
};

enum { SHARES = 2 };

struct driver {
    const struct catalog_queries *catalog;
    const struct checksum_phrases *checksums;
    /* What each kind of connection runs first; {session} is the dialect's. One that reads sees a
     * single moment in each query. */
    const char *start_reading, *start_writing;
    const char *start_comparing; /* if not as for writing */
    const char *guard_writing;   /* optional: may give one more statement to start writing with */
    /* Optional: gives a statement that makes it see one moment in all its queries too. */
    const char *choose_isolation;
    const char *identity; /* a query whose value tells a server's databases from all others */
    /* Optional: whether the catalog may hide tables of this schema, and their foreign keys. */
    bool (*hides_tables)(struct connection *connection, const char *schema);
    /* Optional, where a foreign key is checked for a whole statement: the code of its error. */
    const char *reference_error;
    const char *count_changes; /* optional: follows a change, if `execute` needs it for the count */
    const char *limit_cache;   /* optional, for a database in our own memory: {kibibytes} */
    const char *savepoint, *rollback_to_savepoint, *release_savepoint; /* {name} */
    /* Optional: what to select in place of {value}, so that it loses nothing; else NULL. */
    const char *(*export_expression)(const struct type *type);

    void (*check_url)(const struct database *database); /* optional; fails on bad usage */
    /* Returns the start of a struct of the driver's own, even if it has noted an error. */
    struct connection *(*open)(const struct database *database, enum access access);
    void (*close)(struct connection *connection);
    /* Optional: the process is failing, perhaps in a signal handler. */
    void (*abandon)(struct connection *connection);
    /* Optional, where the dialect has no way: waits for other loads of the table. */
    void (*take_turn)(struct connection *connection, const char *table);

    /* Runs statements. The answer is the last that has columns, and the last count of changes. */
    bool (*execute)(struct connection *connection, const char *sql, struct answer *answer);
    /* Optional: runs deferred constraints and triggers. */
    bool (*settle)(struct connection *connection);
    bool (*commit)(struct connection *connection);

    /* Adds a query's columns to the export, without running it, and sets its `from`. */
    bool (*describe)(struct connection *connection, const char *query, struct export *export);
    /* Optional, for an export of a `large_table`: divides it, or returns false with no error. */
    bool (*share_export)(struct connection *connection, const struct export *export,
                         struct share shares[SHARES]);
    bool (*start_export)(struct connection *connection, const struct export *export);
    /* Appends about `bytes` of rows as canonical CSV, or nothing at their end. */
    bool (*fetch)(struct connection *connection, struct buf *rows, size_t bytes);

    /* An error's `row` counts from the start of the batch or, for a driver that streams rows, from
     * the first that was added since the last end. */
    bool (*add_rows)(struct connection *connection, const struct destination *to,
                     const struct rowset *batch);
    bool (*end_rows)(struct connection *connection); /* optional */
    bool streams_rows; /* so an error may come after its batch has gone */
};

/* The start of a new connection. */
struct connection connection_of(const struct database *database);
/* Returns false. The message is the database's; `code` is its SQLSTATE, or another name for the
 * kind of error. */
bool connection_note_error(struct connection *connection, enum error_kind kind, const char *code,
                           const char *message);
/* The kind of error that a SQLSTATE stands for. */
enum error_kind error_kind_of(const char *sqlstate);

void answer_add_column(struct answer *answer, const char *name);
/* NULL data is NULL. */
void answer_add_value(struct answer *answer, struct span value);

#endif
