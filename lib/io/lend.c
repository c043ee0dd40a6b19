#include "io/lend.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>

#define RING_BYTES (2 * MIB)
#define WORTH_LENDING (2 * MIB)

/* A byte that no other program has a reason to lock. */
static struct flock promise(short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = 0x646c7270, .l_len = 1};
}

void lend_promise_to_copy(int fd)
{
    struct flock lock = promise(F_RDLCK);
    fcntl(fd, F_SETLK, &lock);
}

static bool reader_has_promised(int fd)
{
    struct flock lock = promise(F_WRLCK);
    return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == promise(0).l_start;
}

/* Copies to the ring, from `at` and round its end. */
static void copy_round(char *pages, size_t at, struct span text)
{
    at %= RING_BYTES;
    size_t before_end = MIN(text.size, RING_BYTES - at);
    memcpy(pages + at, text.data, before_end);
    memcpy(pages, text.data + before_end, text.size - before_end);
}

/* Lends the first `size` bytes; false if the pipe refuses. */
static bool lend_piece(struct arena *ring, int fd, struct span parts[2], size_t size)
{
    /* Aligned, so that the ring can be one huge page. The arena is twice its size for this. */
    char *pages = ring->base + (RING_BYTES - (uintptr_t)ring->base % RING_BYTES);
    size_t of_first = MIN(size, parts[0].size);
    copy_round(pages, ring->used, (struct span){parts[0].data, of_first});
    copy_round(pages, ring->used + of_first, (struct span){parts[1].data, size - of_first});
    while (size) {
        size_t before_end = MIN(size, RING_BYTES - ring->used);
        struct iovec pieces[] = {{pages + ring->used, before_end}, {pages, size - before_end}};
        ssize_t lent = vmsplice(fd, pieces, COUNT_OF(pieces), 0);
        if (lent <= 0)
            return false;
        ring->used = (ring->used + (size_t)lent) % RING_BYTES;
        spans_skip(&parts[0], &parts[1], (size_t)lent);
        size -= (size_t)lent;
    }
    return true;
}

size_t lend(struct lender *lender, int fd, struct span parts[2])
{
    struct arena *ring = &lender->ring;
    size_t all = parts[0].size + parts[1].size, start = ring->used, left;
    if ((lender->offered += all) < WORTH_LENDING || !all || !reader_has_promised(fd))
        return 0;
    if (!ring->base) {
        *ring = arena_new(2 * RING_BYTES, 2 * RING_BYTES);
        madvise(ring->base, ring->size, MADV_HUGEPAGE);
    }
    while ((left = parts[0].size + parts[1].size)) {
        size_t size = MIN(left, RING_BYTES / 2);
        int unread;
        if (ioctl(fd, FIONREAD, &unread) != 0 || (size_t)unread + size > RING_BYTES ||
            !lend_piece(ring, fd, parts, size))
            break;
    }
    return left < all ? start : 0;
}

void lender_free(struct lender *lender)
{
    arena_free(&lender->ring); /* the pipe keeps its own hold on unread pages */
}
