/* What differs between the databases' SQL. Everything else is written once, in terms of this.
 *
 * Strings are templates (template.h), and each comment lists the parts that one may use. Statements
 * have no final semicolon, and NULL means that there is nothing to do. The table always has the
 * alias x, and a stage s. */
#ifndef DL_DIALECT_H
#define DL_DIALECT_H

#include "sql/template.h"
#include "sql/type.h"

#define TURN_WAS_STOPPED                                                                           \
    "the wait for the lock that another load of the table holds was stopped, or timed out"

/* How names and values are written. */
struct spelling {
    const char *name_quotes; /* the opening one and the closing one */
    /* Optional: why a client could misread the name, or NULL. */
    const char *(*why_unsafe)(const char *name);
    /* Writes nothing that holds a line break of the value's. */
    void (*add_literal)(struct buf *out, struct span value);
    void (*add_binary)(struct buf *out, struct span digits); /* if not as in x'00ff' */
    bool has_bare_booleans; /* a BIT would take '1' as the character's code */
    /* The end of a literal, name or comment of the dialect's own that starts at `at`, or
     * NULL. Those of standard SQL need not be known. */
    const char *(*skip_token)(const char *sql, const char *at);
};

/* What --create declares. Types may have {size} and {scale}. */
struct declarations {
    const char *smallint, *integer, *bigint, *decimal, *real, *double_precision, *boolean;
    const char *date, *time, *timestamp, *zoned, *uuid;
    const char *binary, *text;
    const char *varchar, *padded,
        *varbinary;         /* these have limits; the third is only for an index */
    const char *numbers[4]; /* ever wider, for numbers of no known size; the last is NULL */
    int most_digits, most_scale, most_fraction, most_varchar; /* the third is of a second */
    int most_indexed;   /* characters of text in one index; 0 if there is no such limit */
    int row_characters; /* likewise, of all the bounded text in a row */
    size_t longest_name;
    bool has_nan, zoned_ends_in_2038;
    const char *exact_collation; /* for text in an index, if the default would ignore case */
    const char *table_options;

    const char *serial; /* follows the type of a column that the database numbers, from {start} */
    const char *table_start;  /* optional: a table's option that says where from */
    const char *serial_index; /* optional: {column}, which needs an index of its own */
    const char *rowid; /* if set, only a primary key of one column, of this type, can be numbered */
    const char *now, *today, *truth[2]; /* defaults; the first has {scale} */
    const char *create_schema; /* optional: {statement_literal}, if that must run on its own */
    const char *lacks_schema;  /* optional, a condition on {schema_literal}: it can be made, and is
                                  not there */
    /* {table} or {bare}, {name}, {columns}; {not_null} is WHERE for those that may be NULL, or "".
     */
    const char *add_unique;
    bool constraints_are_inline; /* a table gets its primary and foreign keys when it is made */
    bool has_few_cascades;       /* it refuses actions that might reach a table by two paths */
};

#define STANDARD_DECLARATIONS                                                                      \
    .smallint = "smallint", .integer = "int", .bigint = "bigint",                                  \
    .decimal = "decimal({size},{scale})", .date = "date"

/* Expressions. */
struct phrases {
    const char *as_text,
        *binary_as_text; /* {value}; the second where the first cannot take bytes */
    const char *exact;   /* {value}, in a form that is equal only to the same value */
    const char *same_or_both_null, *differs;  /* {left}, {right} */
    const char *later;                        /* {left} is a later time than {right} */
    const char *concatenation, *concatenator; /* {list}; what stands between its items */
    const char *aggregation;                  /* joins every row's {value}, with nothing between */
    /* A table v(name, first, second, third) of {rows}, and what stands between them. */
    const char *pairings, *between_pairings;
    /* The value at {position} in the list {given}; NULL where rows come as text anyway. */
    const char *given_value;
    const char *prefix;         /* the first {length} characters of {value} */
    const char *contains;       /* {list} has {item} in it */
    const char *first_rows;     /* {count} rows of SELECT {rest} */
    const char *flag;           /* {value}, for a column of the {kind} */
    const char *flag_as_text;   /* {value} */
    const char *join_unindexed; /* optional: goes before a query that joins temporary tables */
    const char *utc;            /* follows a time in UTC */
};

/* Questions about a table. Each may use the parts of table_parts (quote.h). Some also have
 * {inserts}, {updates} and {deletes}: 1 for what the load may do, else 0. */
struct questions {
    /* A query with a row for each column:
     *   name, quoted   its name as it is, and as SQL
     *   kind           time, zoned, text, number, bit, binary or other
     *   width          how much of "2024-03-31 10:00:00.000001" it keeps
     *   default_text   its default, without quotes or casts
     *   is_carried     1 if it can be written, and makes no value of its own for a new row */
    const char *column_facts;
    /* For a database in which no one comparison suits every type. Each is an expression over a row
     * c of column_facts, and two pieces of SQL, v.first and v.second. It gives SQL:
     *   differs     " OR ..." for two values that differ
     *   exact       ", ... AS second" for the value `first`, as phrases.exact
     *   assignment  ", first = second", or nothing for a column that cannot be assigned */
    const char *typed_differs, *typed_exact, *typed_assignment;
    /* Likewise, for one that takes rows best as text, into a table of their own:
     *   declaration  "; first type", where `first` adds a column to the stage
     *   conversion   ", ... AS second" for `first`, which is "text" or "bytes" as v.third says */
    const char *typed_declaration, *typed_conversion;
    /* Likewise: " WHEN ..." and then v.third, where the text `first` would not be kept. `second` is
     * that value as it was staged, or "" if `first` is bytes. This and the conversion have
     * {may_round} and {may_truncate}, as 1 or 0. */
    const char *typed_loss;
    /* Likewise: ", ..." which is 1 if the time `first` is in an hour that the clocks repeat. */
    const char *typed_ambiguity;
    /* Optional, over a row c: SQL that, with text and ")", gives a value that it can be assigned.
     */
    const char *typed_opening;
    /* A query that waits for other loads of the table, which need not exist, and gives a `message`
     * if it could not. This and statements.take_turn have the parts of statements.limit_waits. */
    const char *turn;
    /* Whether locks on rows are enough: a unique index on NOT NULL columns, all among {key_names},
     * keeps a key from coming twice. {locks} is 1 if any row is to be locked. */
    const char *key_is_enforced;
    /* A subquery: locks the rows x that meet {condition} with some s, and gives the COUNT of
     * {counted}. The second is optional, for rows that are to be deleted. */
    const char *lock_rows, *lock_doomed_rows;
    /* Optional: gives a condition on a table's row x, that nobody has written it since now. */
    const char *is_untouched;
    /* A query for the `name` and `definition` of each CHECK that is in force; see find_checks. */
    const char *checks;
    /* A query that gives a `message` if the table cannot be loaded safely. */
    const char *obstacle;
    const char *is_view,
        *view_obstacle; /* a condition, and a costly such query for when it holds */
    /* Whether something of the user's runs when it is changed: a trigger, a rule, a view. */
    const char *has_code;
    /* Whether that code could change its other rows; NULL if it always could. */
    const char *code_reaches;
    /* Whether a change to it can cascade to a table that has code, or to the table that
     * {other_literal}, {other_schema_literal} and {other_name_literal} name. */
    const char *cascade_reaches;
    /* Optional: how many rows of any table the transaction has deleted, or cut from a parent. */
    const char *rows_removed;
    const char *trigger_deletes; /* where that is unknown: whether a delete's trigger deletes too */
    /* A select list that stands for all of x's values. It may have {columns}: `image_of_column`, an
     * expression over column_facts, for every column. */
    const char *image, *image_of_column;
};

/* Statements. Each may use the parts of table_parts, and {stage}. */
struct statements {
    const char *session;       /* sets everything that results depend on */
    const char *begin;         /* starts the transaction, unless `session` has */
    const char *begin_briefly; /* starts one for staging, unless `session` has */
    const char *limit_waits;   /* for locks: {milliseconds}, or {seconds} rounded up */
    const char *take_turn;     /* where questions.turn cannot; {number} is unique in the load */
    const char *before_locks;  /* {key_names}, as literals */
    const char *lock_table;    /* keeps other writers out, unless `begin` does */
    /* Where `begin` does: these let them in again, before anything has been changed. */
    const char *share_tables[2];
    const char *pin_zone; /* makes the session's zone UTC if {condition} */

    const char *create_stage; /* dl_op, dl_line and the select list {columns} */
    /* For rows that come as text: makes the table {name} with {columns}, each of which is
     * declarations.text or .binary. Then `create_stage` only confirms that its {columns} exist, and
     * the second statement, followed by a name and a type, adds each. */
    const char *create_text_stage, *add_to_stage;
    const char *text_stage_type; /* if not declarations.text */
    const char *given_column;    /* {staged}, an empty column of text in a select list */
    const char *old_column;      /* {value} in that list, where it must take NULL */
    const char *begin_zoned_rows, *end_zoned_rows; /* around rows that may have times in UTC */
    const char *begin_zoned_update; /* {tests}, by typed_ambiguity; end_zoned_rows follows it */
    /* An index {name} on {columns} of the temporary table {rows}, whose own name is {bare}. Where
     * that cannot be, the second is {line_index} in the statements that make a stage. */
    const char *create_index, *line_index;
    const char *after_staging; /* {columns} are what it is searched by */
    /* Gives the stage's {staged} the storage class that the untyped {column} has, if {condition}.
     */
    const char *adopt_stored_type;
    const char
        *update_stage; /* {assignments}, {condition}; {unchanged} assigns values to themselves */
    const char *copy_rows; /* makes the temporary table {name} of SELECT {columns} FROM {rest} */
    const char *create_images;  /* a temporary table {name} for a dl_line and an `image` */
    const char *image_column;   /* its column; NULL if it has the same ones as the table */
    const char *drop_temporary; /* {name} */

    /* These have {rows}: the table, perhaps without those that inherit from it. */
    const char *update;   /* {assignments} where x and s meet {condition} */
    const char *assigned; /* {column}, on the left of an assignment */
    /* Where x and s meet {condition}. If it cannot join: {key} is x's key, and {scope} is what else
     * a row must meet. */
    const char *delete;
    /* The rows in {scope}, which is joins and WHERE; the second is optional, for WHERE alone.
     * {identity} tells rows apart, and is `row_identity` where there is no key. */
    const char *delete_scope, *delete_filtered, *row_identity[3];
    /* Where there is no `row_identity`: {count} of the rows that meet {condition}, which has no
     * alias. */
    const char *delete_some;
    const char *insert; /* {columns}; a query or VALUES follows */
    /* These have {names}: the written columns' names, as literals. */
    const char *before_insert, *after_insert;
    const char *sequence_advances; /* an expression that gives a statement, or the empty string */
    const char *after_advances;
    const char *defer_references; /* optional: until the commit, those that can be */
    const char *suspend_references,
        *resume_references; /* where each row is checked as it goes in */
};

/* A type, and what column_facts has as the `affinity` of its columns. */
struct candidate {
    const char *kind;
    struct type type;
};

enum { MOST_CANDIDATES = 3 };

struct dialect {
    const char *default_schema; /* keeps a temporary table from hiding the target */
    const char *current_schema; /* an expression */
    const char *temporary;      /* {name} */
    const char *without_heirs;  /* {table}, without those that inherit from it */

    bool chains_changes; /* several can be one statement, with foreign keys checked at its end */
    bool stage_lacks_collation;
    bool triggers_only_watch; /* none can alter a row before its constraints are checked */
    bool ddl_commits;
    bool stamps_unassigned;    /* an update may set a column of times that it does not name */
    bool is_dynamically_typed; /* any column can hold any kind of value, and none is a time */
    bool takes_rows_as_text;   /* see load/text_stage.h */
    bool always_stages;        /* even the rows for an empty table */

    /* From a declaration such as "numeric(10,2)". */
    struct type (*type_declared)(const char *declaration);
    /* Optional, for what it exports beyond ISO 8601 and reads back with no doubt about the meaning:
     * appends an ordinary time that is otherwise the same. False for anything else. */
    bool (*ordinary_time)(struct buf *out, struct span value, const struct type *type);
    /* Optional, where a `definition` of questions.checks is the whole table's: its conditions. */
    struct strings (*find_checks)(const char *definition);
    /* Where it has no typed_loss: each type that can lose a value, ending with a NULL kind. */
    const struct candidate *candidates;

    const struct spelling *spelling;
    const struct declarations *declarations;
    const struct phrases *phrases;
    const struct questions *questions;
    const struct statements *statements;
};

#endif
