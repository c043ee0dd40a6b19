/* How many bytes a pipe or socket will take in one step. A write that has to wait in the middle may
 * be ended there by a kill; one that fits is all or nothing.
 *
 * A pipe holds a number of pages, each of them full or not, but tells only how many bytes are
 * unread. So the pages that each write took are remembered until it has been read. */
#ifndef DL_ROOM_H
#define DL_ROOM_H

#include "base/span.h"

enum { ROOM_MOST_PAGES = 256 };

struct room {
    int fd;
    enum { ROOM_UNLIMITED, ROOM_OF_PIPE, ROOM_OF_SOCKET } kind;
    size_t page_bytes, capacity_bytes;
    size_t free_bytes; /* at least: the reader may have made more */
    struct {
        size_t bytes, pages;
    } totals[ROOM_MOST_PAGES + 1]; /* after each of the latest writes */
    size_t writes;
};

struct room *room_new(int fd);
/* The most that one write may have, waiting until that is at least `needed_bytes`. It is looked up
 * afresh only if it might be less than `wanted_bytes`. If there can never be enough room, or the
 * reader has gone, this returns `needed_bytes` at once. */
size_t room_await(struct room *room, size_t needed_bytes, size_t wanted_bytes);
/* `offset` is where lent bytes began, in memory that starts at a page; for a plain write, 0. */
void room_note_write(struct room *room, size_t bytes, size_t offset);

#endif
