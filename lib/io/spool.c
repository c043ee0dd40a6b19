#include "io/spool.h"

#include <unistd.h>

#include "base/diag.h"

struct spool spool_copy(struct stream *bytes, const char *temp_dir)
{
    struct spill copy = spill_new(temp_dir ? temp_dir : "/tmp");
    for (struct span seen; (seen = stream_peek(bytes, 128 * KIB)).size;) {
        spill_write(&copy, seen);
        stream_skip(bytes, seen.size);
    }
    return (struct spool){copy.fd, 0, copy.size, copy};
}

static bool is_own_file(const struct stream *bytes, const struct input *input)
{
    return bytes == &input->stream && input->is_file;
}

struct spool spool_rest(struct stream *bytes, struct input *input, const char *temp_dir)
{
    if (!is_own_file(bytes, input))
        return spool_copy(bytes, temp_dir);
    return (struct spool){input->fd, input_position(input), input_size(input), spill_new(NULL)};
}

struct spool spool_whole(struct stream *bytes, struct input *input, const char *temp_dir)
{
    if (is_own_file(bytes, input) && input_position(input))
        return spool_copy(bytes, temp_dir);
    return spool_rest(bytes, input, temp_dir);
}

size_t spool_read(const struct spool *spool, size_t offset, char *to, size_t room)
{
    ssize_t size = offset < spool->end ? pread(spool->fd, to, room, (off_t)offset) : 0;
    if (size < 0)
        fail_system("could not read an input again");
    return (size_t)size;
}

void spool_free(struct spool *spool)
{
    spill_free(&spool->copy);
}

struct resumed {
    struct stream stream;
    struct spool spool;
};

static size_t read_on(struct stream *stream, char *to, size_t room)
{
    struct spool *spool = &((struct resumed *)stream)->spool;
    size_t size = spool_read(spool, spool->start, to, room);
    spool->start += size;
    return size;
}

static void release(struct stream *stream)
{
    spool_free(&((struct resumed *)stream)->spool);
}

struct stream *spool_resume(struct spool spool, struct stream *bytes)
{
    if (spool.copy.fd < 0)
        return bytes;
    struct resumed *resumed = NEW(struct resumed);
    *resumed = (struct resumed){{.fill = read_on, .release = release, .from = bytes}, spool};
    return &resumed->stream;
}
