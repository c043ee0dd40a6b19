/* Some whole, checked rows of a table, in canonical CSV: the unit of work for a thread. */
#ifndef DL_BLOCK_H
#define DL_BLOCK_H

#include "base/diag.h"
#include "csv/canonical.h"

/* Blocks are about this big, so that one and its bitmaps stay in a core's own cache. */
#define BLOCK_BYTES (128 * KIB / DL_SHRINK)

/* All zeroes is a new one. Its rows last until the block is filled again. */
struct block {
    struct canonical content;
    struct reader *reader;
    size_t number, worker;
    uint64_t first_line;
    const uint64_t *lines; /* if not NULL, the line of each row, in place of counting */
    bool is_mapped;        /* the rows last until reader_unmap */

    struct file_part *part; /* the file that it is from; NULL for rows that are replayed */
    bool starts_part, ends_part;
    const char *tail_failure;
    struct buf revised; /* see struct reviser */
    struct span taken;
    struct buf raw, raw_lines;
    struct buf sifted, sifted_lines; /* what block_drop_rows left */
    bool is_last, is_oversize, is_cut;
    bool is_unfinished; /* its last line had no line end */
    struct slice *slices;
    size_t slice_capacity;
};

static inline size_t block_rows(const struct block *block)
{
    return block->content.scan.count;
}

static inline struct span block_row(const struct block *block, size_t row)
{
    return scan_row(&block->content.scan, row);
}

static inline struct span block_text(const struct block *block)
{
    return (struct span){block->content.scan.text, block->content.scan.vouched_bytes};
}

static inline struct span block_slice(const struct block *block, struct slice slice)
{
    return (struct span){block->content.scan.text + slice.start, slice.size};
}

static inline uint64_t block_line(const struct block *block, size_t row)
{
    return block->lines ? block->lines[row]
                        : block->first_line + block->content.scan.rows[row].line;
}

/* Locates some columns in every row: all of the first column's, then the second's. The result lasts
 * until the next call. */
const struct slice *block_columns(struct block *block, const size_t *columns, size_t count);

/* Takes out the flagged rows. The others keep their lines, but not their places in memory. */
void block_drop_rows(struct block *block, const bool *is_dropped);

/* Waits until every earlier block is done with. From then until the work on this block returns, no
 * other thread is past this point, so shared state is safe to touch, in input order. */
void block_take_turn(const struct block *block);

/* Fails in turn, so that the error reported is the input's first, on any number of threads. */
noreturn void block_fail(const struct block *block, size_t row, const char *text, ...)
    PRINTF_LIKE(3, 4);

void block_free(struct block *block);

#endif
