/* What differs between the databases' SQL. Everything else is written once, in terms of this.
 *
 * Strings here are templates for FILL. The target table always has the alias x, and a stage s. */
#ifndef DL_DIALECT_H
#define DL_DIALECT_H

#include "base/buf.h"

enum dialect_id {
    DIALECT_POSTGRES,
    DIALECT_SQLITE,
    DIALECT_MYSQL,
    DIALECT_SQLSERVER,
    DIALECT_COUNT
};

struct dialect {
    enum dialect_id id;
    const char *name;
    const char *default_schema; /* keeps a temporary table from hiding the target */
    const char *current_schema; /* an expression */
    const char *temporary;      /* {0}: a temporary table's bare name */

    /* The frame. */
    const char *prologue; /* makes dl_refusal(step, message) and dl_count(part, what, n) */
    const char *begin;    /* once staging is over */
    const char *refuse;   /* stops, with the first message in dl_refusal, if there is one */
    const char *report;   /* prints {0}, a query of one text column, bare */
    const char *commit, *rollback; /* {0}: how many rows dl_count should have */
    const char *failure;           /* a whole script that only fails */
    const char *interruption;      /* likewise, but may follow an unfinished statement */

    /* Staging. */
    const char *create_stage; /* {0}: stage, {1}: select list, {2}: target */
    const char *drop_stage;
    const char *begin_rows, *end_rows; /* around all of a stage's rows; {0}: stage */
    const char *end_batch;             /* between INSERTs, now and then */
    bool copies;                       /* rows go in COPY's text format, not in INSERTs */
    /* Loads a file in that format, where the client may. {0}: table, {1}: columns, {2}: the file as
     * a literal. It leaves any complaint in dl_refusal. Elsewhere the probe fails. */
    const char *load_file, *load_file_probe;
    size_t values_per_insert;  /* 0 for no limit */
    const char *binary;        /* {0}: hex digits */
    const char *after_staging; /* {0}: stage, {1}: the columns that it is searched by */
    bool stage_lacks_collation;

    /* Statements. {0}: target, {1}: stage, {2}: the join's condition, {3}: assignments. */
    const char *update, *delete;
    /* Where DELETE cannot join. {3}: the key's columns, {4}: what else a row must meet. */
    const char *delete_by_key;
    /* Deletes the rows in a scope. {0}: target, {1}: joins and WHERE, {2}: the columns that tell
     * its rows apart, which are `row_identity` where there is no key. */
    const char *delete_scope, *row_identity;
    const char *assigned; /* {0}: a column on the left of an assignment */
    /* {0}: stage, {1}: assignments, {2}: condition, {3}: each value assigned to itself */
    const char *update_stage;
    const char *insert; /* {0}: target, {1}: columns */
    const char *suspend_references,
        *resume_references; /* where each row is checked as it goes in */
    bool chains_changes; /* several changes can be one statement, with foreign keys checked at its
                            end */
    const char *row_count;

    /* About a table. {0}: the table; as literals, {1}: the same, {2}: its schema, {3}: its bare
     * name. */
    const char *lock;         /* {4}: the key's names, as literals */
    const char *check_target; /* a query for the reason that it cannot be loaded */
    /* Then {4}: the inserted columns' names, as literals. */
    const char *before_insert, *after_insert, *advance_sequences;
    /* Or {4}: a column, {5}: its name as a literal, {6}: a name to note it under, {7}: stage,
     * {8}: the stage's column. */
    const char *is_timestamp, *find_binary, *is_binary, *adopt_stored_type;

    /* Expressions. */
    const char *first_rows;               /* {0}: how many, {1}: what follows SELECT */
    const char *as_text, *binary_as_text; /* the second only where the first cannot take bytes */
    const char *concatenation, *concatenator;
    const char *same_or_both_null, *differs; /* {0}, {1}: two values */
    const char *flag;                        /* {0}: 0 or 1 */
    const char *utc;                         /* follows a time in UTC */
    const char *define,
        *defined; /* where text is not converted on assignment; {0}: name, {1}: value */
};

extern const struct dialect dialect_postgres, dialect_sqlite, dialect_mysql, dialect_sqlserver;

/* NULL if there is none. */
const struct dialect *dialect_named(const char *name);

/* Replaces {0} to {9}. What is put in is not looked at again. A NULL template gives "". */
char *fill_template(const char *template, const char *const *values, size_t count);
#define FILL(template, ...)                                                                        \
    fill_template(template, (const char *const[]){__VA_ARGS__},                                    \
                  COUNT_OF(((const char *const[]){__VA_ARGS__})))

#define ALL_OF(...) join_strings(STRINGS(__VA_ARGS__), " AND ")

#endif
