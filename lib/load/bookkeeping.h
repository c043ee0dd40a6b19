/* The columns that a load maintains itself: a history's dates and flag, and a soft delete's mark.
 */
#ifndef DL_BOOKKEEPING_H
#define DL_BOOKKEEPING_H

#include "load/load.h"

/* What each is set to, as SQL. What is not used is NULL. */
struct bookkeeping {
    const char *from, *to, *open_end;
    const char *current, *closed;
    const char *live, *deleted;
    const char *not_inferred;
};

struct bookkeeping *bookkeeping_ask(const struct load *load);
/* The column's `kind` in column_facts, as an answer. */
const char *bookkeeping_ask_kind(const struct load *load, const char *name);

enum event { EVENT_NEW, EVENT_CLOSE, EVENT_DELETE, EVENT_REOPEN, EVENT_FILL };

/* What a row's column is set to then, or NULL if it is not. */
const char *bookkeeping_value(const struct load *load, enum event event, const char *name);
/* The columns and the values that a new row has. */
void bookkeeping_of_new_row(const struct load *load, struct strings *columns,
                            struct strings *values);
const char *bookkeeping_assignments(const struct load *load, enum event event);

/* Conditions on x, each "" without a history by dates. */
const char *began_before_as_of(const struct load *load);
const char *began_after_as_of(const struct load *load);
/* A row with s's key, not live, that an insert reopens; "" if there can be none. */
const char *is_revivable(const struct load *load);

/* Refuses versions that would overlap, and a soft-delete flag that means the opposite. */
void bookkeeping_check(const struct load *load);

#endif
