#include "io/room.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"

enum { FIRST_PAUSE_NS = 50000, LONGEST_PAUSE_NS = 2000000 };

struct room *room_new(int fd)
{
    struct room *room = NEW(struct room);
    *room = (struct room){fd, ROOM_UNLIMITED, (size_t)sysconf(_SC_PAGESIZE)};
    int bytes = fcntl(fd, F_GETPIPE_SZ);
    if (bytes > 0) {
        room->kind = ROOM_OF_PIPE;
        room->capacity_bytes = MIN((size_t)bytes, MIB) - room->page_bytes;
    } else if (getsockopt(fd, SOL_SOCKET, SO_SNDBUF, &bytes, &(socklen_t){sizeof bytes}) == 0) {
        room->kind = ROOM_OF_SOCKET;
        room->capacity_bytes = (size_t)bytes / 2; /* the rest is for the kernel's own records */
    }
    return room;
}

#define TOTALS(room, write) ((room)->totals[(write) % COUNT_OF((room)->totals)])

/* Never too few. */
static size_t pages_in_use(const struct room *room, size_t unread_bytes)
{
    size_t bytes = TOTALS(room, room->writes).bytes, pages = TOTALS(room, room->writes).pages;
    if (!unread_bytes)
        return 0;
    for (size_t write = room->writes; write && room->writes - write < ROOM_MOST_PAGES; write--) {
        if (bytes - TOTALS(room, write - 1).bytes < unread_bytes)
            continue;
        /* The reader is inside this write, and may be inside one of its pages. */
        size_t left_bytes = unread_bytes - (bytes - TOTALS(room, write).bytes);
        return MIN(pages - TOTALS(room, write).pages + howmany(left_bytes, room->page_bytes) + 1,
                   pages - TOTALS(room, write - 1).pages);
    }
    return ROOM_MOST_PAGES;
}

static void measure(struct room *room)
{
    int unread = 0;
    ioctl(room->fd, room->kind == ROOM_OF_PIPE ? FIONREAD : SIOCOUTQ, &unread);
    size_t used_bytes = room->kind == ROOM_OF_PIPE
                            ? pages_in_use(room, (size_t)unread) * room->page_bytes
                            : (size_t)unread;
    room->free_bytes = room->capacity_bytes - MIN(used_bytes, room->capacity_bytes);
}

/* The kernel wakes a writer only when a full pipe gets room, so a wait for more is by the clock.
 * False if the reader has gone. */
static bool pause_for_reader(const struct room *room, long nanoseconds)
{
    return ppoll(&(struct pollfd){.fd = room->fd}, 1, &(struct timespec){0, nanoseconds}, NULL) < 1;
}

size_t room_await(struct room *room, size_t needed_bytes, size_t wanted_bytes)
{
    if (room->kind == ROOM_UNLIMITED || room->free_bytes >= wanted_bytes)
        return wanted_bytes;
    for (long pause = FIRST_PAUSE_NS;; pause = MIN(pause + pause / 2, LONGEST_PAUSE_NS)) {
        measure(room);
        /* A write as small as PIPE_BUF waits as a whole. */
        if (MAX(room->free_bytes, PIPE_BUF) >= needed_bytes)
            return MAX(room->free_bytes, PIPE_BUF);
        if (needed_bytes > room->capacity_bytes || !pause_for_reader(room, pause))
            return needed_bytes;
    }
}

void room_note_write(struct room *room, size_t bytes, size_t offset)
{
    size_t pages = howmany(offset % room->page_bytes + bytes, room->page_bytes);
    TOTALS(room, room->writes + 1).bytes = TOTALS(room, room->writes).bytes + bytes;
    TOTALS(room, room->writes + 1).pages = TOTALS(room, room->writes).pages + pages;
    room->writes++;
    room->free_bytes -= MIN(pages * room->page_bytes, room->free_bytes);
}
