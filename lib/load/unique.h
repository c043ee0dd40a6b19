/* What a table's unique indexes mean for its staged rows, where the steps are run. As with
 * screens.h, this may miss a case, and only indexes whose columns are all staged are looked at. */
#ifndef DL_UNIQUE_H
#define DL_UNIQUE_H

#include "load/load.h"

/* The row on `line` wants a value that the row on `holder` is to give up. */
struct wait {
    int64_t line, holder;
};

struct waits {
    struct wait *items;
    size_t count, capacity;
};

/* By line. */
struct waits unique_waits(struct load *load);
/* The first whose `line` is at least this. */
const struct wait *waits_from(const struct waits *waits, int64_t line);

/* Adds the pairs of lines that a query of temporary tables gives. */
void waits_ask(const struct load *load, const char *query, struct waits *pairs);
/* Rejects each row that waits, however indirectly, for one that is about to be withdrawn. `reason`
 * has {line}. This turns the waits round, and frees them. */
void waits_reject(struct load *load, struct waits waits, const char *reason);

/* Blames each row that wants a value which another keeps. */
void unique_screen_held_values(struct load *load);
/* Parks, or suspects, each row that wants a value which an earlier line wants. */
void unique_screen_clashes(struct load *load);

#endif
