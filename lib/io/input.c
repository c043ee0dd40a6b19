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
#include "io/listing.h"

#define STRETCH_BYTES (4 * MIB)

void input_check_unchanged(const struct input *input)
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
        input_check_unchanged(input);
    if (size == 0 && input->at_end)
        input->at_end(input->context);
    input->bytes_read += (size_t)size;
    progress_advance((size_t)size);
    return (size_t)size;
}

static struct input *adopt(int fd, const char *name)
{
    struct input *input = NEW(struct input);
    *input = (struct input){.stream.fill = read_some, .name = name, .fd = fd};
    if (fstat(fd, &input->opened) != 0)
        fail_system("could not read %s", name);
    if (S_ISDIR(input->opened.st_mode))
        fail("%s is a directory, not a CSV file", name);
    input->is_file = S_ISREG(input->opened.st_mode);
    if (!input->is_file) {
        progress_expect_unknown();
        if (fd_widen_pipe(fd))
            lend_promise_to_copy(fd);
        if (isatty(fd))
            notice("waiting for CSV from the terminal; end it with Ctrl-D, or see %s --help",
                   diag_program());
    }
    return input;
}

struct input *input_adopt(int fd, const char *name)
{
    struct input *input = adopt(fd, name);
    progress_expect(input_size(input));
    return input;
}

static bool is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static struct input *open_one(const char *path)
{
    static atomic_bool standard_taken;
    if (is_standard(path)) {
        if (atomic_exchange(&standard_taken, true))
            fail_usage("only one input can be standard input");
        return adopt(STDIN_FILENO, "standard input");
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && strstr(path, "://")) /* it may hold a password, so it is not shown */
        fail(
            "a URL stands where a CSV file is wanted\nread a database with <(dl-export URL -t "
            "TABLE)");
    if (fd < 0)
        fail_system("could not open %s", quoted(path));
    return adopt(fd, quoted(path));
}

struct input *input_open_listed(const char *path)
{
    return open_one(path);
}

static struct input *open_list(char *const *paths, size_t count)
{
    struct input *input = NEW(struct input);
    *input = (struct input){.stream.ended = true, .fd = -1, .is_file = true};
    for (size_t i = 0; i < count; i++)
        listing_add(&input->listed, paths[i]);
    for (size_t i = 0; i < input->listed.count; i++) {
        const char *path = input->listed.items[i];
        struct stat status = {0};
        if (!is_standard(path) && stat(path, &status) != 0)
            input_close(open_one(path)); /* to fail now, and not after the files before it */
        input->is_file &= S_ISREG(status.st_mode);
        progress_expect((size_t)status.st_size);
        /* An output among the files would be read as one of them by the next run. */
        claim_path(path, CLAIM_SOURCE);
    }
    input->name = count == 1 ? quoted(*paths) : format("%s and the rest", quoted(*paths));
    return input;
}

struct input *input_open(const char *path)
{
    if (!is_standard(path) && listing_is_needed(path))
        return open_list((char *const *)&path, 1);
    struct input *input = open_one(path);
    progress_expect(input_size(input));
    if (!is_standard(path))
        claim_descriptor(input->fd, input->name, CLAIM_INPUT);
    return input;
}

struct input *input_open_all(char *const *paths, size_t count)
{
    return count > 1 ? open_list(paths, count) : input_open(count ? *paths : NULL);
}

void input_close(struct input *input)
{
    if (input->fd >= 0)
        fd_close(input->fd);
    buf_free(&input->stream.ahead);
}

size_t input_size(const struct input *input)
{
    return input->is_file ? (size_t)input->opened.st_size : 0;
}

size_t input_position(struct input *input)
{
    return (size_t)lseek(input->fd, 0, SEEK_CUR) - stream_peek(&input->stream, 0).size;
}

struct span input_map_rest(struct input *input)
{
    size_t size = input_size(input);
    size_t position = input_position(input);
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
    input_check_unchanged(input);
}
