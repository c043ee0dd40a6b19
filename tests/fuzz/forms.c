/* Escapes, fixed widths and spaces after delimiters: text that is cut where boundary_find says must
 * give the rows that it gives in one piece. And the quoting of JSON's values must not crash. */
#include "csv/boundary.h"
#include "csv/canonical.h"
#include "io/json_lines.h"
#include "survive.h"

/* False at a fault. */
static bool add_rows(struct buf *rows, struct span text, const struct syntax *syntax)
{
    static struct canonical canonical;
    struct buf copy = padded_copy((const uint8_t *)text.data, text.size);
    struct record record =
        canonical_read(&canonical, buf_span(&copy), syntax, &(struct respelling){0});
    for (size_t row = 0; row < canonical.scan.count; row++) {
        buf_add_span(rows, scan_row(&canonical.scan, row));
        buf_add_byte(rows, '\n');
    }
    buf_free(&copy);
    return !record.fault;
}

static void compare_cuts(struct span text, unsigned choices, size_t most)
{
    static size_t sizes[] = {2, 9, 1};
    struct widths widths = {sizes, 2 + choices / 4 % 2};
    struct syntax syntax = syntax_canonical(3, false);
    syntax.is_spaced = choices % 4 == 0;
    syntax.widths = choices % 4 == 1 ? &widths : NULL;
    syntax.escape = choices % 4 > 1 ? '\\' : '\0';
    syntax.quote = choices % 2 ? '\xfc' : '"';
    syntax.delimiter = choices & 8 && !syntax.widths ? '\t' : ',';
    struct buf whole = {0}, pieces = {0};
    size_t cut = boundary_find((struct span){text.data, MIN(most, text.size)}, &syntax, 0);
    if (add_rows(&whole, text, &syntax)) {
        REQUIRE(add_rows(&pieces, (struct span){text.data, cut}, &syntax));
        REQUIRE(add_rows(&pieces, span_from(text, cut), &syntax));
        REQUIRE(span_equal(buf_span(&whole), buf_span(&pieces)));
    }
    buf_free(&whole);
    buf_free(&pieces);
}

static void quote_json(struct buf text)
{
    struct stream all = {.ahead = text, .ended = true};
    struct stream *strings = json_lines_as_strings(&all);
    char piece[STREAM_MIN_ROOM];
    size_t size = 0;
    for (size_t more; (more = stream_read(strings, piece, sizeof piece));)
        size += more;
    REQUIRE(size >= text.size);
    stream_close(strings, &all);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    struct buf text = padded_copy(data + 2, size - 2);
    buf_add_byte(&text, '\n');
    compare_cuts(buf_span(&text), data[0], data[1]);
    quote_json(text);
    buf_free(&text);
    return 0;
}
