#include "base/location.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/alloc.h"

struct numbered_input {
    const char *name;
    struct location *items; /* each file, with the lines before it */
    size_t count, capacity;
};

static struct {
    struct numbered_input *items;
    size_t count, capacity;
} inputs;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* By address, since two inputs may have the same name. */
static struct numbered_input *find(const char *name)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (inputs.items[i].name == name)
            return &inputs.items[i];
    return NULL;
}

void location_add_file(const char *input, const char *file, uint64_t lines_before)
{
    pthread_mutex_lock(&lock);
    struct numbered_input *known = find(input);
    if (!known) {
        APPEND(&inputs, (struct numbered_input){input});
        known = &inputs.items[inputs.count - 1];
    }
    APPEND(known, (struct location){file, lines_before});
    pthread_mutex_unlock(&lock);
}

struct location location_of(const char *input, uint64_t line)
{
    struct location found = {input, line};
    pthread_mutex_lock(&lock);
    const struct numbered_input *known = find(input);
    if (known) {
        size_t low = 0;
        for (size_t high = known->count; high - low > 1;) {
            size_t middle = (low + high) / 2;
            *(known->items[middle].line < line ? &low : &high) = middle;
        }
        found = (struct location){known->items[low].file, line - known->items[low].line};
    }
    pthread_mutex_unlock(&lock);
    return found;
}

char *location_text(const char *input, uint64_t line)
{
    struct location found = location_of(input, line);
    return format("%s, line %" PRIu64, found.file, found.line);
}

char *location_text_beside(const char *input, uint64_t line, uint64_t here)
{
    struct location found = location_of(input, line);
    if (found.file == location_of(input, here).file)
        return format("line %" PRIu64, found.line);
    return format("line %" PRIu64 " of %s", found.line, found.file);
}
