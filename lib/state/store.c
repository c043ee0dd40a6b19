#include "state/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "csv/block.h"
#include "io/fd.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct chunk_sizes {
    uint32_t count, bytes;
};

struct store_writer {
    int fd, error;
    char *temporary_path; /* NULL while it has none */
    size_t written;
    struct buf head, text; /* the sizes and marks of a chunk, and its rows */
    uint64_t checksum;
};

/* Piece by piece, each from the one before. */
static uint64_t add_to_checksum(uint64_t checksum, struct span piece)
{
    uint64_t both[] = {checksum, XXH3_64bits(piece.data, piece.size)};
    return XXH3_64bits(both, sizeof both);
}

static struct span checked_part(const struct trailer *trailer)
{
    return (struct span){(const char *)trailer, offsetof(struct trailer, checksum)};
}

static bool map(int fd, size_t size, struct stored *file)
{
    char *bytes =
        size >= sizeof file->trailer ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return false;
    *file = (struct stored){{bytes, size}};
    memcpy(&file->trailer, bytes + size - sizeof file->trailer, sizeof file->trailer);
    return true;
}

const char *store_open(const char *path, struct stored *file)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT ? "" : format("could not be read: %s", strerror(errno));
    const char *why = NULL;
    if (fstat(fd, &status) != 0 || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        why = "could have been written by another user";
    else if (!map(fd, (size_t)status.st_size, file))
        why = "is damaged";
    close(fd);
    return why;
}

/* False if they do not add up. */
static bool find_chunks(struct stored *file)
{
    size_t end = file->trailer.chunk_bytes,
           before_trailer = file->bytes.size - sizeof file->trailer;
    if (end > before_trailer)
        return false;
    file->gone = (struct span){file->bytes.data + end, before_trailer - end};
    size_t at = 0;
    for (struct chunk_sizes sizes; at + sizeof sizes <= end;) {
        memcpy(&sizes, file->bytes.data + at, sizeof sizes);
        size_t text = at + sizeof sizes + sizes.count * sizeof(struct mark);
        if (text + sizes.bytes > end)
            return false;
        APPEND(&file->chunks, (struct chunk){(const void *)(file->bytes.data + at + sizeof sizes),
                                             sizes.count,
                                             {file->bytes.data + text, sizes.bytes}});
        at = text + roundup((size_t)sizes.bytes, 8);
    }
    return at == end;
}

bool store_verify(struct stored *file)
{
    madvise((void *)file->bytes.data, file->bytes.size, MADV_POPULATE_READ);
    if (!find_chunks(file))
        return false;
    uint64_t checksum = 0;
    for (const struct chunk *each = file->chunks.items;
         each < file->chunks.items + file->chunks.count; each++) {
        checksum = add_to_checksum(
            checksum,
            span_between((const char *)each->marks - sizeof(struct chunk_sizes), each->text.data));
        checksum =
            add_to_checksum(checksum, (struct span){each->text.data, roundup(each->text.size, 8)});
    }
    checksum = add_to_checksum(checksum, file->gone);
    return add_to_checksum(checksum, checked_part(&file->trailer)) == file->trailer.checksum;
}

void store_close(struct stored *file)
{
    if (file->bytes.data)
        munmap((void *)file->bytes.data, file->bytes.size);
    free(file->chunks.items);
    *file = (struct stored){0};
}

struct store_writer *store_begin(const char *folder)
{
    struct store_writer *writer = NEW(struct store_writer);
    writer->fd = fd_open_temporary(folder, &writer->temporary_path);
    writer->error = writer->fd < 0 ? errno : 0;
    return writer;
}

static void put(struct store_writer *writer, struct span piece)
{
    if (!writer->error && !fd_write_all(writer->fd, piece))
        writer->error = errno;
    writer->checksum = add_to_checksum(writer->checksum, piece);
    writer->written += piece.size;
}

static void end_chunk(struct store_writer *writer)
{
    if (!writer->head.size)
        return;
    struct chunk_sizes sizes = {(uint32_t)(writer->head.size / sizeof(struct mark)),
                                (uint32_t)writer->text.size};
    memcpy(writer->head.data, &sizes, sizeof sizes);
    buf_add_repeated(&writer->text, 0, -writer->text.size % 8);
    put(writer, buf_span(&writer->head));
    put(writer, buf_span(&writer->text));
    writer->head.size = writer->text.size = 0;
}

void store_add(struct store_writer *writer, uint64_t token, uint32_t bucket, struct span row)
{
    if (!writer->head.size)
        buf_add_repeated(&writer->head, 0, sizeof(struct chunk_sizes));
    struct mark mark = {token, bucket, (uint32_t)row.size + 1};
    buf_add(&writer->head, &mark, sizeof mark);
    buf_add_span(&writer->text, row);
    buf_add_byte(&writer->text, '\n');
    if (writer->text.size >= BLOCK_BYTES)
        end_chunk(writer);
}

/* The old file goes first: renaming over it would make some file systems write this one out now. */
static bool give_name(struct store_writer *writer, const char *path)
{
    unlink(path);
    if (writer->temporary_path)
        return rename(writer->temporary_path, path) == 0;
    return linkat(AT_FDCWD, format("/proc/self/fd/%d", writer->fd), AT_FDCWD, path,
                  AT_SYMLINK_FOLLOW) == 0;
}

bool store_finish(struct store_writer *writer, struct span gone, struct trailer trailer,
                  const char *path, struct stored *file)
{
    end_chunk(writer);
    trailer.chunk_bytes = writer->written;
    put(writer, gone);
    trailer.checksum = add_to_checksum(writer->checksum, checked_part(&trailer));
    put(writer, (struct span){(const char *)&trailer, sizeof trailer});
    if (!writer->error &&
        ((path && !give_name(writer, path)) ||
         (file && !(map(writer->fd, writer->written, file) && find_chunks(file)))))
        writer->error = errno;
    if (writer->temporary_path)
        unlink(writer->temporary_path);
    if (writer->fd >= 0)
        close(writer->fd);
    int error = writer->error;
    buf_free(&writer->head);
    buf_free(&writer->text);
    free(writer);
    errno = error;
    return !error;
}
