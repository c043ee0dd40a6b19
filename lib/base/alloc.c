#include "base/alloc.h"

#include <stdio.h>

#include "base/buf.h"
#include "base/diag.h"

void *alloc_array(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        fail_out_of_memory();
    return memory;
}

void *alloc_resize(void *old, size_t count, size_t size)
{
    void *memory = reallocarray(old, MAX(count, 1), size);
    if (!memory)
        fail_out_of_memory();
    return memory;
}

char *alloc_string(struct span text)
{
    char *copy = alloc_array(text.size + PADDING, 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    return copy;
}

char *format_list(const char *text, va_list arguments)
{
    char *result;
    if (vasprintf(&result, text, arguments) < 0)
        fail_out_of_memory();
    return result;
}

char *format(const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    char *result = format_list(text, arguments);
    va_end(arguments);
    return result;
}

void strings_add_all(struct strings *list, struct strings more)
{
    for (size_t i = 0; i < more.count; i++)
        APPEND(list, more.items[i]);
}

struct strings strings_copy(struct strings list)
{
    struct strings copy = {0};
    strings_add_all(&copy, list);
    return copy;
}

bool strings_equal(struct strings a, struct strings b)
{
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return a.count == b.count;
}

void strings_free(struct strings list)
{
    for (size_t i = 0; i < list.count; i++)
        free((char *)list.items[i]);
    free(list.items);
}

char *join_strings(const struct strings *parts, const char *separator)
{
    struct buf out = {0};
    for (size_t i = 0; i < parts->count; i++) {
        if (!parts->items[i] || !*parts->items[i])
            continue;
        buf_add_text(&out, out.size ? separator : "");
        buf_add_text(&out, parts->items[i]);
    }
    return buf_string(&out);
}
