/* A table's rows held in memory, in their order, within a fixed number of bytes. */
#ifndef DL_HELD_H
#define DL_HELD_H

#include "base/arena.h"
#include "csv/reader.h"

enum { HELD_MARK_BITS = 35, HELD_SLOTS_PER_ROW = 3 };

struct held_state {
    uint64_t size : 28;
    uint64_t is_settled : 1;        /* it was paired, or it lost to a row with the same key */
    uint64_t mark : HELD_MARK_BITS; /* the top of its hash; once paired, the source row's line */
};

/* The state is one word, to keep a row at 16 bytes. One thread settles rows while others read their
 * sizes, so it is read and written whole. */
struct held_row {
    const char *data;
    _Atomic struct held_state state;
};

struct held_block {
    struct span text;
    size_t first_row;
    uint64_t first_line;
    const uint64_t *lines;
};

/* Text fills the arena from the front, and the rows from the back. Room for an index is kept. */
struct held {
    struct arena arena;
    size_t memory_bytes, count;
    struct held_row *first;
    struct {
        struct held_block *items;
        size_t count, capacity;
    } blocks;
    const struct reader *from;
};

static inline uint64_t held_mark_of(uint64_t hash)
{
    return hash >> (64 - HELD_MARK_BITS);
}

static inline struct held_row *held_row(const struct held *held, size_t id)
{
    return held->first - id;
}

static inline struct held_state held_state(const struct held *held, size_t id)
{
    return atomic_load_explicit(&held_row(held, id)->state, memory_order_relaxed);
}

/* Only one thread at a time may settle rows. */
static inline void held_settle(const struct held *held, size_t id, uint64_t mark)
{
    struct held_state settled = {held_state(held, id).size, true, mark};
    atomic_store_explicit(&held_row(held, id)->state, settled, memory_order_relaxed);
}

static inline struct span held_text(const struct held *held, size_t id)
{
    return (struct span){held_row(held, id)->data, held_state(held, id).size};
}

/* Empties it, keeping its memory if the size is the same. All zeroes will do for a first time. */
void held_reset(struct held *held, const struct reader *from, size_t memory_bytes);
void held_free(struct held *held);

/* False if there is no room; there is always room for one block. Call in the block's turn. */
bool held_add(struct held *held, const struct block *block, const uint64_t *hashes);

uint64_t held_line(const struct held *held, size_t id);
/* Reads the blocks again, each under its position in `blocks`. */
struct reader held_replay(struct held *held);

#endif
