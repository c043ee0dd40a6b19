/* A set of whole numbers, with a bit for each up to the largest. All zeroes is an empty one. */
#ifndef DL_BITSET_H
#define DL_BITSET_H

#include "base/buf.h"

struct bitset {
    struct buf bits;
};

static inline void bitset_add(struct bitset *set, uint64_t number)
{
    if (number / 8 >= set->bits.size)
        buf_add_repeated(&set->bits, 0, number / 8 + 1 - set->bits.size);
    set->bits.data[number / 8] |= (char)(1 << number % 8);
}

static inline bool bitset_has(const struct bitset *set, uint64_t number)
{
    return number / 8 < set->bits.size && set->bits.data[number / 8] >> number % 8 & 1;
}

#endif
