#include "csv/canonical.h"

#include "csv/field.h"

/* After an irregular row the scanner starts on this little, so that many of them cost no more than
 * their bytes. */
#define FIRST_WINDOW (1 * KIB)

static void add_with_commas(struct buf *out, struct span text, const struct syntax *syntax)
{
    char *to = buf_room(out, text.size);
    uint8_t delimiter = (uint8_t)syntax->delimiter, end = (uint8_t)syntax->terminator;
    for (size_t i = 0; i < text.size; i += sizeof(sixteen)) {
        sixteen bytes;
        memcpy(&bytes, text.data + i, sizeof bytes);
        bytes ^= ((sixteen)(bytes == delimiter) & (uint8_t)(delimiter ^ ',')) |
                 ((sixteen)(bytes == end) & (uint8_t)(end ^ '\n'));
        memcpy(to + i, &bytes, sizeof bytes);
    }
    out->size += text.size;
}

/* The field that holds a given byte. */
static struct span field_around(const struct scan *scan, size_t at, const struct syntax *syntax)
{
    size_t word = at / 64;
    uint64_t below = ((uint64_t)1 << at % 64) - 1;
    uint64_t bits = (scan->delimiters[word] | scan->row_ends[word]) & below;
    for (; !bits && word; word--)
        bits = scan->delimiters[word - 1] | scan->row_ends[word - 1];
    size_t start = bits ? word * 64 + 64 - (size_t)__builtin_clzll(bits) : 0;

    word = at / 64;
    for (bits = (scan->delimiters[word] | scan->row_ends[word]) & ~below; !bits; word++)
        bits = scan->delimiters[word + 1] | scan->row_ends[word + 1];
    size_t end = word * 64 + (size_t)__builtin_ctzll(bits);
    end -= syntax->terminator == '\n' && scan->text[end - 1] == '\r';
    return span_between(scan->text + start, scan->text + end);
}

/* Appends the rows that the scanner vouched for, with commas between their fields. */
static void add_translated(struct buf *out, const struct scan *scan, const struct syntax *syntax)
{
    const char *done = scan->text, *end = scan->text + scan->vouched_bytes;
    for (size_t word = 0; word * 64 < scan->vouched_bytes; word++) {
        for (uint64_t bits = scan->awkward[word]; bits; bits &= bits - 1) {
            size_t at = word * 64 + (size_t)__builtin_ctzll(bits);
            if (scan->text + at < done || scan->text + at >= end)
                continue;
            struct span field = field_around(scan, at, syntax);
            add_with_commas(out, span_between(done, field.data), syntax);
            if (*field.data == syntax->quote) {
                irregular_restore(out, field, syntax);
            } else if (syntax->quote != '"') {
                field_add_quoted(out, field);
            } else {
                buf_add_byte(out, '"');
                buf_add_padded(out, field);
                buf_add_byte(out, '"');
            }
            done = field.data + field.size;
        }
    }
    add_with_commas(out, span_between(done, end), syntax);
}

/* The record is at the end of `rewritten`, from `start`. Its `line` is for now where it starts. */
static void set_misshapen_aside(struct canonical *canonical, size_t start, size_t fields,
                                size_t columns)
{
    struct buf *out = &canonical->rewritten;
    struct span record = span_from(buf_span(out), start);
    struct slice kept = {(uint32_t)canonical->misshapen_text.size, (uint32_t)record.size};
    size_t line_ends = span_count(record, '\n');
    APPEND(&canonical->misshapen, (struct misshapen){start, fields, kept});
    buf_add_span(&canonical->misshapen_text, record);
    out->size = start;
    buf_add_text(out, "\"?");
    buf_add_repeated(out, '\n', line_ends);
    buf_add_byte(out, '"');
    buf_add_repeated(out, ',', columns - 1);
}

static void number_misshapen(struct canonical *canonical)
{
    size_t counted = 0, line = 0;
    for (size_t i = 0; i < canonical->misshapen.count; i++) {
        size_t start = canonical->misshapen.items[i].line;
        line +=
            span_count((struct span){canonical->rewritten.data + counted, start - counted}, '\n');
        canonical->misshapen.items[i].line = line;
        counted = start;
    }
}

static void count_header(struct canonical *canonical, size_t line)
{
    if (!canonical->skipped_headers++ || line < canonical->first_skipped_line)
        canonical->first_skipped_line = line;
}

static struct record add_irregular(struct canonical *canonical, struct span text,
                                   const struct syntax *syntax, const struct skipping *skipping)
{
    struct buf *out = &canonical->rewritten;
    size_t start = out->size;
    struct record record = irregular_read(text, syntax, out);
    if (!record.fault && record.fields != syntax->columns) {
        record.fault_line = 0;
        if (record.is_blank && (syntax->columns > 1 || syntax->skip_empty_rows)) {
            out->size = start;
        } else if (skipping_is_header(skipping, span_from(buf_span(out), start))) {
            count_header(canonical,
                         canonical->skipped_headers
                             ? SIZE_MAX
                             : span_count((struct span){buf_span(out).data, start}, '\n'));
            size_t line_ends = span_count(span_from(buf_span(out), start), '\n');
            out->size = start;
            buf_add_repeated(out, '\n', line_ends);
        } else if (canonical->lists_misshapen &&
                   !(canonical->may_be_cut && record.size == text.size)) {
            set_misshapen_aside(canonical, start, record.fields, syntax->columns);
        } else {
            record.fault = RECORD_FIELD_COUNT;
        }
    }
    if (record.fault)
        out->size = start;
    else
        buf_add_byte(out, '\n');
    return record;
}

/* The scan holds the scanner's first attempt at `text`. */
static struct record rewrite(struct canonical *canonical, struct span text,
                             const struct syntax *syntax, const struct skipping *skipping)
{
    struct buf *out = &canonical->rewritten;
    struct scan *scan = &canonical->scan;
    for (size_t window = text.size;;) {
        if (syntax_is_canonical(syntax))
            buf_add(out, text.data, scan->vouched_bytes);
        else
            add_translated(out, scan, syntax);
        text = span_from(text, scan->vouched_bytes);
        if (scan->vouched_bytes) {
            window = 2 * MAX(scan->vouched_bytes, FIRST_WINDOW);
        } else if (text.size) {
            struct record record = add_irregular(canonical, text, syntax, skipping);
            if (record.fault)
                return record;
            text = span_from(text, record.size);
            window = 2 * MAX(record.size, FIRST_WINDOW);
        }
        if (!text.size)
            return (struct record){0};
        scanner->rows(scan, (struct span){text.data, MIN(window, text.size)}, syntax);
    }
}

/* Every row of a clean file passes through here, and nothing else. */
__attribute__((noinline)) static const struct row *find_suspect(const struct row *at,
                                                                const struct row *end,
                                                                const char *text,
                                                                const struct skipping *skipping)
{
#pragma GCC unroll 4
    for (; at != end; at++)
        if (skipping->first[(uint8_t)text[at->start]] &&
            skipping_may_apply(skipping, text + at->start))
            break;
    return at;
}

/* Leaves blank lines in place of the scan's rows that are not rows. */
static void thin(struct canonical *canonical, const struct syntax *syntax,
                 const struct skipping *skipping)
{
    const struct scan scan = canonical->scan;
    struct buf *out = &canonical->thinned;
    const char *done = scan.text;
    out->size = 0;
    if (!scan.count)
        return;
    const struct row *at = scan.rows, *end = at + scan.count;
    for (; (at = find_suspect(at, end, scan.text, skipping)) < end; at++) {
        struct span row = {scan.text + at->start, at->size};
        if (skipping_is_header(skipping, row))
            count_header(canonical, at->line);
        else if (!syntax->skip_empty_rows || !skipping_is_empty_row(skipping, row))
            continue;
        buf_add_span(out, span_between(done, row.data));
        buf_add_repeated(out, '\n', span_count(row, '\n'));
        done = row.data + row.size;
    }
    if (done == scan.text)
        return;
    buf_add_span(out, span_between(done, scan.text + scan.vouched_bytes));
    scanner->rows(&canonical->scan, buf_span(out), syntax);
}

struct record canonical_read(struct canonical *canonical, struct span text,
                             const struct syntax *syntax, const struct respelling *respelling)
{
    struct scan *scan = &canonical->scan;
    struct syntax result = syntax_canonical(syntax->columns, syntax->skip_empty_rows);
    struct record record = {0};
    canonical->misshapen.count = canonical->misshapen_text.size = canonical->skipped_headers = 0;
    syntax = recast_records(&canonical->recast, &text, syntax);
    scanner->rows(scan, text, syntax);
    if (scan->vouched_bytes < text.size || !syntax_is_canonical(syntax)) {
        canonical->rewritten.size = 0;
        record = rewrite(canonical, text, syntax, respelling->skipping);
        number_misshapen(canonical);
        scanner->rows(scan, buf_span(&canonical->rewritten), &result);
    }
    if (!record.fault)
        record.fault = canonical->recast.fault;
    if (respelling->skipping)
        thin(canonical, &result, respelling->skipping);
    if (respelling_is_needed(respelling)) {
        struct record earlier = respelling_apply(respelling, scan, &result, &canonical->respelled);
        if (earlier.fault)
            record = earlier;
        result.columns -= respelling->unnamed_columns;
        scanner->rows(scan, buf_span(&canonical->respelled), &result);
    }
    record.fault_line =
        recast_original_line(&canonical->recast, record.fault_line + scan->vouched_lines);
    return record;
}

void canonical_free(struct canonical *canonical)
{
    scan_free(&canonical->scan);
    buf_free(&canonical->rewritten);
    recast_free(&canonical->recast);
    buf_free(&canonical->thinned);
    buf_free(&canonical->respelled);
    buf_free(&canonical->misshapen_text);
    free(canonical->misshapen.items);
}
