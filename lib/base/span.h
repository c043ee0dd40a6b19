/* A borrowed run of bytes, not NUL-terminated. */
#ifndef DL_SPAN_H
#define DL_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* The tests also build with blocks and memory this many times smaller, so small inputs spill. */
#ifndef DL_SHRINK
#define DL_SHRINK 1
#endif

/* Buffers, arenas and mapped files are readable this far past their end, so that vector code needs
 * no scalar tail. */
enum { PADDING = 128 };

/* A vector on every CPU. */
typedef uint8_t sixteen __attribute__((vector_size(16)));

/* The position of the first byte that a comparison set, or 16. */
static inline size_t sixteen_first(sixteen matches)
{
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return halves[0]   ? (size_t)__builtin_ctzll(halves[0]) / 8
           : halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8
                       : 16;
}

struct span {
    const char *data;
    size_t size;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline struct span span_from(struct span text, size_t offset)
{
    return (struct span){text.data + offset, text.size - offset};
}

/* Passes over `size` bytes of two runs that are taken as one. */
static inline void spans_skip(struct span *first, struct span *second, size_t size)
{
    size_t of_first = MIN(size, first->size);
    *first = span_from(*first, of_first);
    *second = span_from(*second, size - of_first);
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span a, const char *text)
{
    return span_equal(a, span_of(text));
}

/* For ASCII words. */
static inline bool span_is_ignoring_case(struct span a, const char *word)
{
    return a.size == strlen(word) && strncasecmp(a.data, word, a.size) == 0;
}

static inline bool span_starts_with(struct span text, struct span start)
{
    return text.size >= start.size && span_equal((struct span){text.data, start.size}, start);
}

static inline bool span_ends_with(struct span text, struct span end)
{
    return text.size >= end.size && span_equal(span_from(text, text.size - end.size), end);
}

static inline bool span_has(struct span text, char byte)
{
    return text.size && memchr(text.data, byte, text.size);
}

static inline struct span span_trim_end(struct span text)
{
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    return text;
}

static inline struct span span_trim_start(struct span text)
{
    while (text.size && text.data[0] == ' ')
        text = span_from(text, 1);
    return text;
}

static inline struct span span_trim(struct span text)
{
    return span_trim_start(span_trim_end(text));
}

static inline size_t span_count(struct span text, char byte)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == byte;
    return count;
}

static inline uint64_t load_u64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* Where two padded runs first differ, or at least `size` if they do not. */
static inline size_t mismatch_padded(const char *a, const char *b, size_t size)
{
    size_t at = 0;
    for (; at < size; at += 8) {
        uint64_t differences = load_u64(a + at) ^ load_u64(b + at);
        if (differences)
            return at + (size_t)__builtin_ctzll(differences) / 8;
    }
    return at;
}

/* span_equal without the call, for short runs that are padded. */
static inline bool equal_padded(struct span a, struct span b)
{
    if (a.size != b.size || a.size > 32)
        return span_equal(a, b);
    static const uint8_t wanted[64] = {[0 ... 31] = 0xff};
    uint64_t differences = 0;
    for (size_t at = 0; at < (a.size > 8 ? 32 : 8); at += 8)
        differences |=
            (load_u64(a.data + at) ^ load_u64(b.data + at)) & load_u64(wanted + 32 - a.size + at);
    return !differences;
}

/* Inlined by force: GCC drops a call to a function that only prefetches. */
static ALWAYS_INLINE void prefetch_span(const char *data, size_t size)
{
    __builtin_prefetch(data);
    __builtin_prefetch(data + size);
    for (size_t at = 64; at < MIN(size, KIB); at += 64)
        __builtin_prefetch(data + at);
}

/* memcpy without the call, for short runs. Both sides must be padded: it overshoots. */
static inline void copy_padded(char *to, const char *from, size_t size)
{
    memcpy(to, from, 32);
    if (size > 256) {
        memcpy(to, from, size);
    } else if (size > 32) {
        memcpy(to + 32, from + 32, 96);
        if (size > 128)
            memcpy(to + 128, from + 128, 128);
    }
}

#endif
