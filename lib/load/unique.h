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

/* Blames each row that wants a value which another keeps, or which an earlier line wants. Returns
 * whether it withdrew any. */
bool unique_screen(struct load *load);

#endif
