#include "io/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/ascii.h"

#define SPARE_BYTES (4 * KIB)

/* A parent may have left a shared descriptor non-blocking. */
static bool worth_retrying(int fd, short event)
{
    if (errno == EAGAIN)
        poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1);
    return errno == EAGAIN || errno == EINTR;
}

bool fd_write_all(int fd, struct span data)
{
    while (data.size) {
        ssize_t written = write(fd, data.data, data.size);
        if (written >= 0)
            data = span_from(data, (size_t)written);
        else if (!worth_retrying(fd, POLLOUT))
            return false;
    }
    return true;
}

bool fd_write_both(int fd, struct span first, struct span second)
{
    while (first.size) {
        struct iovec parts[] = {{(char *)first.data, first.size},
                                {(char *)second.data, second.size}};
        ssize_t written = writev(fd, parts, COUNT_OF(parts));
        if (written >= 0)
            spans_skip(&first, &second, (size_t)written);
        else if (!worth_retrying(fd, POLLOUT))
            return false;
    }
    return fd_write_all(fd, second);
}

ssize_t fd_read(int fd, char *to, size_t room)
{
    ssize_t size;
    do
        size = read(fd, to, room);
    while (size < 0 && worth_retrying(fd, POLLIN));
    return size;
}

static bool refuse(int reason)
{
    errno = reason;
    return false;
}

bool fd_takes_more(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return refuse(EBADF);
    if (S_ISCHR(status.st_mode))
        return write(fd, "", 0) == 0;
    if (S_ISREG(status.st_mode))
        return fallocate(fd, FALLOC_FL_KEEP_SIZE, status.st_size, SPARE_BYTES) == 0 ||
               (errno != ENOSPC && errno != EDQUOT);
    struct pollfd far_end = {.fd = fd};
    return poll(&far_end, 1, 0) != 1 || refuse(EPIPE);
}

bool fd_sync(int fd)
{
    return fsync(fd) == 0 || errno == EINVAL;
}

/* Open the wrong way round, so that using it fails as it would if it were closed. */
static int open_unusable(int like, int flags)
{
    return open("/dev/null", (like == STDIN_FILENO ? O_WRONLY : O_RDONLY) | flags);
}

void fd_reserve_standard(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open_unusable(fd, 0);
}

bool fd_close(int fd)
{
    int filler = fd >= STDIN_FILENO && fd <= STDERR_FILENO ? open_unusable(fd, O_CLOEXEC) : -1;
    if (filler < 0)
        return close(fd) == 0;
    /* dup2 would hide an error that close reports, so a copy is closed first. */
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    bool closed = copy < 0 || close(copy) == 0;
    dup2(filler, fd);
    close(filler);
    return closed;
}

/* -1 unless the text is all digits. */
static int descriptor_number(const char *text)
{
    return ascii_is_all_digits(text) ? (int)MIN(strtol(text, NULL, 10), INT_MAX) : -1;
}

int fd_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_starts_with(span_of(path), span_of(folders[i])))
            return descriptor_number(path + strlen(folders[i]));
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

bool fd_widen_pipe(int fd)
{
    return fcntl(fd, F_SETPIPE_SZ, (int)MIB) >= 0 || errno != EBADF;
}

int fd_open_temporary(const char *directory, char **name)
{
    *name = NULL;
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0 || errno != EOPNOTSUPP)
        return fd;
    *name = format("%s/.deltaload-XXXXXX", directory);
    return mkostemp(*name, O_CLOEXEC);
}
