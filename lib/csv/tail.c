#include "csv/tail.h"

#include "base/ascii.h"
#include "base/diag.h"
#include "csv/boundary.h"
#include "csv/field.h"
#include "io/spool.h"

/* The rest of a file that is longer than this is not held in memory to see its end. */
#define MOST_PEEKED (MIB / DL_SHRINK)

size_t tail_records(const struct file_part *part)
{
    return MAX(part->layout->skip_last, part->layout->trailer || part->has_count);
}

static const char *check_trailer(const struct file_part *part, struct span last)
{
    struct span wanted = span_of(part->layout->trailer);
    const char *end = memchr(last.data, part->syntax.terminator, last.size);
    struct buf spelled = {0};
    irregular_restore(&spelled, end ? span_between(last.data, end) : last, &part->syntax);
    struct span line = buf_span(&spelled);
    const char *failure = NULL;
    if (!span_starts_with(line, wanted) && !span_starts_with(field_opened(line), wanted))
        failure = format(
            "%s does not end with a line that starts with %s, as --trailer says, but with %s\n"
            "the file may be incomplete",
            part->name, quoted_span(wanted), line.size ? quoted_span(line) : "no row at all");
    buf_free(&spelled);
    return failure;
}

size_t tail_find(const struct file_part *part, struct span text, const char **failure)
{
    const struct syntax *syntax = &part->syntax;
    if (part->layout->trailer)
        *failure = check_trailer(part, span_from(text, boundary_find(text, syntax, 1)));
    size_t size = boundary_find(text, syntax, tail_records(part));
    /* sqlcmd leaves a blank line above its count, which in one column would be a NULL. */
    if (part->has_count && size) {
        size_t start = size - 1 - (size > 1 && text.data[size - 2] == '\r');
        if (!start || text.data[start - 1] == syntax->terminator)
            return start;
    }
    return size;
}

static bool parse_count(struct span end, char terminator, uint64_t *rows)
{
    while (end.size &&
           (syntax_is_white(end.data[end.size - 1]) || end.data[end.size - 1] == terminator))
        end.size--;
    const char *before = memrchr(end.data, terminator, end.size);
    if (!before || !span_starts_with(span_between(before + 1, end.data + end.size), span_of("(")))
        return false;
    const char *digits = before + 2, *at = digits;
    for (*rows = 0; at < end.data + end.size && ascii_is_digit(*at); at++)
        *rows = *rows * 10 + (uint64_t)(*at - '0');
    struct span words = span_between(at, end.data + end.size);
    return at > digits && (span_is(words, " rows affected)") || span_is(words, " row affected)"));
}

bool tail_read_count(struct file_part *part, uint64_t *rows)
{
    struct unpacked *file = part->file;
    struct span seen = stream_peek(file->bytes, MOST_PEEKED);
    if (seen.size < MOST_PEEKED)
        return parse_count(seen, part->syntax.terminator, rows);
    char end[256];
    struct spool rest = spool_rest(file->bytes, file->input, part->layout->temp_dir);
    size_t size = spool_read(&rest, rest.end - sizeof end, end, sizeof end);
    file->bytes = spool_resume(rest, file->bytes);
    return parse_count((struct span){end, size}, part->syntax.terminator, rows);
}
