#include "io/spill.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/progress.h"
#include "base/resources.h"
#include "io/fd.h"

/* Closing a direct file takes tens of milliseconds, which a smaller spill would not win back. */
#define LEAST_CACHED (256 * MIB / DL_SHRINK / DL_SHRINK)

static atomic_size_t all_cached_bytes;

static noreturn void fail_spill(const struct spill *spill, const char *verb)
{
    const char *reason = strerror(errno);
    fail("could not %s a spill file in %s: %s\nchoose another directory with --temp-dir", verb,
         quoted(spill->directory), reason);
}

struct spill spill_new(const char *directory)
{
    return (struct spill){.directory = directory, .fd = -1};
}

struct spill spill_new_bulk(const char *directory)
{
    return (struct spill){.directory = directory, .fd = -1, .may_bypass_cache = true};
}

void spill_free(struct spill *spill)
{
    if (spill->fd >= 0)
        close(spill->fd);
    if (spill->direct)
        direct_close(spill->direct);
    all_cached_bytes -= spill->cached_size;
    *spill = (struct spill){spill->directory, -1, .may_bypass_cache = spill->may_bypass_cache};
}

static int create(const struct spill *spill)
{
    char *name;
    int fd = fd_open_temporary(spill->directory, &name);
    if (fd < 0)
        fail_spill(spill, "create");
    if (name)
        unlink(name);
    free(name);
    return fd;
}

/* By default Linux starts to write back at a tenth of the memory that is available, so below this
 * limit a spill seldom reaches the disk. */
static bool cache_is_full(void)
{
    static atomic_size_t limit;
    if (!limit)
        limit = resources_machine_bytes() / 16 / DL_SHRINK / DL_SHRINK;
    return all_cached_bytes > limit;
}

static bool write_cached(struct spill *spill, struct span data)
{
    if (spill->fd < 0)
        spill->fd = create(spill);
    spill->cached_size += data.size;
    all_cached_bytes += data.size;
    return fd_write_all(spill->fd, data);
}

struct extent spill_write(struct spill *spill, struct span data)
{
    if (spill->may_bypass_cache && !spill->direct && spill->size >= LEAST_CACHED &&
        cache_is_full()) {
        spill->direct = direct_open(create(spill));
        spill->may_bypass_cache = spill->direct != NULL; /* a refusal is final */
    }
    if (!(spill->direct ? direct_append(spill->direct, data) : write_cached(spill, data)))
        fail_spill(spill, "write");
    progress_expect(data.size);
    spill->size += data.size;
    return (struct extent){spill->size - data.size, data.size};
}

void spill_read_into(const struct spill *spill, struct extent extent, char *to)
{
    for (size_t done = 0; done < extent.size;) {
        ssize_t size =
            pread(spill->fd, to + done, extent.size - done, (off_t)(extent.offset + done));
        if (size <= 0)
            fail_spill(spill, "read");
        done += (size_t)size;
    }
    progress_advance(extent.size);
}

void spill_read(const struct spill *spill, struct extent extent, struct buf *to)
{
    to->size = 0;
    spill_read_into(spill, extent, buf_room(to, extent.size));
    to->size = extent.size;
}

void spill_start_fetch(const struct spill *spill, struct extent extent, struct fetch *fetch)
{
    fetch->extent = extent;
    if (extent.offset >= spill->cached_size &&
        !direct_start_read(spill->direct, &fetch->transfer, extent.offset - spill->cached_size,
                           extent.size, &fetch->bytes))
        fail_spill(spill, "use");
}

struct span spill_finish_fetch(const struct spill *spill, struct fetch *fetch, struct buf *memory)
{
    if (fetch->extent.offset < spill->cached_size) {
        spill_read(spill, fetch->extent, memory);
        return buf_span(memory);
    }
    if (!direct_await(spill->direct, &fetch->transfer))
        fail_spill(spill, "read");
    progress_advance(fetch->extent.size);
    struct buf filled = fetch->transfer.memory;
    fetch->transfer.memory = (struct buf){memory->data, 0, memory->capacity};
    *memory = filled;
    return fetch->bytes;
}
