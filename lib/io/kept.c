#include "io/kept.h"

#define COPY_BYTES (128 * KIB)

struct kept_input kept_copy(struct input *input, struct spill *spill)
{
    struct kept_input kept = {input->name, input->listed, spill, {spill->size, 0}};
    for (struct span seen;
         !kept.files.count && (seen = stream_peek(&input->stream, COPY_BYTES)).size;) {
        kept.extent.size += spill_write(spill, seen).size;
        stream_skip(&input->stream, seen.size);
    }
    input_close(input);
    return kept;
}

struct rereading {
    struct input input;
    const struct kept_input *kept;
    size_t done;
};

static size_t read_copy(struct stream *stream, char *to, size_t room)
{
    struct rereading *it = (struct rereading *)stream;
    struct extent all = it->kept->extent,
                  piece = {all.offset + it->done, MIN(room, all.size - it->done)};
    if (piece.size)
        spill_read_into(it->kept->spill, piece, to);
    it->done += piece.size;
    return piece.size;
}

struct input *kept_open(const struct kept_input *kept)
{
    if (kept->files.count) {
        struct input *input = input_open_all((char *const *)kept->files.items, kept->files.count);
        input->name = kept->files.count > 1 ? kept->name : input->name;
        return input;
    }
    struct rereading *it = NEW(struct rereading);
    *it = (struct rereading){{.stream.fill = read_copy, .name = kept->name, .fd = -1}, kept};
    return &it->input;
}
