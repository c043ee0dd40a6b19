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
