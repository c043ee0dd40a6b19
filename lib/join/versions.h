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
 * So the last entry that starts by a time tells all: 6 fits A alone, 4 fits B too, and 12 nothing.
 */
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

/* The entry whose row was valid at the time, or NULL. Its rival may have been valid as well. */
static inline const struct version *versions_find(const struct versions *versions, uint32_t first,
                                                  struct moment at)
{
    struct history history = versions->histories[first];
    const struct version *found = versions->items + history.first;
    for (size_t count = history.count; count > 1; count -= count / 2)
        found += count / 2 * !moment_is_before(at, found[count / 2].period.from);
    bool fits = !moment_is_before(at, found->period.from) && moment_is_before(at, found->period.to);
    return fits ? found : NULL;
}

#endif
