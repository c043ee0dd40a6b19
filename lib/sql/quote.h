/* All quoting of names and values for SQL. Nothing that it writes holds a line break, so data can
 * never look like a command to a client. */
#ifndef DL_QUOTE_H
#define DL_QUOTE_H

#include "sql/dialect.h"

struct table_name {
    const char *schema; /* may be NULL */
    const char *name;
};

/* Reads TABLE or SCHEMA.TABLE, where a part may be in double quotes, brackets or backticks. */
struct table_name table_name_parse(const char *text);
/* For people. */
const char *table_name_text(struct table_name table);

/* A name that the dialect's client could misread ends the process. */
char *quote_name(const struct dialect *dialect, const char *name);
char *quote_table(const struct dialect *dialect, struct table_name table);

/* Values must be UTF-8, and have no NUL. */
void quote_add_literal(struct buf *out, const struct dialect *dialect, struct span value);
char *quote_literal(const struct dialect *dialect, const char *value);
/* The value must be padded. */
void quote_add_for_copy(struct buf *out, struct span value);

/* Fills one of the dialect's templates about a table; `more` are {4} and on. */
char *fill_about(const char *template, const struct dialect *dialect, struct table_name table,
                 const struct strings *more);

#endif
