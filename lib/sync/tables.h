/* Writes a sync's rows into its `tables`, by what the database says that they are. */
#ifndef DL_TABLES_H
#define DL_TABLES_H

#include "sync/sync.h"

/* Lines of the source, and for deletes their places in the delta. */
struct verdict {
    bool is_known;
    struct bitset updated, respelled, cancelled;
};

bool tables_are_wanted(const struct sync *sync);
/* Once the load is planned, and before it changes anything. */
struct verdict tables_ask(const struct sync *sync);
void tables_write(struct sync *sync, const struct verdict *verdict);

#endif
