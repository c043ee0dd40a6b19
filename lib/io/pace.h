/* Writes a table so that, wherever the program is killed, what it has written does not read as
 * whole. That needs nothing of the reader's end, so it holds behind cat or ssh, through a FIFO and
 * between users.
 *
 * Every write but the last ends at a stop (stops.h), and is no larger than the pipe has room for
 * (room.h). What follows the last stop is held back until more comes. The bytes do not change. */
#ifndef DL_PACE_H
#define DL_PACE_H

#include "base/buf.h"
#include "io/lend.h"
#include "io/room.h"

/* All zeroes is a new one, but for the first two. */
struct pacer {
    int fd;
    struct lender *lender; /* NULL unless it is a pipe */
    struct room *room;
    struct buf held;
    size_t columns, bytes_without_stop;
};

/* The first call's text has the whole header. Both return false, with errno set, on failure. */
bool pacer_write(struct pacer *pacer, struct span text);
/* Writes what is held back. */
bool pacer_finish(struct pacer *pacer);
void pacer_free(struct pacer *pacer);

#endif
