/* The server writes COPY's text format faster than CSV, and it is the one that waits. */
#include "db/spell.h"
#include "engines/postgres/postgres.h"
#include "key/instant.h"

static struct span unescaped(struct span field, struct buf *scratch)
{
    static const char meanings[256] = {
        ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t', ['v'] = '\v'};
    scratch->size = 0;
    for (size_t i = 0; i < field.size; i++) {
        bool is_escaped = field.data[i] == '\\' && i + 1 < field.size;
        char byte = field.data[i += is_escaped];
        buf_add_byte(scratch, is_escaped && meanings[(unsigned char)byte]
                                  ? meanings[(unsigned char)byte]
                                  : byte);
    }
    return buf_span(scratch);
}

static bool add_in_utc(struct buf *out, struct span value)
{
    struct instant time;
    if (!instant_parse(value, NULL, &time) || !instant_is_in_range(&time))
        return false;
    time.offset_seconds = 0;
    instant_add(out, &time);
    buf_add_text(out, "+00");
    return true;
}

static void add_field_by_field(struct buf *out, struct span row, const bool *zoned)
{
    struct buf scratch = {0};
    const char *at = row.data, *end = row.data + row.size - 1;
    for (size_t i = 0; at <= end; i++) {
        const char *tab = memchr(at, '\t', (size_t)(end - at));
        struct span field = span_between(at, tab ? tab : end);
        if (!span_is(field, "\\N") && !(zoned && zoned[i] && add_in_utc(out, field)))
            spell_text(out, span_has(field, '\\') ? unescaped(field, &scratch) : field);
        buf_add_byte(out, tab ? ',' : '\n');
        at += field.size + 1;
    }
    buf_free(&scratch);
}

/* Most rows need only their tabs changed. False, with nothing added, for any other. */
static bool add_plain(struct buf *out, struct span row)
{
    char *to = buf_room(out, row.size + 2 * sizeof(sixteen));
    memset(mempcpy(to, row.data, row.size), ' ', 2 * sizeof(sixteen));
    to[row.size - 1] = '\t';
    sixteen awkward = {*to == '\t'};
    for (size_t at = 0; at < row.size; at += sizeof(sixteen)) {
        sixteen bytes, next;
        memcpy(&bytes, to + at, sizeof bytes);
        memcpy(&next, to + at + 1, sizeof next);
        sixteen tabs = (sixteen)(bytes == '\t');
        awkward |= (sixteen)((bytes == ',') | (bytes == '"') | (bytes == '\\')) |
                   ((sixteen)(bytes < ' ') & ~tabs) | (tabs & (sixteen)(next == '\t'));
        bytes ^= tabs & ('\t' ^ ',');
        memcpy(to + at, &bytes, sizeof bytes);
    }
    to[row.size - 1] = '\n';
    uint64_t halves[2];
    memcpy(halves, &awkward, sizeof halves);
    bool is_plain = !(halves[0] | halves[1]);
    out->size += is_plain ? row.size : 0;
    return is_plain;
}

void postgres_add_row(struct buf *out, struct span row, const bool *zoned)
{
    if (zoned || !add_plain(out, row))
        add_field_by_field(out, row, zoned);
}
