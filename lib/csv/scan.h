/* The vector scanner: finds rows, and vouches that they are well formed, 64 bytes at a time.
 *
 * It vouches for a row only if the row is UTF-8, has the right number of fields, and has quotes and
 * carriage returns only where RFC 4180 allows. It stops before the first row that fails, which is
 * then libcsv's to read or reject (irregular.h). */
#ifndef DL_SCAN_H
#define DL_SCAN_H

#include "csv/syntax.h"

/* Arrays of positions are written this many entries past their end. */
enum { SCAN_OVERSHOOT = 16 };

struct row {
    uint32_t start, size; /* without the line end */
    uint32_t line;        /* from 0 */
};

struct slice {
    uint32_t start, size;
};

/* All zeroes is a new one. */
struct scan {
    const char *text;
    struct row *rows;
    size_t count;
    size_t vouched_bytes, vouched_lines;

    /* A bit per byte of text. */
    uint64_t *delimiters; /* outside quotes */
    uint64_t *row_ends;   /* likewise */
    uint64_t *line_ends;  /* inside them too */
    uint64_t *awkward;  /* in another syntax: bytes that keep a field from being copied as it is */
    uint32_t *ranks;    /* per word: the delimiters before it */
    uint32_t *doubtful; /* the words with quotes, returns or bytes outside ASCII */
    uint32_t *positions;
    size_t word_capacity, row_capacity;
};

struct scanner {
    const char *name;
    bool (*is_supported)(void);
    /* `text` is padded and starts at the start of a record. */
    void (*rows)(struct scan *scan, struct span text, const struct syntax *syntax);
    /* Locates one column in every row. `previous` is the column before it, or NULL. */
    void (*column)(const struct scan *scan, size_t column, size_t columns,
                   const struct slice *previous, struct slice *out);
    /* See fields_split. */
    void (*split)(struct span row, uint32_t *starts, size_t count);
};

#define SCANNER_VARIABLE "DL_SCANNER"

/* The one that SCANNER_VARIABLE names, if the CPU has it, or else the best that it has. */
extern const struct scanner *scanner;
/* Best first, ending in NULL. */
extern const struct scanner *const scanners[];

void scan_reserve_words(struct scan *scan, size_t words);
void scan_reserve_rows(struct scan *scan, size_t rows);
void scan_free(struct scan *scan);
/* Whether a scan keeps the invariant in scan_body.h, as found a byte at a time. */
bool scan_is_sound(const struct scan *scan, const struct syntax *syntax);

static inline struct span scan_row(const struct scan *scan, size_t index)
{
    return (struct span){scan->text + scan->rows[index].start, scan->rows[index].size};
}

#endif
