/* Rows on their way into a table, and the two ways to write them as text. */
#ifndef DL_ROWSET_H
#define DL_ROWSET_H

#include "sql/dialect.h"

enum cell_kind {
    CELL_NULL,
    CELL_TEXT,
    CELL_NUMBER, /* the column makes a number of it */
    CELL_BARE,   /* a number, whatever the column is */
    CELL_BOOL,
    CELL_BINARY, /* hex digits */
};

/* Its bytes are padded. */
struct cell {
    const char *data;
    uint32_t size;
    enum cell_kind kind;
};

/* Where rows go. */
struct destination {
    const char *table;
    const char *columns; /* with commas between */
    const char *insert;  /* a statement, as far as VALUES */
    size_t width;
    const struct type *types; /* per column */
    /* Per column: NULL, or SQL that says whether it takes \x00ff as bytes and not as text. */
    const char **is_binary;
    const char **is_bit; /* likewise, for 0 and 1 */
    const char *origin;  /* the input that the rows' lines are in */
};

/* All zeroes, with a width, is a new one. */
struct rowset {
    size_t width, count;
    struct cell *cells; /* row after row */
    uint64_t *lines;
    size_t capacity;
    struct buf kept;
    struct strings outgrown; /* earlier blocks of `kept` */
};

static inline struct span cell_span(struct cell cell)
{
    return (struct span){cell.data, cell.size};
}

static inline struct cell *rowset_row(const struct rowset *batch, size_t row)
{
    return batch->cells + row * batch->width;
}

/* Some of its rows, borrowed. */
static inline struct rowset rowset_part(const struct rowset *batch, size_t first, size_t count)
{
    return (struct rowset){batch->width, count, rowset_row(batch, first), batch->lines + first};
}

/* Empties it, and makes room for so many rows. */
void rowset_reset(struct rowset *batch, size_t rows);
/* A copy that lasts until the next reset. */
struct span rowset_keep(struct rowset *batch, struct span value);
void rowset_free(struct rowset *batch);

/* The hex digits of a cell that is spelled as binary data is exported; else NULL data. */
struct span cell_as_exported_binary(struct cell cell);

/* Appends every row in the text format of COPY, which LOAD DATA reads too. */
void rowset_add_as_text(struct buf *out, const struct rowset *batch);
/* Appends an INSERT of the first rows, which ends once it has `most_bytes`. Returns how many. */
size_t rowset_add_as_insert(struct buf *out, const struct dialect *dialect,
                            const struct destination *to, const struct rowset *batch,
                            size_t most_bytes);

#endif
