/* A load is one list of steps, which is either printed for a client (script/script.h) or run on a
 * connection (db/run.h). Each step is taken as it is added, so rows stream.
 *
 * For a delta that updates row 1 and deletes row 3 of t, the list is, in outline:
 *
 *   statement  CREATE TEMP TABLE dl_stage0, with t's types
 *   rows       U,1,Ann and D,3,Cy
 *   begin, and a statement that locks t
 *   check      a key that comes twice, or that does not match one row
 *   number     whether t has triggers                        -> A
 *   when A     copy the rows that the delta does not name
 *   change     DELETE ...; UPDATE ...                        -> how many
 *   when A     check that those rows are as they were, and that 1 and 3 are as planned
 *
 * A step that asks something returns its answer as SQL, for later steps to use. When the list is
 * run that is the value itself. When it is printed, it is a variable of the client's.
 *
 * A table changes only inside the transaction, which never begins under a condition, and every
 * condition is ended. The checked build asserts all three. */
#ifndef DL_STEPS_H
#define DL_STEPS_H

#include "csv/rejects.h"
#include "load/trial.h"
#include "sql/rowset.h"

enum step_kind {
    STEP_STATEMENT,
    STEP_BEGIN,    /* the transaction starts */
    STEP_CHANGE,   /* a statement that changes the table; answers with the number of rows */
    STEP_SETTLE,   /* deferred constraints and triggers run now */
    STEP_CHECK,    /* a query with one column, message; a row is a reason to refuse the load */
    STEP_REFUSE,   /* by here, any such reason has stopped the load */
    STEP_NUMBER,   /* an expression */
    STEP_TEXT,     /* an expression; its answer is a literal of no particular type, or NULL */
    STEP_FRAGMENT, /* an expression that gives SQL */
    STEP_WHEN,     /* a condition, not known to fail, for the steps up to STEP_END_WHEN */
    STEP_END_WHEN,
    STEP_REPORT, /* an expression to print */
};

/* No UTF-8 has these bytes. One stands in a change where a further test of s may go, as " AND ...".
 * The other stands on both sides of a fragment's name, until that is known. */
#define STEP_MORE_TESTS "\xfd"
#define STEP_FRAGMENT_MARK "\xfe"

struct step {
    enum step_kind kind;
    const char *sql;

    /* For a change: if set, the changes are in this WITH clause, and `sql` is the number. */
    const char *with;
    /* For a check that is run, and has a second column, dl_line: these take its rows. */
    struct rejects *rejects;
    /* For STEP_SETTLE: checks that say which row broke a foreign key. If it `is_optional`, a row's
     * fault does not end the load, and the answer is NULL. */
    struct strings explanations;
    /* For a fragment: a message, for a client that can take only an empty one. */
    const char *refusal;
    /* For a number: the load goes on without it if the database refuses, and the answer is NULL. */
    bool is_optional;
};

struct steps {
    const struct dialect *dialect;
    const char *(*take)(struct steps *steps, const struct step *step);
    /* No step may come between the first batch and the end of the rows, and there may be none. */
    void (*add_rows)(struct steps *steps, const struct destination *to, const struct rowset *batch);
    void (*end_rows)(struct steps *steps);

    /* Only where steps are run. The first gives every value of a query's result, row after row;
     * with `is_optional`, a query that the database refuses has none. */
    struct strings (*values)(struct steps *steps, const char *query, bool is_optional);
    const char *(*run_trial)(struct steps *steps, const struct trial *trial);

    uint32_t lock_milliseconds; /* the longest wait for a lock; 0 leaves that to the database */
    bool is_run;                /* answers are values */
    bool stages_before_begin;   /* rows cannot be sent inside the transaction */
    bool is_begun;
    size_t open_conditions;
    bool has_changes; /* so the transaction cannot be started afresh */
    /* Goes just after FROM in a step that is costly, for a client that cannot skip steps. */
    const char *gate;
};

/* The statements that start a session. */
const char *steps_session(const struct dialect *dialect, uint32_t lock_milliseconds);
/* The parts of statements.limit_waits. */
const struct parts *steps_wait_parts(uint32_t lock_milliseconds, const struct parts *more);

/* Answers with how many rows its counted change had, or NULL if it has none. */
const char *steps_change(struct steps *steps, const struct trial *trial);
/* Nothing is done for NULL or "". */
void steps_statement(struct steps *steps, const char *sql);
/* Nothing is done the second time. */
void steps_begin(struct steps *steps);
void steps_check(struct steps *steps, const char *query);
void steps_refuse(struct steps *steps);
const char *steps_number(struct steps *steps, const char *expression);
/* How many rows there are FROM `rest`. */
const char *steps_count(struct steps *steps, const char *rest);
const char *steps_text(struct steps *steps, const char *expression);
/* Answers 1 or 0. */
const char *steps_whether(struct steps *steps, const char *condition);
/* 1 for 0, and 0 for 1. */
const char *steps_not(const char *answer);
/* Whether any of the numbers is not 0, or might not be. If so, call steps_end_when later. */
bool steps_when(struct steps *steps, const struct strings *numbers);
void steps_end_when(struct steps *steps);
/* The sum of some numbers, any of which may be NULL. */
const char *steps_sum(const struct strings *numbers);

const char *steps_temporary(const struct steps *steps, const char *name);
/* A query for one row of a check's. */
const char *steps_first_reason(const struct steps *steps, const char *columns, const char *query);
/* The statement with `tests` at each STEP_MORE_TESTS. */
char *step_with_tests(const char *sql, const char *tests);

#endif
