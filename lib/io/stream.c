#include "io/stream.h"

#define LOOK_AHEAD (32 * KIB)

static size_t fill(struct stream *stream, char *to, size_t room)
{
    size_t size = stream->ended ? 0 : stream->fill(stream, to, room);
    stream->ended = size == 0;
    return size;
}

struct span stream_peek(struct stream *stream, size_t size)
{
    struct buf *ahead = &stream->ahead;
    while (ahead->size - stream->taken < size && !stream->ended) {
        buf_drop(ahead, stream->taken);
        stream->taken = 0;
        size_t room = MAX(size - ahead->size, LOOK_AHEAD);
        ahead->size += fill(stream, buf_room(ahead, room), room);
    }
    return span_from(buf_span(ahead), stream->taken);
}

void stream_skip(struct stream *stream, size_t size)
{
    stream->taken += size;
}

size_t stream_read(struct stream *stream, char *to, size_t room)
{
    /* Too little room for `fill` is served by way of `ahead`. */
    struct span ahead = stream_peek(stream, room < STREAM_MIN_ROOM ? 1 : 0);
    if (!ahead.size)
        return fill(stream, to, room);
    size_t size = MIN(room, ahead.size);
    memcpy(to, ahead.data, size);
    stream_skip(stream, size);
    return size;
}

bool stream_starts_with(struct stream *stream, struct span start)
{
    for (size_t at = 0; at < start.size; at++) {
        struct span seen = stream_peek(stream, at + 1);
        if (seen.size <= at || seen.data[at] != start.data[at])
            return false;
    }
    return true;
}

void stream_close(struct stream *top, const struct stream *base)
{
    for (struct stream *below; top && top != base; top = below) {
        below = top->from;
        if (top->release)
            top->release(top);
        buf_free(&top->ahead);
        free(top);
    }
}
