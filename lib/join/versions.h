/* Finds which of a key's held rows was valid at some time, by binary search.
 *
 * Each key's periods are sorted by their start. Each then takes on the end and the row of the one
 * that lasts longest of those so far, and notes the runner-up if that has not ended yet:
 *
 *   row  period      from  to  row  rival
 *   A    [1, 9)      1     9   A
 *   B    [3, 5)      3     9   A    B
 *   C    [9, 12)     9     12  C
 *
 * The last entry that starts by a time tells all: 6 fits A alone, 4 fits B too, 12 nothing. */
#ifndef DL_VERSIONS_H
#define DL_VERSIONS_H

#include "join/index.h"
#include "join/period.h"

struct version {
    struct period period;
    uint32_t row, rival;
};

/* Where a key's versions are. Only the row that the index gives for the key has a count. */
struct history {
    uint32_t first, count;
};

/* What each held row must leave room for. */
#define VERSION_BYTES (sizeof(struct version) + sizeof(struct history))

struct versions {
    struct version *items;
    struct history *histories; /* per held row */
};

/* They live in the held rows' memory. The index must have linked the rows that share a key. */
struct versions versions_build(const struct index *index, const struct key *times, size_t threads);

/* The entry whose row was valid at the time, or NULL. Its rival may have been valid as well.
 * `first` is the row that the index gives for the key. */
const struct version *versions_find(const struct versions *versions, uint32_t first,
                                    struct moment at);
/* The same for many, and faster. Each of `rows`, unless it is NO_ROW, goes from a key's first to
 * the one that was valid, or to NO_ROW if there is none or it has a rival. */
void versions_find_all(const struct versions *versions, uint32_t *rows, const struct moment *times,
                       size_t count);

#endif
