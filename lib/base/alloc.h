/* Allocation that ends the process when memory runs out.
 *
 * Settings, names and other objects made once per run are never freed. Whatever is made per row,
 * block or partition is. */
#ifndef DL_ALLOC_H
#define DL_ALLOC_H

#include <stdarg.h>
#include <stdlib.h>

#include "base/span.h"

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* Zeroed. */
__attribute__((returns_nonnull)) void *alloc_array(size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_resize(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) char *alloc_string(struct span text);
__attribute__((returns_nonnull)) char *format(const char *text, ...) PRINTF_LIKE(1, 2);
__attribute__((returns_nonnull)) char *format_list(const char *text, va_list arguments);

#define NEW(type) ((type *)alloc_array(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)alloc_array(count, sizeof(type)))

/* Makes room for `wanted` elements in a growing array. */
#define RESERVE(array, capacity, wanted)                                                           \
    do {                                                                                           \
        if (!(array) || (wanted) > (capacity)) {                                                   \
            (capacity) = MAX((wanted), (capacity) + (capacity) / 2);                               \
            (array) = alloc_resize(array, capacity, sizeof(__typeof__(*(array))));                 \
        }                                                                                          \
    } while (0)

/* Appends to any struct with `items`, `count` and `capacity`. */
#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        RESERVE((list)->items, (list)->capacity, (list)->count + 1);                               \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)

struct strings {
    const char **items;
    size_t count, capacity;
};

/* Both borrow the strings themselves. */
void strings_add_all(struct strings *list, struct strings more);
struct strings strings_copy(struct strings list);
bool strings_equal(struct strings a, struct strings b);
/* Frees the list and every string in it. */
void strings_free(struct strings list);
/* The parts that are neither NULL nor empty, with `separator` between them. */
char *join_strings(const struct strings *parts, const char *separator);
#define STRINGS(...)                                                                               \
    (&(struct strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

#endif
