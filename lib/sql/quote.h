/* All quoting of names and values for SQL. Nothing that it writes holds a line break of the data's,
 * so data can never look like a command to a client. */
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
/* The table, as it is named to read or change its rows. */
char *quote_rows(const struct dialect *dialect, struct table_name table, bool without_heirs);
/* The value must be UTF-8. */
char *quote_literal(const struct dialect *dialect, const char *value);

/* For each byte, the two that replace it, or none. */
typedef char escapes[256][2];
extern const escapes quote_doubled, quote_backslashed;
void quote_add_escaped(struct buf *out, const char *before, struct span value, const escapes table,
                       const char *after);

/* The end of the literal or name that starts at `at`, and of a run that goes on to `end`. */
const char *quote_skip(const char *at, bool has_escapes);
const char *quote_skip_to(const char *from, const char *end);

/* {table} and {column_facts}; and as literals {table_literal}, which is the same, {schema_literal}
 * and {name_literal}. */
const struct parts *table_parts(const struct dialect *dialect, struct table_name table);

#endif
