#include "io/unpack.h"

#include "base/diag.h"
#include "io/compressed.h"
#include "io/zip.h"

/* Tables seldom shrink a hundredfold; a file made to fill a disk shrinks far more. */
#define FREE_EXPANSION (256 * MIB)
enum { MOST_RATIO = 2000 };

struct unpacker {
    struct input *whole;
    const char *temp_dir;
    size_t opened;
    struct zip *zip;
    struct unpacked file;
    size_t expanded_bytes; /* from file.input */
};

struct metered {
    struct stream stream;
    struct unpacker *unpacker;
};

static size_t meter(struct stream *stream, char *to, size_t room)
{
    struct unpacker *it = ((struct metered *)stream)->unpacker;
    const struct input *input = it->file.input;
    size_t size = stream_read(stream->from, to, room);
    it->expanded_bytes += size;
    if (it->expanded_bytes > FREE_EXPANSION && (it->expanded_bytes - FREE_EXPANSION) / MOST_RATIO >
                                                   MAX(input_size(input), input->bytes_read))
        fail(
            "%s expands to more than the limit of %zu MiB plus %d times its size\n"
            "if that is as it should be, unpack it first",
            input->name, FREE_EXPANSION / MIB, MOST_RATIO);
    return size;
}

static struct stream *metered(struct unpacker *it, struct stream *expanded)
{
    struct metered *counted = NEW(struct metered);
    *counted = (struct metered){{.fill = meter, .from = expanded}, it};
    return &counted->stream;
}

struct unpacker *unpack_open(struct input *input, const char *temp_dir)
{
    struct unpacker *it = NEW(struct unpacker);
    *it = (struct unpacker){input, temp_dir};
    return it;
}

static void close_bytes(struct unpacker *it)
{
    if (it->file.bytes)
        stream_close(it->file.bytes, &it->file.input->stream);
    it->file.bytes = NULL;
}

static void close_input(struct unpacker *it)
{
    if (it->zip)
        zip_close(it->zip);
    if (it->file.input && it->file.input != it->whole) {
        input_close(it->file.input);
        free(it->file.input);
    }
    it->zip = NULL;
    it->file.input = NULL;
}

static bool open_input(struct unpacker *it)
{
    const struct strings *listed = &it->whole->listed;
    if (it->file.input)
        input_check_unchanged(it->file.input);
    close_input(it);
    if (it->opened == MAX(listed->count, 1))
        return false;
    struct input *input = listed->count ? input_open_listed(listed->items[it->opened]) : it->whole;
    it->opened++;
    it->expanded_bytes = 0;
    it->file = (struct unpacked){input->name, input};
    if (zip_is_one(&input->stream))
        it->zip = zip_open(spool_whole(&input->stream, input, it->temp_dir), input->name);
    else
        it->file.bytes = &input->stream;
    return true;
}

struct unpacked *unpack_next(struct unpacker *it)
{
    struct unpacked *file = &it->file;
    close_bytes(it);
    while (!file->bytes && !(it->zip && (file->bytes = zip_next(it->zip, &file->name))))
        if (!open_input(it))
            return NULL;
    file->bytes = compressed_open(file->bytes, file->name);
    if (file->bytes == &file->input->stream)
        return file;
    file->bytes = metered(it, file->bytes);
    if (zip_is_one(file->bytes) || compressed_is_one(file->bytes))
        fail("%s is %s inside another\nunpack the outer one first", file->name,
             zip_is_one(file->bytes) ? "an archive or a workbook" : "a compressed file");
    return file;
}

bool unpack_is_single(const struct unpacker *it)
{
    return !it->zip && !it->whole->listed.count;
}

void unpack_close(struct unpacker *it)
{
    close_bytes(it);
    close_input(it);
    free(it);
}
