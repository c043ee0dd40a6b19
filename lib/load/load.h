/* One table's part in a list of steps: its rows are staged, checked in the database, and applied.
 *
 *   struct load *load = load_begin(steps, 0, &settings, &delta->columns);
 *   load_stage_all(load, delta);
 *   loads_apply(steps, &load, 1, false);
 */
#ifndef DL_LOAD_H
#define DL_LOAD_H

#include "base/bitset.h"
#include "delta/op.h"
#include "key/key.h"
#include "load/scope.h"
#include "sql/fit.h"
#include "sql/table.h"

/* How many rows may be deleted, or rejected. With neither set, the brake's default applies. */
struct row_limit {
    bool in_rows, in_percent;
    double most;
};

static inline bool row_limit_is_given(struct row_limit limit)
{
    return limit.in_rows || limit.in_percent;
}

/* The default: so many rows or such a share, whichever is more, but never all. */
enum { ROWS_ALWAYS_ALLOWED = 10, PERCENT_ALLOWED = 20 };

enum reload {
    RELOAD_NONE,
    RELOAD_REPLACES, /* every row in the extent is deleted before any is loaded */
    RELOAD_REMOVES,  /* likewise, but the rows given are only proof that a copy exists */
};

/* What is known of a column from comparing a source with it. */
struct column_note {
    bool is_ignored; /* written, but no reason to update its row */
    bool is_trusted; /* its values come from a column of the same type */
    bool is_tagged;  /* see sql/tagged.h */
    bool is_loose;   /* in the key, and only the database can say which values are equal */
};

/* For a table with no key: rows to delete, which are known by a checksum of their values. */
struct surplus {
    const char *of_row, *of_bare_row, *of_staged; /* that checksum: of x, with no alias, and of s */
    struct copies {
        const char *checksum;
        uint64_t doomed, all; /* how many such rows are to go, and are there */
    } * items;
    size_t count, capacity;
};

/* What a delta has that shows which of the table's rows the source did not pair with. */
enum witnesses { WITNESS_NONE, WITNESS_DELETES, WITNESS_UNCHANGED };

struct load_settings {
    struct table_name table;
    const struct rules *rules;
    struct scope scope;
    enum op op; /* of every row of a plain table; OP_UNCHANGED for a delta */
    bool apply_deletes, no_insert, no_update;
    struct row_limit delete_limit;
    struct strings keep, overwrite, fixed;
    struct fit_settings fit;

    /* For a caller that has read the table's catalog entry and made the delta itself. */
    const struct table *catalog;
    const struct references *actions; /* every foreign key in the database that acts on a child */
    const char *origin;               /* the delta's second column is a line in this input */
    size_t value_count;               /* how many columns come between that and any old values */
    bool into_empty_table;            /* so rows may go straight in */
    bool without_heirs;               /* rows of tables that inherit from it are not its own */
    bool is_new;                      /* this run has made the table */
    /* Those of a new table that its catalog entry leaves out, though they are there already. */
    struct references inline_references;
    bool refers_ahead;          /* to a table that is loaded after it */
    const char *joins, *filter; /* an extent that the scope cannot say; each follows the alias */
    enum reload reload;
    bool has_hidden_references;      /* `actions` may lack some */
    bool is_own_source;              /* so the source holds no copy of what is removed */
    const struct column_note *notes; /* per column of the table */
    enum witnesses witnesses;        /* if the key is loose; see reconcile.h */
    struct surplus *surplus;
    const char *is_untouched; /* optional: questions.is_untouched, from before the table was read */
    struct rejects *rejects;  /* bad rows are noted here; if it keeps them, the rest are loaded */
    bool takes_rejected;      /* only rejected inserts are staged; see set_aside_spare */
    /* A new row must meet --where, which could have chosen the source's rows too. */
    bool stays_in_scope;
    bool only_compares; /* nothing is locked or changed, so there is no brake */
    bool is_exact;      /* the rows are those of a saved delta */
};

/* Whether `joins` or `filter` narrows the table. */
static inline bool load_has_criteria(const struct load_settings *settings)
{
    return settings->joins && (*settings->joins || *settings->filter);
}

struct load_column {
    const char *name, *quoted;
    const char *staged;     /* NULL if the delta has only its old value */
    const char *staged_old; /* NULL if the delta lacks that */
    size_t field, old_field;
    struct type type;
    unsigned rule_flags;
    const char *is_binary, *is_bit; /* SQL that says so, where it may be and that matters */
    bool is_key, is_kept, is_overwritten, is_fixed, follows_spelling;
    bool is_ignored, is_trusted, is_loose, is_picky, is_identity;
    size_t judged_as; /* its place among the columns that the database judges, from 1; else 0 */
    bool has_null;    /* in some staged row */
};

/* Rows of another table that a foreign key's action deleted or changed. */
struct cascade {
    const struct reference *reference; /* one of that table's */
    const char *rows;                  /* NULL if they could not be counted */
    bool is_whole_table;               /* for now; what is left of it is still to be taken off */
};

struct load {
    struct steps *steps;
    const struct dialect *dialect;
    const struct load_settings *settings;
    size_t part;
    const char *rows, *stage, *origin; /* `rows` is the table, for reading or changing its rows */
    const char *text_stage;            /* if set, rows are sent here, and converted from it */
    const struct parts *parts;         /* those of table_parts, and {rows} and {stage} */
    struct load_column *columns;       /* those that have only an old value come last */
    size_t column_count, key_count;
    size_t count_with_old;
    bool is_direct;    /* rows go straight into the table */
    bool deletes_last; /* rows that refer to them may be about to change */

    size_t judged_count, given_columns;
    const char **losses; /* per column and candidate type: a value that it would not keep */
    struct buf candidate_scratch;

    uint64_t staged[OP_COUNT], left_out[OP_COUNT], rows_in_stage;
    bool is_reconciled;
    size_t withdrawn;       /* how many of the rejects are known to be out of the stage */
    bool withholds_deletes; /* a rejected row's key could not be read */
    struct bitset suspects; /* lines that break a constraint, unless some trigger mends them */
    struct {
        struct parked {
            int64_t line;
            const char *reason;
        } * items;
        size_t count, capacity;
    } parked;
    bool settles_each;     /* see struct trial */
    const char *respelled; /* a temporary table */
    struct staging *staging;
    struct strings temporaries;
    size_t indexes_made;
    struct comparison_memo **comparisons;

    /* The answers to steps, once the table is locked. */
    struct scope_tests scope;
    struct bookkeeping *bookkeeping;
    struct proof *proof;
    const char *rows_not_locked;
    const char *doomed; /* a temporary table; see surplus.h */
    bool is_as_read;    /* every row to be updated or deleted is locked, and is untouched */
    struct insertion *new_versions;
    const char *clear_joins, *clear_filter; /* find the rows that a reload clears */
    const char *new_rows, *revivals, *fills, *versions, *updated, *deleted, *cleared;
    struct {
        struct cascade *items;
        size_t count, capacity;
    } cascades;
};

/* Waits until no other load has any of the tables. They are sorted, so that two loads cannot wait
 * for each other. When steps are run, call this before reading the tables; a script does it itself.
 */
void loads_take_turns(struct steps *steps, struct table_name *tables, size_t count);

/* `header` is the delta's. */
struct load *load_begin(struct steps *steps, size_t part, const struct load_settings *settings,
                        const struct columns *header);
void load_stage(struct load *load, const struct block *rows);
void load_end_staging(struct load *load);
/* Both, for all of a reader's rows. */
void load_stage_all(struct load *load, struct reader *rows);

/* Locks, checks and changes all the tables, and proves the result. Only the commit is left. Parents
 * come first in `loads`. */
void loads_apply(struct steps *steps, struct load **loads, size_t count, bool is_dry_run);

/* The same in parts, in this order, for a caller that has work to do between them. */
void loads_check(struct steps *steps, struct load **loads, size_t count);
/* Sets aside the rows that are foreseen to break a constraint, and works out the changes. */
void loads_screen(struct load **loads, size_t count);
void loads_plan(struct steps *steps, struct load **loads, size_t count);
/* False if rows were, or are still to be, rejected. Then take back all that was done since
 * loads_screen, and go on from there. */
bool loads_change(struct steps *steps, struct load **loads, size_t count);
void loads_prove(struct steps *steps, struct load **loads, size_t count, bool is_dry_run);
/* In place of the last three, if it `only_compares`. */
void load_foresee(struct load *load);

/* Once it is planned: what follows FROM for some staged rows s, or NULL if there are none. A
 * delete's s.dl_line is its place among the deletes, negated. */
struct load_fates {
    const char *updated, *versioned; /* the updates that change something */
    const char *respelled;           /* inserts whose key is in the table, spelled another way */
    const char *cancelled;           /* the deletes of those keys, and those withheld */
};

struct load_fates load_fates(const struct load *load);
/* Afterwards: how many rows were inserted, updated or deleted, as an answer. */
const char *load_changed(const struct load *load, enum op op);

#endif
