/* What differs between the databases when they are read. The strings are templates for FILL. */
#ifndef DL_READING_H
#define DL_READING_H

#include "sql/type.h"

struct reading {
    const char *prologue, *epilogue;
    const char *snapshot; /* starts a transaction that sees one moment throughout */
    const char *print;    /* prints the line {0} */

    /* Prints CSV rows. {0}: the fields, with `between_fields` between; {1}: what follows FROM. */
    const char *rows, *between_fields;
    /* The template for one field, given the column as {0}. */
    const char *(*field)(const struct type *type);
    const char *subquery;  /* {0}: a query */
    bool adds_empty_field; /* so that a NULL row can be told from the blank line after a result */

    /* Prints a query's columns: name, then type. {0}: the query, {1}: the same as a literal. */
    const char *describe;
    bool describes_with_tabs;

    /* A query of the columns that catalog.c lists. It is given two tests, to be put after a name:
     * {0} for a table's name in lower case, and {1} for its schema. */
    const char *catalog;
};

extern const struct reading reading_postgres, reading_sqlite, reading_mysql, reading_sqlserver;

static inline const struct reading *reading_of(const struct dialect *dialect)
{
    static const struct reading *const all[] = {[DIALECT_POSTGRES] = &reading_postgres,
                                                [DIALECT_SQLITE] = &reading_sqlite,
                                                [DIALECT_MYSQL] = &reading_mysql,
                                                [DIALECT_SQLSERVER] = &reading_sqlserver};
    return all[dialect->id];
}

#endif
