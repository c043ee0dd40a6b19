/* Reads rows out of a database, losing nothing. */
#ifndef DL_EXPORT_H
#define DL_EXPORT_H

#include "csv/reader.h"
#include "db/connection.h"
#include "sql/table.h"

struct export_column {
    const char *name;
    struct type type;
    const char *expression; /* if it is not x's column of that name */
};

/* What to read. */
struct export
{
    const char *name;  /* for messages */
    const char *from;  /* what follows FROM, with the columns under the alias x */
    const char *query; /* if set, it gives the same rows as they are */
    struct export_column *items;
    size_t count, capacity;
    const struct table_name *large_table; /* if set, all of it is wanted, in any order */
};

/* The flagged columns of a table, or all for NULL. */
struct export export_of_table(const struct table *table, const bool *wanted, const char *from);
/* Asks the database for the query's columns. */
struct export export_of_query(struct connection *connection, const char *query);
/* Keeps kinds of value apart, where a column can hold any; see sql/tagged.h. */
void export_tag(struct export *export, const struct dialect *dialect);
/* Adds a WHERE clause, unless the condition is "". */
void export_narrow(struct export *export, const char *condition);
/* Any `count` of its rows. */
struct export export_first_rows(struct export export, const struct dialect *dialect, size_t count);

struct strings export_names(const struct export *export);
/* What is selected for a column. */
const char *export_value(const struct connection *connection, const struct export_column *column);
const char *export_statement(const struct connection *connection, const struct export *export);

/* The rows as canonical CSV. The query starts when they are first read, and has the connection
 * until they end. */
struct input *export_input(struct connection *connection, const struct export *export);
/* The same, parsed. Line 2 is the first row, as if there were a header. */
struct reader *export_open(struct connection *connection, const struct export *export);

#endif
