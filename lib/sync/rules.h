/* How a source is matched and compared with a table, given the table's catalog entry. */
#ifndef DL_SYNC_RULES_H
#define DL_SYNC_RULES_H

#include "sync/sync.h"

struct sync_rules {
    struct rules matching;  /* for the join: keys are equal if the database would say so */
    struct rules comparing; /* for the split: a change of case is still a change */
    struct rules loading;   /* the user's own, with the key filled in */
    bool *fetched;          /* per column of the table */
};

/* Also drops, from the sync's split, the columns that the table computes. */
struct sync_rules *sync_rules_new(struct sync *sync);

#endif
