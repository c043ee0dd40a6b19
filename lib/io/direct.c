/* This is the kernel's own asynchronous I/O. io_uring is often forbidden in containers, and the
 * threads behind POSIX AIO would wait for a core behind the workers that they are to feed. */
#include "io/direct.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ALIGNMENT (4 * KIB)
#define WRITE_BYTES MAX(256 * KIB / DL_SHRINK, ALIGNMENT)
/* A write past the end of a file blocks, so the end is moved ahead in steps of this size. */
#define GROWTH_BYTES (256 * WRITE_BYTES)

enum { WRITES = 4, MOST_UNDER_WAY = 64 };

struct direct {
    int fd;
    aio_context_t context;
    size_t under_way, appended;
    bool is_being_read;
    struct transfer writes[WRITES];
};

static char *aligned_room(struct transfer *transfer, size_t size)
{
    char *room = buf_room(&transfer->memory, size + ALIGNMENT);
    return room + -(uintptr_t)room % ALIGNMENT;
}

struct direct *direct_open(int fd)
{
    struct direct *file = NEW(struct direct);
    file->fd = fd;
    const char *trial = memset(aligned_room(file->writes, WRITE_BYTES), 0, ALIGNMENT);
    if (fcntl(fd, F_SETFL, O_DIRECT) == 0 && pwrite(fd, trial, ALIGNMENT, ALIGNMENT) == ALIGNMENT &&
        syscall(SYS_io_setup, MOST_UNDER_WAY, &file->context) == 0)
        return file;
    direct_close(file);
    return NULL;
}

static void free_writes(struct direct *file)
{
    for (size_t i = 0; i < WRITES; i++)
        buf_free(&file->writes[i].memory);
}

void direct_close(struct direct *file)
{
    if (file->context)
        syscall(SYS_io_destroy, file->context);
    close(file->fd);
    free_writes(file);
    free(file);
}

/* Waits for at least one transfer to end. */
static bool collect(struct direct *file)
{
    struct io_event events[MOST_UNDER_WAY];
    long count = syscall(SYS_io_getevents, file->context, 1L, COUNT_OF(events), events, NULL);
    for (long i = 0; i < count; i++) {
        struct transfer *transfer;
        memcpy(&transfer, &events[i].data, sizeof(void *));
        transfer->is_under_way = false;
        file->under_way--;
        if (events[i].res != (int64_t)transfer->request.aio_nbytes) {
            int if_short = transfer->request.aio_lio_opcode == IOCB_CMD_PWRITE ? ENOSPC : EIO;
            errno = events[i].res < 0 ? (int)-events[i].res : if_short;
            return false;
        }
    }
    return count >= 0 || errno == EINTR;
}

bool direct_await(struct direct *file, const struct transfer *transfer)
{
    while (transfer->is_under_way)
        if (!collect(file))
            return false;
    return true;
}

static bool start(struct direct *file, struct transfer *transfer, uint16_t operation, size_t offset,
                  size_t size)
{
    while (file->under_way == MOST_UNDER_WAY)
        if (!collect(file))
            return false;
    struct iocb *request = &transfer->request;
    *request = (struct iocb){.aio_lio_opcode = operation,
                             .aio_fildes = (uint32_t)file->fd,
                             .aio_buf = (uintptr_t)aligned_room(transfer, size),
                             .aio_nbytes = size,
                             .aio_offset = (int64_t)offset};
    memcpy(&request->aio_data, &transfer, sizeof(void *));
    transfer->is_under_way = syscall(SYS_io_submit, file->context, 1L, &request) == 1;
    file->under_way += transfer->is_under_way;
    return transfer->is_under_way;
}

static struct transfer *write_at(struct direct *file, size_t offset)
{
    return &file->writes[offset / WRITE_BYTES % WRITES];
}

static bool start_write(struct direct *file, size_t offset, size_t size)
{
    return (offset % GROWTH_BYTES || ftruncate(file->fd, (off_t)(offset + GROWTH_BYTES)) == 0) &&
           start(file, write_at(file, offset), IOCB_CMD_PWRITE, offset, size);
}

bool direct_append(struct direct *file, struct span data)
{
    while (data.size) {
        struct transfer *transfer = write_at(file, file->appended);
        size_t filled = file->appended % WRITE_BYTES, size = MIN(data.size, WRITE_BYTES - filled);
        if (!direct_await(file, transfer))
            return false;
        memcpy(aligned_room(transfer, WRITE_BYTES) + filled, data.data, size);
        data = span_from(data, size);
        file->appended += size;
        if (filled + size == WRITE_BYTES &&
            !start_write(file, file->appended - WRITE_BYTES, WRITE_BYTES))
            return false;
    }
    return true;
}

static bool end_appending(struct direct *file)
{
    size_t filled = file->appended % WRITE_BYTES;
    if (filled && !start_write(file, file->appended - filled, roundup(filled, ALIGNMENT)))
        return false;
    while (file->under_way)
        if (!collect(file))
            return false;
    free_writes(file);
    file->is_being_read = true;
    return true;
}

bool direct_start_read(struct direct *file, struct transfer *transfer, size_t offset, size_t size,
                       struct span *to)
{
    size_t skew = offset % ALIGNMENT, whole = roundup(skew + size, ALIGNMENT);
    *to = (struct span){aligned_room(transfer, whole) + skew, size};
    return (file->is_being_read || end_appending(file)) &&
           start(file, transfer, IOCB_CMD_PREAD, offset - skew, whole);
}
