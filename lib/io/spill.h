/* Disk space for what does not fit in memory.
 *
 * A spill is private and has no name, so it is gone however the program ends. It takes at most two
 * descriptors however much it holds, and is created by the first write. */
#ifndef DL_SPILL_H
#define DL_SPILL_H

#include "io/direct.h"

struct spill {
    const char *directory;
    int fd;
    size_t size, cached_size;
    bool may_bypass_cache;
    struct direct *direct; /* holds whatever follows `cached_size` */
};

struct extent {
    size_t offset, size;
};

struct extents {
    struct extent *items;
    size_t count, capacity;
};

struct spill spill_new(const char *directory);
void spill_free(struct spill *spill);
/* Calls on one spill must not overlap. */
struct extent spill_write(struct spill *spill, struct span data);
/* Replaces the contents of `to`. Any number of threads may read at once. */
void spill_read(const struct spill *spill, struct extent extent, struct buf *to);
void spill_read_into(const struct spill *spill, struct extent extent, char *to);

/* For a spill that may be huge, is written in full before it is read, and is read only by fetches.
 * Past a sixteenth of the machine's memory it bypasses the page cache, where it would be written
 * out anyway, at several times the CPU cost, and would evict the input and a database's pages. */
struct spill spill_new_bulk(const char *directory);

/* A read that is announced before it is needed. All zeroes is a new one. Free transfer.memory. */
struct fetch {
    struct extent extent;
    struct span bytes;
    struct transfer transfer;
};

/* Calls on one spill must not overlap, and each fetch that is started must be finished. */
void spill_start_fetch(const struct spill *spill, struct extent extent, struct fetch *fetch);
/* Returns the extent's bytes, which are somewhere in `memory` and aligned as its offset is. */
struct span spill_finish_fetch(const struct spill *spill, struct fetch *fetch, struct buf *memory);

#endif
