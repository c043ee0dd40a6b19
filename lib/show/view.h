/* A table, a joined stream or a delta, seen the same way: rows with an op, values and changes. */
#ifndef DL_VIEW_H
#define DL_VIEW_H

#include "delta/op.h"
#include "join/joined.h"
#include "show/listed.h"

enum stream_kind { STREAM_TABLE, STREAM_JOINED, STREAM_DELTA };

struct view_column {
    const char *name;
    size_t new, old; /* fields of the stream; either may be NO_COLUMN */
    bool is_changed; /* in the current row */
};

struct view {
    struct reader *reader;
    enum stream_kind kind;
    /* The key's columns, the others that are shown, and from `count` on those that are not. */
    struct view_column *items;
    size_t key_count, count, all_count;
    size_t label_field, changed_field;
    bool has_old, has_selection, has_ended;

    /* The current row. */
    struct block block;
    struct fields fields;
    enum op op;        /* OP_COUNT for a name that --when gave, or a table's row */
    struct span label; /* _op or _match */
    size_t changes;    /* in all the columns, shown or not */
    struct listed listed;
    struct buf scratch;
};

/* A stream does not say what its key is, so with none given there is none. If any columns are
 * `selected`, only those and the key's are shown. */
struct view *view_open(struct reader *reader, const struct strings *key,
                       const struct strings *selected, struct affix affix);
/* False at the end, or at a fault, which is left in the reader. */
bool view_next_block(struct view *view);
void view_select_row(struct view *view, size_t row);
/* How many of the current row's changes are in columns that are not shown. */
size_t view_unselected_changes(const struct view *view);

/* The field that stands for the row: the new one where there is one. */
struct span view_value(const struct view *view, size_t column);
struct span view_old_value(const struct view *view, size_t column);

#endif
