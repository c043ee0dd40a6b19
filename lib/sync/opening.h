/* Connects to a load's target, with no more rights than the run needs. */
#ifndef DL_OPENING_H
#define DL_OPENING_H

#include "db/run.h"

struct purpose {
    bool writes_script, only_compares, is_dry_run, may_create;
};

/* NULL if it is a SQLite file that is missing, and is not to be made now. */
struct run *opening_connect(const struct database *database, struct purpose purpose,
                            const struct resources *resources);

#endif
