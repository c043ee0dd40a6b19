/* Checks that say which row they are about. */
#ifndef DL_REFUSAL_H
#define DL_REFUSAL_H

#include "load/load.h"

/* An expression for a message about the table. The template's parts are expressions, and the rest
 * of it is text. */
const char *refusal_message(const struct load *load, const char *template,
                            const struct parts *parts);
const char *refusal_number(const struct load *load, const char *number);

/* A check's query: this message, FROM `rest`. */
const char *refusal_query(const struct load *load, const char *template, const struct parts *parts,
                          const char *rest);
/* Refuses the load if the condition holds. */
void refuse_if(const struct load *load, const char *condition, const char *template,
               const struct parts *parts);

/* A way in which a staged row can be wrong. Its text may use {key}, as in: id = 7 (line 3 of "a").
 */
struct row_fault {
    const char *condition; /* "" if it cannot happen */
    const char *text;
};

/* A query for the rows of `from` that have any of the faults, in one pass. */
const char *refusal_of_rows(const struct load *load, const char *from,
                            const struct row_fault *faults, size_t count);
/* A query for the last row of each key that `from` has twice. The text may also use {count}. A
 * key that is also to be deleted has no line, and so is never just rejected. */
const char *refusal_of_key_groups(const struct load *load, const char *text, const char *from);
/* Rejects the rows that one of those two finds, if rows are set aside; else refuses the load. */
void refuse_rows(const struct load *load, const char *query);

#endif
