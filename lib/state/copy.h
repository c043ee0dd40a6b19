/* The rows that a state holds: a base file, less those that are gone, and some added since. */
#ifndef DL_COPY_H
#define DL_COPY_H

#include "base/bitset.h"
#include "io/input.h"
#include "state/store.h"

/* All zeroes, with a folder and a path, is an empty one. */
struct copy {
    const char *folder, *path;
    struct trailer trailer; /* what the next file is to say */
    struct {
        struct stored *items; /* the first is the base */
        size_t count, capacity;
    } files;
    struct bitset gone; /* by row, through all the files */
    bool is_saved;
};

/* Maps the files, and sets the trailer. Returns as store_open does. */
const char *copy_open(struct copy *copy);
/* Whether they are as they were written. A patch that is not is left out, which only makes the copy
 * stale. */
bool copy_verify(struct copy *copy);
void copy_clear(struct copy *copy);

/* Walks through the rows that are not gone. All zeroes, with a copy, is before the first. */
struct cursor {
    const struct copy *copy;
    const struct chunk *chunk, *last_chunk;
    size_t file, in_chunk;
    size_t next_index;
    /* The row. */
    const struct mark *mark;
    const char *text;
};

bool cursor_next_chunk(struct cursor *at);

static inline bool cursor_next(struct cursor *at)
{
    do {
        if (at->chunk && ++at->in_chunk < at->chunk->count)
            at->text += at->mark++->size;
        else if (!cursor_next_chunk(at))
            return false;
    } while (bitset_has(&at->copy->gone, at->next_index++));
    return true;
}

static inline struct span cursor_row(const struct cursor *at)
{
    return (struct span){at->text, at->mark->size - 1};
}

void copy_remove(struct copy *copy, const struct cursor *row);
/* These are false, with errno set, if a file could not be written. The first takes the writer's
 * rows; they become the base if there is none. */
bool copy_add(struct copy *copy, struct store_writer *rows);
bool copy_save(struct copy *copy);

/* The rows, as an export would give them. The copy must not change while they are read. */
struct input *copy_input(const struct copy *copy, const char *name);

#endif
