/* Saves what a load does to its table; see saved.h.
 *
 * The rows with the staged keys are read before the changes and after them, so the delta has the
 * values as stored, with whatever defaults and triggers made of them. For a load that only
 * compares, the database works out the rows as they would be, from the stage. */
#ifndef DL_CAPTURE_H
#define DL_CAPTURE_H

#include "base/resources.h"
#include "db/connection.h"
#include "load/load.h"
#include "sync/saved.h"

struct capture {
    struct saved saved;
    const struct resources *resources;
    struct sorter *images;
};

struct capture *capture_new(struct output *out, const struct table *table,
                            const struct dialect *dialect, const struct resources *resources);
/* Once the load is planned. A second call forgets the first. */
void capture_before(struct capture *capture, struct connection *connection,
                    const struct load *load);
/* Once it is done: writes its changes. */
void capture_after(struct capture *capture, struct connection *connection, const struct load *load);

#endif
