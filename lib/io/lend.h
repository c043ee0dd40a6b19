/* Passes bytes to the next stage by lending it pages (vmsplice), which spares the kernel a page
 * allocation for every 4 KiB: about a third of a pipeline's time.
 *
 * A lent page must not change until nothing refers to it, and two rules see to that:
 *
 * - Pages go only to a reader that has promised to copy them with read(2). One that splices them
 *   onward, as pv does, would still refer to them after they left the pipe. The promise is a
 *   lock on the pipe, so it ends with the process that made it.
 * - A page is used again only when the pipe's own count of unread bytes shows that it has left. */
#ifndef DL_LEND_H
#define DL_LEND_H

#include "base/arena.h"

/* All zeroes is a new one. */
struct lender {
    struct arena ring;
    size_t offered;
};

void lend_promise_to_copy(int fd);

/* Passes as much of the two runs to the pipe as is safe, and leaves the rest in `parts` for a plain
 * write. Up to 1 MiB that the pipe has room for goes in one call. Returns where the lent bytes
 * began in the lender's pages, or 0 if there were none. */
size_t lend(struct lender *lender, int fd, struct span parts[2]);
void lender_free(struct lender *lender);

#endif
