/* The scanner, written once over these operations, which each scan_*.c defines before including it:
 *
 *   lanes load(const char *)          64 bytes
 *   uint64_t equal(lanes, char)       a bit for each byte that is this one
 *   uint64_t at_least(lanes, uint8_t) a bit for each byte that is this one or higher
 *   uint64_t running_xor(uint64_t)    each bit xored with those below it
 *   unsigned nth_bit(uint64_t, n)     the position of the set bit that has n below it
 *
 *   text        1,"a,""b",c\n
 *   quotes      ..1..11.1..
 *   inside      ..111.11...      running_xor(quotes)
 *   delimiters  .1.......1.      commas & ~inside
 *
 * The parity of quotes is right only while every opening quote follows a separator or a closing
 * quote, and every closing quote is followed by a separator or a quote. Marking stops at the first
 * byte where that, or UTF-8, fails. The line ends before it are then walked, counting fields.
 *
 *   line  text       with two columns
 *   0     1,"a\n     a row: start 0, size 7, line 0
 *   1     b"\n
 *   2     2,c\r\n    a row: start 8, size 3, line 2
 *   3     3,d"e\n    a stray quote, so 13 bytes and 3 lines are vouched for
 *
 * The invariant: the vouched bytes are whole records, and the rows lie in them in order, each with
 * its quotes closed and one delimiter fewer than there are columns. Locating a column counts on
 * that, and looks for no end. */
#include <limits.h>

#include "base/invariant.h"
#include "csv/scan.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bitmaps are read as bytes");

enum { STRIDE = DL_SHRINK > 1 ? 1 : 32, WORDS_BETWEEN_SKIPS = DL_SHRINK > 1 ? 2 : 256 };

static ALWAYS_INLINE unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

static ALWAYS_INLINE unsigned first_bit(uint64_t bits)
{
    return bits ? (unsigned)__builtin_ctzll(bits) : 64;
}

static ALWAYS_INLINE uint64_t bits_below(size_t count)
{
    return ((uint64_t)1 << count) - 1;
}

/* Each bit moved on by one byte, across words. */
static ALWAYS_INLINE uint64_t following(uint64_t bits, uint64_t *carry)
{
    uint64_t moved = bits << 1 | *carry;
    *carry = bits >> 63;
    return moved;
}

/* The bytes that break UTF-8. `owed` carries the continuation bytes due in the next word. */
static ALWAYS_INLINE uint64_t invalid_utf8(const char *at, lanes bytes, uint64_t exempt,
                                           uint64_t *owed)
{
    uint64_t high = at_least(bytes, 0x80) & ~exempt;
    if (!MASKS_ARE_CHEAP && !(high | *owed))
        return 0;
    uint64_t leads = at_least(bytes, 0xc2) & ~exempt, long_leads = at_least(bytes, 0xe0) & ~exempt;
    uint64_t above_tails = at_least(bytes, 0xc0) & ~exempt;
    uint64_t due = leads << 1 | *owed, bad = above_tails ^ leads;
    *owed = leads >> 63;
    if (long_leads) {
        lanes next = load(at + 1);
        uint64_t longest = at_least(bytes, 0xf0) & ~exempt;
        uint64_t next_a0 = at_least(next, 0xa0), next_90 = at_least(next, 0x90);
        due |= long_leads << 2 | longest << 3;
        *owed |= long_leads >> 62 | longest >> 61;
        bad |= (equal(bytes, '\xe0') & ~next_a0) | (equal(bytes, '\xed') & next_a0) |
               (equal(bytes, '\xf0') & ~next_90) | (equal(bytes, '\xf4') & next_90) |
               (at_least(bytes, 0xf5) & ~exempt);
    }
    return bad | (due ^ (high & ~above_tails));
}

/* What one word tells the next. */
struct carries {
    uint64_t inside, closed, returned, owed;
};

/* The bytes at which quoting, a carriage return or UTF-8 goes wrong. Sets *inside. */
static ALWAYS_INLINE uint64_t check_word(const char *at, bool is_first, struct syntax syntax,
                                         bool canonical, struct carries *carry, uint64_t *inside)
{
    lanes bytes = load(at);
    uint64_t ends = equal(bytes, syntax.terminator), quotes = equal(bytes, syntax.quote);
    uint64_t separators = equal(bytes, syntax.delimiter) | ends;
    uint64_t returns = syntax.terminator == '\n' ? equal(bytes, '\r') : 0;
    uint64_t may_open = is_first | carry->closed;
    if (!is_first)
        may_open |= (at[-1] == syntax.delimiter) | (at[-1] == syntax.terminator);
    *inside = running_xor(quotes) ^ carry->inside;
    carry->inside = (uint64_t)((int64_t)*inside >> 63);

    uint64_t bad = quotes & *inside & ~following(separators | quotes, &may_open);
    bad |= following(quotes & ~*inside, &carry->closed) & ~(separators | quotes | returns);
    bad |= following(returns & ~*inside, &carry->returned) & ~ends;
    return bad | invalid_utf8(at, bytes, canonical ? 0 : separators, &carry->owed);
}

/* Notes every separator, as if there were no quotes, and lists the words that need a closer look.
 * No branch here depends on the text. */
static ALWAYS_INLINE void mark_separators(struct scan *scan, size_t words, struct syntax syntax,
                                          bool canonical)
{
    const struct scan out = *scan;
    size_t listed = 0;
    for (size_t word = 0; word < words; word++) {
        __builtin_prefetch(out.text + word * 64 + 2 * KIB); /* the CPU's own stops at each page */
        lanes bytes = load(out.text + word * 64);
        uint64_t delimiters = equal(bytes, syntax.delimiter),
                 ends = equal(bytes, syntax.terminator);
        uint64_t returns = equal(bytes, '\r');
        out.delimiters[word] = delimiters;
        out.row_ends[word] = out.line_ends[word] = ends;
        if (!canonical)
            out.awkward[word] = (equal(bytes, ',') | equal(bytes, '\n') |
                                 (syntax.quote == '"' ? 0 : equal(bytes, '"')) |
                                 (syntax.terminator == '\n' ? 0 : returns)) &
                                ~(delimiters | ends);
        out.doubtful[listed] = (uint32_t)word;
        listed += (equal(bytes, syntax.quote) | returns | at_least(bytes, 0x80)) != 0;
    }
    out.doubtful[listed] = (uint32_t)words;
}

/* Fills the bitmaps, and returns the position of the first fault, or else the size. */
static ALWAYS_INLINE size_t mark_bytes(struct scan *scan, size_t size, struct syntax syntax,
                                       bool canonical)
{
    size_t words = howmany(size, 64);
    mark_separators(scan, words, syntax, canonical);
    const struct scan out = *scan;
    const uint32_t *listed = out.doubtful;
    struct carries carry = {0};
    for (size_t word = *listed; word < words;) {
        uint64_t inside,
            bad = check_word(out.text + word * 64, !word, syntax, canonical, &carry, &inside);
        if (!canonical)
            out.awkward[word] = (out.awkward[word] & ~inside) |
                                ((out.delimiters[word] | out.row_ends[word]) & inside);
        out.delimiters[word] &= ~inside;
        out.row_ends[word] &= ~inside;
        if (bad)
            return MIN(word * 64 + first_bit(bad), size);
        listed += *listed == word;
        /* A branch, not a conditional move, so that the next word need not wait for this one. */
        if (__builtin_expect_with_probability(
                carry.inside | carry.closed | carry.returned | carry.owed, 0, 0.999))
            word++;
        else
            word = *listed;
    }
    return size;
}

/* Writes the positions of the set bits, `batch` at a time, so that the loop's branch is steady. */
static ALWAYS_INLINE uint32_t *list_bits(uint32_t *out, uint64_t bits, uint32_t base,
                                         unsigned batch)
{
    uint32_t *end = out + count_bits(bits);
    do {
#pragma GCC unroll 16
        for (unsigned i = 0; i < batch; i++, bits &= bits - 1)
            *out++ = base + first_bit(bits);
    } while (out < end);
    return end;
}

/* The first word from `word` on that may have a separator: long fields go by in strides. */
static ALWAYS_INLINE size_t skip_plain(const struct scan *scan, size_t word, size_t words)
{
    for (; word + STRIDE <= words; word += STRIDE) {
        uint64_t any = 0;
        for (size_t i = word; i < word + STRIDE; i++)
            any |= scan->delimiters[i] | scan->line_ends[i];
        if (any)
            break;
    }
    return word;
}

/* Lists the line ends before `size`, and counts the delimiters before each word that has one. */
static size_t list_lines(struct scan *scan, size_t size)
{
    size_t words = howmany(size, 64), lines = 0;
    uint32_t rank = 0;
    if (size % 64)
        scan->line_ends[size / 64] &= bits_below(size % 64);
    for (size_t word = 0; (word = skip_plain(scan, word, words)) < words;)
        for (size_t end = MIN(word + WORDS_BETWEEN_SKIPS, words); word < end; word++) {
            scan->ranks[word] = rank;
            rank += count_bits(scan->delimiters[word]);
            lines += count_bits(scan->line_ends[word]);
        }
    scan_reserve_rows(scan, lines);
    uint32_t *position = scan->positions;
    if (lines < words)
        for (size_t word = 0; (word = skip_plain(scan, word, words)) < words;)
            for (size_t end = MIN(word + WORDS_BETWEEN_SKIPS, words); word < end; word++)
                position = list_bits(position, scan->line_ends[word], (uint32_t)word * 64, 1);
    else
        for (size_t word = 0; word < words; word++)
            position = list_bits(position, scan->line_ends[word], (uint32_t)word * 64, 3);
    return lines;
}

static void list_rows(struct scan *scan, size_t lines, const struct syntax *syntax)
{
    const struct scan in = *scan;
    struct row *restrict row = scan->rows;
    uint32_t start = 0, first_line = 0, rank = 0, wanted = (uint32_t)syntax->columns - 1;
    int stripped = syntax->terminator == '\n' ? '\r' : INT_MAX;
    for (uint32_t line = 0; line < lines; line++) {
        uint32_t end = in.positions[line], word = end / 64;
        if (__builtin_expect(!(in.row_ends[word] >> end % 64 & 1), 0))
            continue;
        uint32_t next_rank =
            in.ranks[word] + count_bits(in.delimiters[word] & bits_below(end % 64));
        uint32_t found = next_rank - rank, size = end - start;
        if (__builtin_expect(size, 1))
            size -= in.text[end - 1] == stripped;
        *row = (struct row){start, size, first_line};
        bool is_empty = __builtin_expect(size == found, 0);
        if (!is_empty || !(syntax->skip_empty_rows || (wanted && !size))) {
            if (found != wanted)
                break;
            row++;
        }
        start = end + 1;
        first_line = line + 1;
        rank = next_rank;
    }
    scan->count = (size_t)(row - scan->rows);
    scan->vouched_bytes = start;
    scan->vouched_lines = first_line;
}

static void scan_rows(struct scan *scan, struct span text, const struct syntax *syntax)
{
    scan->text = text.data;
    scan_reserve_words(scan, text.size / 64 + 1);
    size_t sound = syntax_is_canonical(syntax)
                       ? mark_bytes(scan, text.size, syntax_canonical(0, false), true)
                       : mark_bytes(scan, text.size, *syntax, false);
    list_rows(scan, list_lines(scan, sound), syntax);
    INVARIANT(scan->vouched_bytes <= sound && scan_is_sound(scan, syntax));
}

static ALWAYS_INLINE uint64_t window_at(const uint64_t *bitmap, uint32_t from)
{
    return load_u64((const char *)bitmap + from / 8) >> from % 8;
}

/* The first delimiter at or after `from`. There must be one. */
static ALWAYS_INLINE uint32_t next_delimiter(const uint64_t *delimiters, uint32_t from)
{
    uint64_t window;
    while (__builtin_expect(!(window = window_at(delimiters, from)), 0))
        from += 64 - from % 8;
    return from + (uint32_t)__builtin_ctzll(window);
}

/* The delimiter that has `skipped` others between `from` and itself. There must be one. */
static ALWAYS_INLINE uint32_t later_delimiter(const uint64_t *delimiters, uint32_t from,
                                              unsigned skipped)
{
    uint64_t window;
    while (skipped >= count_bits(window = window_at(delimiters, from))) {
        skipped -= count_bits(window);
        from += 64 - from % 8;
    }
    return from + nth_bit(window, skipped);
}

static void scan_column(const struct scan *scan, size_t column, size_t columns,
                        const struct slice *previous, struct slice *restrict out)
{
    const uint64_t *delimiters = scan->delimiters;
    const struct row *rows = scan->rows;
    bool is_last = column + 1 == columns;
    for (size_t i = 0, count = scan->count; i < count; i++) {
        uint32_t start = previous ? previous[i].start + previous[i].size + 1
                         : column ? later_delimiter(delimiters, rows[i].start, column - 1) + 1
                                  : rows[i].start;
        uint32_t end = is_last ? rows[i].start + rows[i].size : next_delimiter(delimiters, start);
        INVARIANT(rows[i].start <= start && start <= end && end <= rows[i].start + rows[i].size);
        out[i] = (struct slice){start, end - start};
    }
}

static void scan_split(struct span row, uint32_t *starts, size_t count)
{
    uint64_t was_inside = 0;
    uint32_t *out = starts + 1;
    for (size_t at = 0; at < row.size; at += 64) {
        lanes bytes = load(row.data + at);
        uint64_t inside = running_xor(equal(bytes, '"')) ^ was_inside;
        uint64_t commas = equal(bytes, ',') & ~inside;
        was_inside = (uint64_t)((int64_t)inside >> 63);
        if (row.size - at < 64)
            commas &= bits_below(row.size - at);
        out = list_bits(out, commas, (uint32_t)at + 1, 12);
    }
    starts[count] = (uint32_t)row.size + 1;
}

#define DEFINE_SCANNER(name)                                                                       \
    const struct scanner scanner_##name = {#name, is_supported, scan_rows, scan_column, scan_split}
