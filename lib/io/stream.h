/* A source of bytes that can be looked into before it is read. One may be stacked on another. */
#ifndef DL_STREAM_H
#define DL_STREAM_H

#include "base/buf.h"

/* A stream's `fill` is never offered less room than this. */
enum { STREAM_MIN_ROOM = 64 };

struct stream {
    /* Returns 0 only at the end. Errors end the process. */
    size_t (*fill)(struct stream *stream, char *to, size_t room);
    void (*release)(struct stream *stream); /* optional: frees all but the stream itself */
    struct stream *from;                    /* the one that it is stacked on, if any */
    struct buf ahead;
    size_t taken; /* of `ahead` */
    bool ended;
};

/* The unread bytes: at least `size` of them, unless the stream ends first. They last until the next
 * call. */
struct span stream_peek(struct stream *stream, size_t size);
/* Waits for no more bytes than it takes to tell. */
bool stream_starts_with(struct stream *stream, struct span start);
/* Passes over bytes that were peeked. */
void stream_skip(struct stream *stream, size_t size);
/* Waits for at least one byte; returns 0 at the end. */
size_t stream_read(struct stream *stream, char *to, size_t room);
/* Frees a stack of streams, down to `base`, which stays. */
void stream_close(struct stream *top, const struct stream *base);

#endif
