#include "io/utf16.h"

#include <unistr.h>

#include "io/decode.h"

typedef uint16_t eight_units __attribute__((vector_size(16)));
typedef uint8_t eight_bytes __attribute__((vector_size(8)));

enum { PAIR_BYTES = 4, MOST_PER_STEP = sizeof(eight_bytes) + 4 };

static size_t convert(struct stream *stream, char *start, size_t room)
{
    struct stream *from = stream->from;
    struct span in = stream_peek(from, PAIR_BYTES);
    const char *at = in.data, *end = in.data + in.size;
    /* A surrogate pair may straddle the end of what has come. */
    const char *last_start = in.size < PAIR_BYTES ? end : end - (PAIR_BYTES - 1);
    char *to = start;
    while (at < last_start && to + MOST_PER_STEP <= start + room) {
        eight_units units;
        memcpy(&units, at, sizeof units);
        eight_bytes low = __builtin_convertvector(units, eight_bytes);
        eight_bytes is_wide = __builtin_convertvector(units > 0x7f, eight_bytes);
        if (end - at >= (ptrdiff_t)sizeof units && units[0] <= 0x7f) {
            memcpy(to, &low, sizeof low);
            if (!load_u64(&is_wide)) {
                to += sizeof low;
                at += sizeof units;
                continue;
            }
            size_t count = (size_t)__builtin_ctzll(load_u64(&is_wide)) / 8;
            to += count;
            at += 2 * count;
            continue;
        }
        ucs4_t character;
        uint16_t pair[] = {units[0], units[1]};
        int used = end - at < 2 ? -1 : u16_mbtoucr(&character, pair, end - at < PAIR_BYTES ? 1 : 2);
        if (used > 0)
            to += u8_uctomb((uint8_t *)to, character, 4);
        else
            *to++ = DECODE_INVALID;
        at += used > 0 ? 2 * used : 1;
    }
    stream_skip(from, (size_t)(at - in.data));
    return (size_t)(to - start);
}

struct stream *utf16_open(struct stream *from)
{
    struct stream *utf16 = NEW(struct stream);
    *utf16 = (struct stream){.fill = convert, .from = from};
    return utf16;
}
