/* Takes the comparison's rows to a load's stage, on a thread of its own, so that the database works
 * while the comparison goes on. */
#ifndef DL_HANDOVER_H
#define DL_HANDOVER_H

#include "io/output.h"
#include "load/load.h"
#include "sync/ledger.h"

struct handover *handover_new(void);
/* Where the delta is written, without a header. */
struct output *handover_output(const struct handover *handover);
/* Before the first row is written. `ledger`, unless NULL, gets a copy of each. */
void handover_start(struct handover *handover, struct load *load, const struct columns *header,
                    struct ledger *ledger);
/* Returns once every row has been staged. */
void handover_finish(struct handover *handover);

#endif
