/* How a source is matched and compared with a table, given the table's catalog entry. */
#ifndef DL_SYNC_RULES_H
#define DL_SYNC_RULES_H

#include "sync/convert.h"
#include "sync/sync.h"

struct sync_rules {
    struct rules comparing; /* for the join and the split: the user's, and what the types imply */
    struct rules loading;   /* the user's own, with the key filled in */
    /* Per column of the table. */
    bool *fetched;
    struct column_note *notes;
    struct conversion *conversions; /* per column of a typed source */
    bool has_loose_key;
};

/* Also drops, from the sync's split, the columns that the table computes. */
struct sync_rules *sync_rules_new(struct sync *sync, const struct dialect *dialect, bool is_empty);

#endif
