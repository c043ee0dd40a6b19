/* The rows of one source that cannot be loaded, each with its reason. A reader or a key that has
 * one of these notes a bad row here and goes on, where otherwise it would end the process.
 *
 * Any thread may add to it. A row is known by its line, and its first reason stands. */
#ifndef DL_REJECTS_H
#define DL_REJECTS_H

#include "csv/reader.h"
#include "io/output.h"

/* The columns that a file of rejects has after the source's. */
#define REJECT_LINE "_line"
#define REJECT_REASON "_reason"

enum reject_kind {
    REJECT_REFUSED,   /* the row is sound in itself, but breaks a rule of the table's */
    REJECT_BAD_VALUE, /* outside its key */
    REJECT_BAD_KEY,   /* so it may stand for any row of the table */
};

struct rejects_tally {
    uint64_t rows;
    uint64_t dropped;       /* those that were taken out of their blocks */
    uint64_t first_bad_key; /* its line, or 0 */
};

/* Whether these are the columns of a file of rejects. */
bool rejects_are_in(const struct columns *columns);
/* How an input is to be read: as `given`, unless it is such a file, which is in canonical CSV
 * whatever its source was in, but has the source's spelling of numbers and dates. */
const struct layout *rejects_layout(struct input *input, const struct layout *given);

/* Ties itself to the source, which must not have been read yet. Unless it `keeps_rows`, it only
 * counts them, and remembers the first few reasons. */
struct rejects *rejects_new(struct reader *source, bool keeps_rows, const char *temp_dir);
bool rejects_keep_rows(const struct rejects *rejects);

/* Frees the reason. Advice goes after a "\n". */
void rejects_add(struct rejects *rejects, uint64_t line, enum reject_kind kind, const char *reason);
/* Rejects each row that has a reason, as having a bad key, and takes it out of the block. Frees
 * `reasons`, which has one or NULL for every row. */
void rejects_drop(struct rejects *rejects, struct block *block, const char **reasons);
/* For the source's reader, once it has numbered a block. This comes before the values are
 * respelled, so that a file of rejects has one spelling throughout. */
void rejects_keep_block(struct rejects *rejects, const struct block *block);
/* This comes afterwards, and takes out the rows that have the wrong number of fields. */
void rejects_see_block(struct rejects *rejects, struct block *block);

bool rejects_have(struct rejects *rejects, uint64_t line);
struct rejects_tally rejects_tally(struct rejects *rejects);
/* Where rows are kept: the line of each, in the order in which they were added. */
uint64_t rejects_line(const struct rejects *rejects, size_t index);
/* From now, more than `most` of the source's `total` rows end the process. */
void rejects_limit(struct rejects *rejects, uint64_t most, uint64_t total);

/* Ends the process, listing the first few, if there are any. `advice` follows the list. */
void rejects_fail_if_any(struct rejects *rejects, const char *advice);
/* Writes a header, and the rows in the source's order. `add_field` appends a field of theirs. */
void rejects_write(struct rejects *rejects, struct output *out,
                   void (*add_field)(void *context, size_t column, struct span field,
                                     struct buf *out),
                   void *context);

#endif
