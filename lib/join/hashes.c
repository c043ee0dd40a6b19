#include "join/hashes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The tests build with a mask that leaves a few bits, so that most keys collide. */
#ifndef DL_HASH_MASK
#define DL_HASH_MASK UINT64_MAX
#endif

void hashes_compute(struct hashes *hashes, const struct key *key, struct block *block,
                    uint64_t seed)
{
    keys_encode(&hashes->keys, key, block);
    size_t rows = block_rows(block); /* some may just have been rejected */
    RESERVE(hashes->values, hashes->capacity, rows);
    const struct keys keys = hashes->keys;
    uint64_t *values = hashes->values;
    for (size_t row = 0; row < rows; row++) {
        struct span encoded = keys_get(&keys, row);
        values[row] = XXH3_64bits_withSeed(encoded.data, encoded.size, seed) & DL_HASH_MASK;
    }
}

void hashes_free(struct hashes *hashes)
{
    keys_free(&hashes->keys);
    free(hashes->values);
    *hashes = (struct hashes){0};
}
