/* A temporary file that is written and read past the page cache (O_DIRECT), in the background.
 *
 * Calls on one file must not overlap. Those that return false leave the reason in errno. */
#ifndef DL_DIRECT_H
#define DL_DIRECT_H

#include <linux/aio_abi.h>

#include "base/buf.h"

struct direct;

/* One read or write, and its memory. All zeroes is a new one. It must not move while under way. */
struct transfer {
    struct buf memory;
    struct iocb request;
    bool is_under_way;
};

/* Takes over an empty file. Closes it, and returns NULL, if the kernel or file system refuses. */
struct direct *direct_open(int fd);
void direct_close(struct direct *file);

bool direct_append(struct direct *file, struct span data);
/* Starts a read into transfer->memory, and sets *to to where the bytes will be. The first read
 * ends the appending. */
bool direct_start_read(struct direct *file, struct transfer *transfer, size_t offset, size_t size,
                       struct span *to);
bool direct_await(struct direct *file, const struct transfer *transfer);

#endif
