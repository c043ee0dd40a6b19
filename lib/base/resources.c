#include "base/resources.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"

#define PROGRAM_BYTES (4 * MIB)
#define THREAD_BYTES (4 * MIB)

/* The number that a file starts with, or SIZE_MAX: cgroups write "max" for no limit. */
static size_t number_in(const char *path)
{
    char line[64], *end = line;
    size_t number = 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    if (fgets(line, sizeof line, file))
        number = strtoull(line, &end, 10);
    fclose(file);
    return end == line ? SIZE_MAX : number;
}

/* The tightest limit on a cgroup and its ancestors. */
static size_t tightest(const char *root, char *group, const char *setting)
{
    size_t limit = SIZE_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = format("%s%s/%s", root, group, setting);
        size_t own = number_in(path);
        limit = MIN(limit, own);
        free(path);
    }
    return limit;
}

static size_t cgroup_memory(void)
{
    size_t limit = SIZE_MAX;
    char line[4096];
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limit;
    while (fgets(line, sizeof line, file)) {
        char *version_1 = strstr(line, ":memory:");
        size_t own = SIZE_MAX;
        if (version_1)
            own = tightest("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                           "memory.limit_in_bytes");
        else if (strncmp(line, "0::", 3) == 0)
            own = tightest("/sys/fs/cgroup", line + 3, "memory.max");
        limit = MIN(limit, own);
    }
    fclose(file);
    return limit;
}

static size_t process_limit(int which)
{
    struct rlimit limit;
    return getrlimit(which, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

size_t resources_machine_bytes(void)
{
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t allowed = cgroup_memory();
    return MIN(physical, allowed);
}

/* A third, so that two sorts and the rest of their pipeline fit together. */
static size_t default_memory(void)
{
    size_t machine = resources_machine_bytes(), mapped = process_limit(RLIMIT_AS),
           data = process_limit(RLIMIT_DATA);
    return MAX(MIN(machine, MIN(mapped, data)) / 3, RESOURCES_MIN_MEMORY);
}

void resources_settle(struct resources *resources)
{
    cpu_set_t cpus;
    if (!resources->memory_bytes)
        resources->memory_bytes = default_memory();
    if (!resources->threads)
        resources->threads = sched_getaffinity(0, sizeof cpus, &cpus) ? 1 : CPU_COUNT(&cpus);
    resources->threads = MIN(resources->threads, resources->memory_bytes / 4 / THREAD_BYTES);
    if (!resources->temp_dir)
        resources->temp_dir = getenv("TMPDIR");
    if (!resources->temp_dir || !*resources->temp_dir)
        resources->temp_dir = "/tmp";
}

size_t resources_holding_bytes(const struct resources *resources)
{
    return (resources->memory_bytes - PROGRAM_BYTES - resources->threads * THREAD_BYTES) /
           DL_SHRINK;
}
