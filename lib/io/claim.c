#include "io/claim.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"

struct claimed {
    enum claim use;
    const char *name;  /* for messages */
    const char *place; /* NULL for a descriptor */
    dev_t device;
    ino_t inode; /* 0 if there is no file yet */
};

struct claims {
    struct claimed *items;
    size_t count, capacity;
};

/* Kept apart, since two readings never clash, and an input may have 100,000 files. */
static struct claims readings, writings;

static bool refused_stats;

char *claim_resolve(const char *path)
{
    char *real = realpath(path, NULL), link[PATH_MAX];
    if (real || errno != ENOENT)
        return real;
    char *directory = realpath(dirname(format("%s", path)), NULL);
    if (!directory)
        return NULL;
    ssize_t size = readlink(path, link, sizeof link - 1);
    if (size < 0)
        return format("%s/%s", directory, basename(format("%s", path)));
    link[size] = '\0';
    return claim_resolve(*link == '/' ? link : format("%s/%s", directory, link));
}

/* `low` has the use that comes first in enum claim. */
static void refuse_clash(const struct claimed *low, const struct claimed *high)
{
    static const char *const uses[] = {"an input", "the source", "the database", "an output"};
    bool same_place = low->place && high->place && strcmp(low->place, high->place) == 0;
    bool same_inode = low->inode && low->inode == high->inode && low->device == high->device;
    if (!same_place && !same_inode)
        return;
    if (high->use == CLAIM_STATS) {
        refused_stats = true;
        fail_usage("--stats would overwrite %s, which is also %s", high->name, uses[low->use]);
    }
    if ((low->use == CLAIM_SOURCE || low->use == CLAIM_DATABASE) && high->use == CLAIM_OUTPUT)
        fail_usage("an output would overwrite %s, which is %s", low->name, uses[low->use]);
    /* Two hard links are replaced one by one, so those do not clash. */
    if (low->use == CLAIM_OUTPUT && same_place)
        fail_usage("%s is named for two outputs", high->name);
}

static void refuse_clashes(const struct claims *claims, const struct claimed *new)
{
    for (size_t i = 0; i < claims->count; i++) {
        const struct claimed *old = &claims->items[i];
        if (old->use <= new->use)
            refuse_clash(old, new);
        else
            refuse_clash(new, old);
    }
}

static void add(struct claimed new)
{
    bool is_writing = new.use == CLAIM_OUTPUT || new.use == CLAIM_STATS;
    refuse_clashes(&writings, &new);
    if (is_writing)
        refuse_clashes(&readings, &new);
    struct claims *claims = is_writing ? &writings : &readings;
    APPEND(claims, new);
}

void claim_path(const char *path, enum claim use)
{
    struct stat status;
    if (stat(path, &status) != 0)
        add((struct claimed){use, quoted(path), claim_resolve(path)});
    else if (S_ISREG(status.st_mode))
        add((struct claimed){use, quoted(path), claim_resolve(path), status.st_dev, status.st_ino});
}

void claim_descriptor(int fd, const char *name, enum claim use)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        add((struct claimed){use, name, NULL, status.st_dev, status.st_ino});
}

bool claim_refused_stats(void)
{
    return refused_stats;
}
