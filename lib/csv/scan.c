#include "csv/scan.h"

#include "base/alloc.h"

extern const struct scanner scanner_avx512, scanner_avx2, scanner_neon, scanner_portable;

const struct scanner *const scanners[] = {
#if defined(__x86_64__)
    &scanner_avx512,
    &scanner_avx2,
#elif defined(__aarch64__)
    &scanner_neon,
#endif
    &scanner_portable,
    NULL,
};

const struct scanner *scanner;

__attribute__((constructor)) static void choose_scanner(void)
{
    const char *wanted = getenv(SCANNER_VARIABLE);
    for (const struct scanner *const *each = scanners; *each; each++)
        if ((*each)->is_supported() && (!scanner || (wanted && !strcmp(wanted, (*each)->name))))
            scanner = *each;
}

void scan_reserve_words(struct scan *scan, size_t words)
{
    words += 2; /* bitmaps are read through unaligned windows */
    if (words <= scan->word_capacity)
        return;
    size_t capacity = scan->word_capacity = words + words / 8;
    free(scan->delimiters);
    scan->delimiters = NEW_ARRAY(uint64_t, capacity * 5);
    scan->row_ends = scan->delimiters + capacity;
    scan->line_ends = scan->row_ends + capacity;
    scan->awkward = scan->line_ends + capacity;
    scan->ranks = (uint32_t *)(scan->awkward + capacity);
    scan->doubtful = scan->ranks + capacity;
}

void scan_reserve_rows(struct scan *scan, size_t rows)
{
    rows += SCAN_OVERSHOOT;
    if (rows <= scan->row_capacity)
        return;
    scan->row_capacity = rows + rows / 8;
    scan->rows = alloc_resize(scan->rows, scan->row_capacity, sizeof *scan->rows);
    scan->positions = alloc_resize(scan->positions, scan->row_capacity, sizeof *scan->positions);
}

void scan_free(struct scan *scan)
{
    free(scan->delimiters);
    free(scan->rows);
    free(scan->positions);
    *scan = (struct scan){0};
}

bool scan_is_sound(const struct scan *scan, const struct syntax *syntax)
{
    size_t start = 0, first_line = 0, lines = 0, delimiters = 0, rows = 0;
    bool is_inside = false;
    for (size_t at = 0; at < scan->vouched_bytes; at++) {
        char byte = scan->text[at];
        is_inside ^= byte == syntax->quote;
        bool is_delimiter = byte == syntax->delimiter && !is_inside;
        if (is_delimiter != (scan->delimiters[at / 64] >> at % 64 & 1))
            return false;
        delimiters += is_delimiter;
        lines += byte == syntax->terminator;
        if (byte != syntax->terminator || is_inside)
            continue;
        size_t size = at - start - (byte == '\n' && at > start && scan->text[at - 1] == '\r');
        if (rows < scan->count && scan->rows[rows].start == start) {
            struct row row = scan->rows[rows++];
            if (row.size != size || row.line != first_line || delimiters + 1 != syntax->columns)
                return false;
        } else if (size != delimiters) { /* only an empty row may be passed over */
            return false;
        }
        start = at + 1;
        first_line = lines;
        delimiters = 0;
    }
    return rows == scan->count && start == scan->vouched_bytes && lines == scan->vouched_lines;
}
