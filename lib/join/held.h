/* A table's rows held in memory, in their order, within a fixed number of bytes. */
#ifndef DL_HELD_H
#define DL_HELD_H

#include "base/arena.h"
#include "csv/reader.h"

enum { HELD_SIZE_BITS = 28, HELD_MARK_BITS = 35, HELD_SLOTS_PER_ROW = 3 };

struct held_state {
    size_t size;
    bool is_settled; /* it was paired, or it lost to a row with the same key */
    uint64_t mark;   /* the top of its hash; once paired, the source row's line */
};

/* The state is packed into one word, to keep a row at 16 bytes. One thread settles rows while
 * others read their sizes, so the word is read and written whole. */
struct held_row {
    const char *data;
    _Atomic uint64_t state;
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
    size_t spare_row_bytes; /* more room to keep for each row; set it before the first */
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
    uint64_t word = atomic_load_explicit(&held_row(held, id)->state, memory_order_relaxed);
    return (struct held_state){word % (1 << HELD_SIZE_BITS), word >> HELD_SIZE_BITS & 1,
                               word >> (64 - HELD_MARK_BITS)};
}

/* Only one thread at a time may do this. */
static inline void held_set_state(struct held_row *row, struct held_state state)
{
    uint64_t word = state.size | (uint64_t)state.is_settled << HELD_SIZE_BITS |
                    state.mark << (64 - HELD_MARK_BITS);
    atomic_store_explicit(&row->state, word, memory_order_relaxed);
}

static inline void held_settle(const struct held *held, size_t id)
{
    struct held_state state = held_state(held, id);
    state.is_settled = true;
    held_set_state(held_row(held, id), state);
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

/* Some of the room that was kept. */
void *held_take(struct held *held, size_t bytes);

uint64_t held_line(const struct held *held, size_t id);
/* Reads the blocks again, each under its position in `blocks`. */
struct reader held_replay(struct held *held);

#endif
