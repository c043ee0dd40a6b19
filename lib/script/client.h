/* How a database's own client is told to take each kind of step. Strings are templates, and end
 * with their own line ends. NULL means that there is nothing to print. */
#ifndef DL_CLIENT_H
#define DL_CLIENT_H

#include "script/script.h"

struct client {
    /* Has {session}, the dialect's. Makes dl_refusal(step, message). */
    const char *prologue;
    const char *begin; /* {begin}, the dialect's */
    const char *settle;
    const char *refuse; /* stops, with the first message in dl_refusal; {name} is a new variable */
    const char *report; /* prints the expression {sql}, bare */
    /* For a client that may carry on after an error: this notes that a check ran, as
     * `count_rows` does for a change. The commit has {steps}: how many of both there were. */
    const char *after_check;
    const char *commit, *rollback;
    const char *failure;      /* a whole script that only fails */
    const char *interruption; /* likewise, but may follow an unfinished statement or row */
    /* It fails by itself wherever a script ends early, so writes need not end in mid-statement. */
    bool knows_unfinished;
    bool stages_before_begin;

    /* Answers are kept in variables, each with a {name}. */
    const char *declare_number, *declare_text;
    const char *assign;      /* {with}, {sql}; a statement, without its end */
    const char *assign_text; /* likewise, if text needs another way */
    const char *end_of_assign;
    const char *answer;     /* the variable's value */
    const char *count_rows; /* makes a variable of how many rows the last statement changed */

    /* Steps are skipped by `when` {condition} and `end_when`, whose {unset} is `unset` for each
     * variable between them. Failing that, by `dynamic`. Failing that, by `gate` (see steps.h). */
    const char *when, *end_when, *unset, *gate;
    /* Fragments stand in a statement as their `answer`. Or else this runs a statement that is built
     * by the expression `text`, if `condition`, which may be NULL. With neither, none can be used.
     */
    bool expands_fragments;
    void (*dynamic)(struct script *script, const char *text, const char *condition);

    void (*add_rows)(struct script *script, const struct destination *to,
                     const struct rowset *batch);
    const char *end_rows;
    /* Follows each statement before the transaction, since the next may depend on what it made. */
    const char *after_definition;
};

/* An `add_rows` that prints INSERTs of at most so many rows. */
void script_add_inserts(struct script *script, const struct destination *to,
                        const struct rowset *batch, size_t most_rows);

#endif
