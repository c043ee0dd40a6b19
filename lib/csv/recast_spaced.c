#include "csv/recast.h"

/* Just past the closing quote of the field that opens at `at`, or else `end`. */
static const char *skip_quoted(const char *at, const char *end)
{
    do {
        at = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (!at)
            return end;
    } while (++at < end && *at == '"');
    return at;
}

/* How many bytes, up to sixteen, come before the first that is one of the two. */
static size_t count_before(const char *at, char one, char other)
{
    sixteen bytes;
    memcpy(&bytes, at, sizeof bytes);
    return sixteen_first((sixteen)((bytes == (uint8_t)one) | (bytes == (uint8_t)other)));
}

void recast_spaced(struct recast *recast, struct span text, const struct syntax *syntax)
{
    const char *at = text.data, *end = at + text.size;
    const char delimiter = syntax->delimiter, terminator = syntax->terminator,
               quote = syntax->quote;
    char *to = recast->text.data;
    while (at < end) {
        if (*at == quote && quote == '"') {
            const char *start = at;
            at = skip_quoted(at, end);
            to = mempcpy(to, start, (size_t)(at - start));
        }
        size_t size;
        do {
            size = MIN(count_before(at, delimiter, terminator), (size_t)(end - at));
            memcpy(to, at, sizeof(sixteen));
            to += size;
            at += size;
        } while (size == sizeof(sixteen));
        if (at < end && (*to++ = *at++) == delimiter)
            while (at < end && *at == ' ')
                at++;
    }
    buf_end_at(&recast->text, to);
}
