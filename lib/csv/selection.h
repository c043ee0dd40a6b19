/* Some of a table's columns, in some order, to be written from its rows. */
#ifndef DL_SELECTION_H
#define DL_SELECTION_H

#include "csv/columns.h"
#include "csv/field.h"
#include "csv/reader.h"

/* Neighbouring columns, which are copied as one. */
struct stretch {
    size_t first, last;
};

struct selection {
    struct stretch *items;
    size_t count, capacity;
    size_t width; /* the columns selected */
};

/* NO_COLUMN selects a NULL. */
void selection_add(struct selection *selection, size_t column);
struct selection selection_all(size_t columns);

static inline bool selection_is_all(const struct selection *selection, size_t columns)
{
    return selection->count == 1 && selection->items[0].first == 0 && selection->width == columns;
}

/* Appends the selected fields of a row that has been split. */
void selection_write(const struct selection *selection, const struct fields *row, struct buf *out);

/* A reader of only some of another's columns. None of them may be NO_COLUMN. */
struct reader *selection_reader(struct reader *from, const struct selection *selection);

#endif
