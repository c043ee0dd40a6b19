#include "io/gzip.h"

#include <isa-l/igzip_lib.h>

#include "base/diag.h"

struct gzip {
    struct stream stream;
    const char *name;
    struct inflate_state state;
};

static void start_member(struct inflate_state *state)
{
    isal_inflate_init(state);
    state->crc_flag = ISAL_GZIP;
}

static noreturn void refuse_damaged(const char *name)
{
    fail("%s is a damaged gzip file\nfetch it again", name);
}

/* Tape drives and some transfers pad a file with zeros, which gzip(1) passes over. */
static bool only_zeros_follow(struct stream *from, const char *name)
{
    bool is_padded = false;
    for (struct span in; (in = stream_peek(from, 1)).size; is_padded = true) {
        if (!is_padded && in.data[0])
            return false;
        if (span_count(in, '\0') < in.size)
            refuse_damaged(name);
        stream_skip(from, in.size);
    }
    return true;
}

static size_t inflate_some(struct stream *stream, char *to, size_t room)
{
    struct gzip *gzip = (struct gzip *)stream;
    struct inflate_state *state = &gzip->state;
    for (;;) {
        bool between_members = state->block_state == ISAL_BLOCK_FINISH;
        if (between_members && only_zeros_follow(stream->from, gzip->name))
            return 0;
        /* ISA-L 2.30 cannot resume within a member's header, so it gets each one whole. */
        bool at_header = between_members || !state->wrapper_flag;
        struct span in = stream_peek(stream->from, at_header ? 128 * KIB : 1);
        if (between_members)
            start_member(state);
        state->next_in = (uint8_t *)in.data;
        state->avail_in = (uint32_t)in.size;
        state->next_out = (uint8_t *)to;
        state->avail_out = (uint32_t)room;
        if (isal_inflate(state) != ISAL_DECOMP_OK)
            refuse_damaged(gzip->name);
        stream_skip(stream->from, in.size - state->avail_in);
        if (state->avail_out < room)
            return room - state->avail_out;
        if (!in.size && state->block_state != ISAL_BLOCK_FINISH)
            fail("%s is a gzip file that was cut short\nfetch it again", gzip->name);
    }
}

struct stream *gzip_open(struct stream *compressed, const char *name)
{
    struct gzip *gzip = NEW(struct gzip);
    gzip->stream.fill = inflate_some;
    gzip->stream.from = compressed;
    gzip->name = name;
    start_member(&gzip->state);
    return &gzip->stream;
}
