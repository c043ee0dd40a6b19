/* The half of a hash join that runs once the target is in memory: looks up each source row. */
#ifndef DL_PROBE_H
#define DL_PROBE_H

#include "join/hashes.h"
#include "join/index.h"
#include "join/reorder.h"
#include "join/versions.h"
#include "sort/sorter.h"

/* What one thread keeps from block to block. All zeroes is a new one, but for the lane. */
struct join_worker {
    _Alignas(CACHE_LINE) struct hashes hashes;
    struct lane *lane;
    uint32_t *matches;
    size_t capacity;
    struct moment *moments;
    size_t moment_capacity;
    struct batch new_keys;
    struct buf captured;
};

void join_worker_free(struct join_worker *worker);

struct probe {
    const struct join *join;
    struct index index;
    struct versions versions; /* if the sides have times */
    uint64_t seed;
    const struct held *held_source; /* if its repeated keys were settled beforehand */
    struct sorter *new_keys;
    struct reorder *reorder; /* NULL if results go straight to the outputs */
    struct join_worker *workers;
};

/* Routes every pair, and then the target's other rows if the join is full. */
void probe_run(const struct probe *probe);

#endif
