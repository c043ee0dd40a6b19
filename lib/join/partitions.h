/* A table's rows spilled to disk by the hash of their key, each with its line. */
#ifndef DL_PARTITIONS_H
#define DL_PARTITIONS_H

#include "csv/reader.h"
#include "io/spill.h"

struct partition {
    struct extents extents; /* each has rows, then their lines, then the size of both */
    struct buf text, lines; /* not yet written */
    size_t bytes;
    uint64_t last_line; /* only where invariants are checked */
    struct partitions *owner;
};

enum { PARTITIONS_MOST_FETCHES = 32 };

struct partitions {
    struct partition *items;
    size_t count, chunk_bytes;
    struct spill spill;

    /* Chunks are fetched ahead of their use, on into the next partitions. */
    struct fetch fetches[PARTITIONS_MOST_FETCHES];
    size_t fetching_bytes, largest_chunk, depth;
    size_t started, finished, next_partition, next_chunk;
};

/* The most partitions whose buffers fit in this much memory. */
size_t partitions_most(size_t memory_bytes);
struct partitions *partitions_new(size_t count, size_t memory_bytes, const char *temp_dir);
void partitions_free(struct partitions *partitions);
/* Lets the buffers grow into memory that has come free, since larger chunks are cheaper to read. */
void partitions_widen(struct partitions *partitions, size_t memory_bytes);

/* Call in the block's turn, so that each partition keeps the table's order. */
void partitions_add(struct partitions *partitions, const struct block *block,
                    const uint64_t *hashes);
/* Writes what is left, and frees the buffers. */
void partitions_seal(struct partitions *partitions);

/* The partitions must be read in their order, each to its end. */
struct reader partition_replay(struct partition *partition, const struct reader *from);

#endif
