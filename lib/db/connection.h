/* A conversation with a database. */
#ifndef DL_CONNECTION_H
#define DL_CONNECTION_H

#include "db/database.h"
#include "sql/rowset.h"

enum access {
    ACCESS_READ,
    ACCESS_COMPARE, /* reads, and writes only to temporary tables */
    ACCESS_WRITE,
    ACCESS_CREATE,
};

enum error_kind {
    ERROR_NONE,
    ERROR_OTHER,
    ERROR_IN_ROW, /* a value, a constraint or a trigger: some row is at fault */
    ERROR_LOST,   /* the server may or may not have done it */
};

struct error {
    enum error_kind kind;
    const char *code;
    const char *message; /* safe for a terminal, and without the password */
    uint64_t row;        /* from 1, or 0 if it is not known */
};

/* A small result. */
struct answer {
    struct strings names;
    struct strings values; /* row after row, with NULL for NULL */
    uint64_t changed;
};

struct connection {
    const struct database *database;
    const struct dialect *dialect;
    const struct driver *driver;
    struct error error; /* the last one */
    struct connection *next;
};

struct connection *connection_open(const struct database *database, enum access access);
/* For one that has just been opened to read: from here, all its queries see one moment. */
void connection_hold_still(struct connection *connection);
/* Whether that is the same database, however it is named. */
bool connection_leads_to(struct connection *connection, const struct database *other);
/* Whether the catalog may hide tables of the schema from this user. */
bool connection_hides_tables(struct connection *connection, const char *schema);
/* Whatever is not committed is rolled back. */
void connection_close(struct connection *connection);

/* `answer` may be NULL. */
bool connection_try(struct connection *connection, const char *sql, struct answer *answer);
struct answer connection_ask(struct connection *connection, const char *sql);
/* Fails with what the database said, and then `more`, which may be NULL. */
noreturn void connection_fail(const struct connection *connection, const char *more);
/* Likewise, and says which line of the input has the row, unless that is 0. */
noreturn void connection_fail_at(const struct connection *connection, const char *origin,
                                 uint64_t line);

/* Savepoints, which nest only under different names. The first two are false if there is no
 * transaction left, and then keep the error that ended it. */
bool connection_mark(struct connection *connection, const char *name);
bool connection_return_to(struct connection *connection, const char *name);
void connection_forget(struct connection *connection, const char *name);
/* Like connection_try, but a refusal leaves a transaction as it was. `is_begun` says whether one
 * has been started since the session was. */
bool connection_probe(struct connection *connection, bool is_begun, const char *sql,
                      struct answer *answer);

void answer_free(struct answer *answer);
size_t answer_rows(const struct answer *answer);
/* NULL for NULL, and where there is no such column. */
const char *answer_value(const struct answer *answer, size_t row, const char *column);

#endif
