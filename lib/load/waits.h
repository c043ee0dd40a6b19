/* Staged rows that depend on others: for a unique value, or for a parent. */
#ifndef DL_WAITS_H
#define DL_WAITS_H

#include "load/load.h"

/* The row on `line` can go in only once the row on `holder` has. */
struct wait {
    int64_t line, holder;
};

struct waits {
    struct wait *items;
    size_t count, capacity;
};

/* Adds the pairs of lines that a query of temporary tables gives. */
void waits_ask(const struct load *load, const char *query, struct waits *pairs);
/* By line, and then by holder. The first is for qsort. */
int waits_compare(const void *left, const void *right);
void waits_sort(struct waits *waits);
/* Among sorted waits, the first whose `line` is at least this. */
const struct wait *waits_from(const struct waits *waits, int64_t line);
/* Rejects each row that waits, however indirectly, for one that is about to be withdrawn. `reason`
 * has {line}. This turns the waits round, and frees them. */
void waits_reject(struct load *load, struct waits waits, const char *reason);

#endif
