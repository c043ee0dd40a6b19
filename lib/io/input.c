#include "io/input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "io/claim.h"
#include "io/fd.h"
#include "io/lend.h"

#define STRETCH_BYTES (4 * MIB)

static void check_unchanged(const struct input *input)
{
    struct stat now;
    if (!input->is_file || fstat(input->fd, &now) != 0)
        return;
    if (now.st_size != input->opened.st_size ||
        now.st_mtim.tv_sec != input->opened.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != input->opened.st_mtim.tv_nsec)
        fail("%s %s while it was being read\nrun again when nothing is writing to it", input->name,
             now.st_size < input->opened.st_size ? "shrank" : "changed");
}

static size_t read_some(struct stream *stream, char *to, size_t room)
{
    struct input *input = (struct input *)stream;
    ssize_t size = fd_read(input->fd, to, room);
    if (size < 0)
        fail_system("could not read %s", input->name);
    if (size == 0)
        check_unchanged(input);
    if (size == 0 && input->at_end)
        input->at_end(input->context);
    progress_advance((size_t)size);
    return (size_t)size;
}

struct input *input_adopt(int fd, const char *name)
{
    struct input *input = NEW(struct input);
    *input = (struct input){.stream.fill = read_some, .name = name, .fd = fd};
    if (fstat(fd, &input->opened) != 0)
        fail_system("could not read %s", name);
    if (S_ISDIR(input->opened.st_mode))
        fail("%s is a directory, not a CSV file", name);
    input->is_file = S_ISREG(input->opened.st_mode);
    if (input->is_file) {
        progress_expect(input_size(input));
    } else {
        progress_expect_unknown();
        if (fd_widen_pipe(fd))
            lend_promise_to_copy(fd);
        if (isatty(fd))
            notice("waiting for CSV from the terminal; end it with Ctrl-D, or see %s --help",
                   diag_program());
    }
    return input;
}

struct input *input_open(const char *path)
{
    static bool standard_taken;
    if (!path || strcmp(path, "-") == 0) {
        if (standard_taken)
            fail_usage("only one input can be standard input");
        standard_taken = true;
        return input_adopt(STDIN_FILENO, "standard input");
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && strstr(path, "://")) /* it may hold a password, so it is not shown */
        fail(
            "a URL stands where a CSV file is wanted\nread a database with <(dl-export URL -t "
            "TABLE)");
    if (fd < 0)
        fail_system("could not open %s", quoted(path));
    claim_descriptor(fd, quoted(path), CLAIM_INPUT);
    return input_adopt(fd, quoted(path));
}

void input_close(struct input *input)
{
    fd_close(input->fd);
    buf_free(&input->stream.ahead);
}

size_t input_size(const struct input *input)
{
    return input->is_file ? (size_t)input->opened.st_size : 0;
}

struct span input_map_rest(struct input *input)
{
    size_t size = input_size(input);
    size_t position = (size_t)lseek(input->fd, 0, SEEK_CUR) - stream_peek(&input->stream, 0).size;
    if (!size || position > size)
        return (struct span){0};
    /* Pages past a file's end cannot be read, so the padding is anonymous memory behind it. */
    char *base = mmap(NULL, size + PADDING, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return (struct span){0};
    if (mmap(base, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, input->fd, 0) == MAP_FAILED) {
        munmap(base, size + PADDING);
        return (struct span){0};
    }
    input->mapping = base;
    return (struct span){base + position, size - position};
}

static void advise(const struct input *input, size_t stretch, int advice)
{
    size_t start = stretch * STRETCH_BYTES, size = input_size(input);
    if (start < size)
        madvise(input->mapping + start, MIN(STRETCH_BYTES, size - start), advice);
}

void input_map_ahead(const struct input *input, struct span reached)
{
    size_t start = (size_t)(reached.data - input->mapping);
    for (size_t stretch = start / STRETCH_BYTES; stretch < (start + reached.size) / STRETCH_BYTES;
         stretch++)
        advise(input, stretch + 2, MADV_POPULATE_READ);
}

static void drop_stretch(void *input, size_t stretch, size_t worker)
{
    (void)worker;
    advise(input, stretch, MADV_DONTNEED);
}

void input_unmap(struct input *input, size_t threads)
{
    parallel_for(threads, input_size(input) / STRETCH_BYTES, drop_stretch, input);
    munmap(input->mapping, input_size(input) + PADDING);
    input->mapping = NULL;
    check_unchanged(input);
}
