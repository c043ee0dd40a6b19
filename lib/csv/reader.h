/* The one reader: any input that the manual allows, as blocks of checked, canonical rows.
 *
 * Bad input, and a stream that was cut, end the process with a message, once the rows before the
 * fault have been handed over. */
#ifndef DL_READER_H
#define DL_READER_H

#include <pthread.h>

#include "base/parallel.h"
#include "csv/block.h"
#include "csv/columns.h"
#include "csv/layout.h"
#include "csv/part.h"
#include "io/input.h"

/* Changes values in each block, on the thread that parsed it, and before anyone else sees it. */
struct reviser {
    /* Called for each part in turn, with its first rows. The result goes in part->settled. */
    void *(*settle)(void *context, struct block *sample);
    /* Returns what to fail with once the rows that it left in the block are handed over, or NULL.
     */
    const char *(*revise)(void *context, struct block *block);
    void *context;
};

struct reader {
    const char *name;
    struct columns columns;

    /* The caller may set these before the first block. */
    bool needs_final_newline; /* as a joined stream and a delta do */
    bool is_eager;            /* hands over what has arrived without waiting for a full block */
    bool keeps_failure;       /* reader_next ends at a fault, and leaves it in `failure` */
    size_t max_record_bytes;
    struct rejects *rejects; /* set by rejects_new */
    struct reviser reviser;

    /* Sets block->taken to the next whole records; false at the end. */
    bool (*take)(struct reader *reader, struct block *block);
    void *context;
    struct reader *inner; /* the one that it rewrites, which has the same columns */

    const struct layout *layout;
    struct syntax syntax; /* like `respelling`, the first part's, as its header has it */
    struct respelling respelling;
    struct input *input;
    struct stream *stream; /* its unread text, to be peeked at; NULL if there may be many files */
    struct unpacker *files;
    struct file_part *part; /* the one that blocks are being taken from */
    struct strings wanted;
    size_t known_bytes;
    struct span mapped; /* what is left of it */
    struct buf carried; /* the start of a record that the last block had no room for */
    struct {
        size_t *items;
        size_t count, capacity;
    } partial_marks; /* the columns with that name */
    bool ended, may_have_more_parts;
    const char *failure; /* for reader_next to report on its next call */
    pthread_mutex_t taking;
    size_t blocks, rows;
    uint64_t next_line; /* it keeps rising from part to part; see base/location.h */
    uint64_t skipped_headers, first_skipped_line;
    struct turnstile numbered, finished;
};

/* Reads as far as the header: the first line near the top that has the `wanted` columns. */
struct reader *reader_open(struct input *input, const struct layout *layout,
                           const struct strings *wanted);

/* For canonical rows with no header, from a program that is known to write them. The first is
 * on line 2, as if there were a header. */
struct reader *reader_open_bare(struct input *input, struct strings names);

/* Before the first block: undoes what having `wanted` columns implies. */
void reader_keep_empty_rows(struct reader *reader);

/* Closes the input and frees the buffers; the names last. A program with few inputs need not. */
void reader_close(struct reader *reader);

/* A reader of canonical rows that `take` supplies, with their lines, under another's names. */
struct reader reader_replay(const char *name, struct columns columns,
                            bool (*take)(struct reader *, struct block *), void *context);

/* The size of an input that is one file of plain text, else 0. */
size_t reader_known_bytes(const struct reader *reader);

/* Maps the input, if it is a canonical file of at most `most_bytes`, so that rows can be held
 * without being copied. Returns the bytes mapped. */
size_t reader_map(struct reader *reader, size_t most_bytes);
/* Lets go of the mapping, if any. Fails if the file was written to while its rows were held. */
void reader_unmap(struct reader *reader, size_t threads);

/* Fills the block with the next rows, at least one; false at the end. */
bool reader_next(struct reader *reader, struct block *block);

/* Calls work(context, block) for the remaining blocks, on several threads; see block_take_turn. */
void reader_each(struct reader *reader, size_t threads, void (*work)(void *, struct block *),
                 void *context);

#endif
