#include "base/location.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/alloc.h"
#include "base/buf.h"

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
            if (known->items[middle].line < line)
                low = middle;
            else
                high = middle;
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

char *location_phrase(const char *input, uint64_t line)
{
    struct location found = location_of(input, line);
    return format("line %" PRIu64 " of %s", found.line, found.file);
}

char *location_text_beside(const char *input, uint64_t line, uint64_t here)
{
    struct location found = location_of(input, line);
    if (found.file == location_of(input, here).file)
        return format("line %" PRIu64, found.line);
    return location_phrase(input, line);
}

/* How much of `text` is such a place; 0 if it does not start with one. */
static size_t restate_one(const char *text, const char *input, struct buf *out)
{
    size_t name = strlen(input);
    bool is_name_first = strncmp(text, input, name) == 0 && strncmp(text + name, ", ", 2) == 0;
    const char *word = text + (is_name_first ? name + 2 : 0);
    if (strncmp(word, "line ", strlen("line ")) != 0)
        return 0;
    char *rest;
    struct location found = location_of(input, strtoull(word + strlen("line "), &rest, 10));
    if (is_name_first) {
        buf_printf(out, "%s, line %" PRIu64, found.file, found.line);
        return (size_t)(rest - text);
    }
    if (strncmp(rest, " of ", strlen(" of ")) != 0 ||
        strncmp(rest + strlen(" of "), input, name) != 0)
        return 0;
    buf_printf(out, "line %" PRIu64 " of %s", found.line, found.file);
    return (size_t)(rest - text) + strlen(" of ") + name;
}

const char *location_restate(const char *message)
{
    if (!inputs.count)
        return message;
    struct buf out = {0};
    for (size_t size = 0; *message; message += MAX(size, 1)) {
        size = 0;
        for (size_t i = inputs.count; i-- && !size;)
            size = restate_one(message, inputs.items[i].name, &out);
        if (!size)
            buf_add_byte(&out, *message);
    }
    return buf_string(&out);
}
