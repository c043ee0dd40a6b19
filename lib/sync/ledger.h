/* The comparison's rows, kept on disk until the database has said what they really are. */
#ifndef DL_LEDGER_H
#define DL_LEDGER_H

#include "csv/reader.h"
#include "delta/op.h"
#include "io/spill.h"

struct ledger {
    struct columns header;
    struct spill spill;
    struct extents chunks;
    size_t next;
};

/* Whole rows of a delta with lines. */
void ledger_add(struct ledger *ledger, struct span rows);
/* All of them again, from the start. */
struct reader *ledger_replay(struct ledger *ledger);

#endif
