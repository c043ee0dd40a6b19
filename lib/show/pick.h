/* Picks a view's rows by operation (--op) and by key (--find). */
#ifndef DL_PICK_H
#define DL_PICK_H

#include "key/key.h"
#include "show/view.h"

struct pick {
    const struct view *view;
    struct strings ops, values; /* with neither, every row is picked */
    struct buf *fields;         /* each value as a field */
    struct ruled_columns key;
    bool *is_op_seen;
    bool has_picked;
    struct buf scratch;
};

/* With a key, the values are for its columns in order, and compare by their rules. Without one,
 * each value may be in any column. */
struct pick *pick_new(const struct view *view, struct strings ops, struct strings values,
                      struct ruled_columns key);
/* Whether the view's current row is picked. */
bool pick_row(struct pick *pick);
/* The options that pick, as they were given, or "" if every row is picked. */
const char *pick_describe(const struct pick *pick);
/* Says if nothing was picked, or an operation looks mistyped. Silent unless all was read. */
void pick_report(const struct pick *pick);

#endif
