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
#include "io/input.h"

struct reader {
    const char *name;
    struct columns columns;

    /* The caller may set these before the first block. */
    bool needs_final_newline; /* as a joined stream and a delta do */
    bool is_eager;            /* hands over what has arrived without waiting for a full block */
    bool keeps_failure;       /* reader_next ends at a fault, and leaves it in `failure` */
    size_t max_record_bytes;
    struct rejects *rejects; /* set by rejects_new */

    /* Sets block->taken to the next whole records; false at the end. */
    bool (*take)(struct reader *reader, struct block *block);
    void *context;

    const struct layout *layout;
    struct syntax syntax;
    struct respelling respelling;
    struct input *input;
    struct stream *stream;
    struct span mapped; /* what is left of it */
    struct buf carried; /* the start of a record that the last block had no room for */
    struct {
        size_t *items;
        size_t count, capacity;
    } partial_marks; /* the columns with that name */
    bool ended, header_is_unfinished;
    const char *failure; /* for reader_next to report on its next call */
    pthread_mutex_t taking;
    size_t blocks, rows;
    uint64_t next_line;
    struct turnstile numbered, finished;
};

/* Reads as far as the header: the first line near the top that has the `wanted` columns. */
struct reader *reader_open(struct input *input, const struct layout *layout,
                           const struct strings *wanted);

/* For canonical rows with no header, from a program that is known to write them. The first is
 * on line 2, as if there were a header. */
struct reader *reader_open_bare(struct input *input, struct strings names);

/* Closes the input and frees the buffers; the names last. A program with few inputs need not. */
void reader_close(struct reader *reader);

/* A reader of canonical rows that `take` supplies, with their lines, under another's names. */
struct reader reader_replay(const char *name, struct columns columns,
                            bool (*take)(struct reader *, struct block *), void *context);

/* The size of an input that is a file of plain text, else 0. */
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
