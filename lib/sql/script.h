/* A SQL script on its way to a client, which must fail if the script stops anywhere but at its end.
 *
 * Clients run whatever they have when their input ends, and exit with 0 if it happens to be valid.
 * So the script goes out in writes small enough for a pipe to take whole, each ending just after an
 * opening parenthesis. Even kill -9 then leaves the client with a statement that does not parse. */
#ifndef DL_SCRIPT_H
#define DL_SCRIPT_H

#include "io/output.h"
#include "sql/dialect.h"

struct script {
    const struct dialect *dialect;
    struct output *out;
    struct buf text; /* not yet written; append here */
    size_t checks, counts;
    bool in_copy;
};

/* Writes the prologue at once. */
struct script *script_open(const struct dialect *dialect, struct output *out);
/* Sends nothing yet, so that our own client does not wait for its first rows in a transaction. */
struct script *script_new(const struct dialect *dialect, struct output *out);
void script_add(struct script *script, const char *text);
/* Writes as much as may be written. */
void script_send(struct script *script);

/* Around rows in COPY's format, which psql knows to be unfinished. */
void script_begin_copy(struct script *script, const char *statement);
void script_end_copy(struct script *script);

const char *script_temporary(const struct script *script, const char *name);
/* Notes a reason to refuse the load if `query`, with one column named message, gives a row. */
void script_check(struct script *script, const char *query);
/* Stops the script if a check has found a reason. */
void script_refuse(struct script *script);
/* Notes a number, which script_counted can then refer to. */
void script_count(struct script *script, size_t part, const char *what, const char *number);
const char *script_counted(const struct script *script, size_t part, const char *what);

/* Ends the script, and writes all of it. The caller finishes the output. */
void script_close(struct script *script, bool commit);

#endif
