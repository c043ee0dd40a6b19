/* What the database says of a table's columns, in SQL, so that a printed script can ask too.
 * `table` is from table_parts, and c is a row of the dialect's column_facts. */
#ifndef DL_FACTS_H
#define DL_FACTS_H

#include "load/steps.h"

/* A condition: c is one of these columns. There must be at least one. */
const char *facts_is_among(const struct dialect *dialect, const struct strings *names);
/* A subquery: `aggregate` over the columns that meet `condition`. */
const char *facts_select(const struct parts *table, const char *aggregate, const char *condition);
/* A subquery: `value` for each such column, end to end; '' if there is none. */
const char *facts_join(const struct dialect *dialect, const struct parts *table, const char *value,
                       const char *condition);

/* Pieces of SQL about one column; the third may be NULL. */
struct pairing {
    const char *name, *first, *second, *third;
};

struct pairings {
    struct pairing *items;
    size_t count, capacity;
};

/* A fragment: one of the dialect's typed_ expressions for each pairing, in any order, less the
 * first `skipped_bytes`. */
const char *facts_compose(struct steps *steps, const struct parts *table, const char *expression,
                          const struct pairings *pairings, size_t skipped_bytes);

/* Asks which columns are of some kinds, as literals; facts_lists then tests the answer for one
 * name. */
const char *facts_ask_kind(struct steps *steps, const struct parts *table, const char *kinds);
const char *facts_lists(const struct dialect *dialect, const char *answer, const char *name);

/* Where zoned times are compared by the local clock, which repeats an hour each year: moves the
 * session to UTC if any of these columns is zoned. */
void facts_pin_zone(struct steps *steps, const struct parts *table, struct strings names);

const char *concatenate(const struct dialect *dialect, const struct strings *parts);

#endif
