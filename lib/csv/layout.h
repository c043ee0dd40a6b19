/* What the user says about how an input is written. All zeroes is an ordinary file. */
#ifndef DL_LAYOUT_H
#define DL_LAYOUT_H

#include "csv/columns.h"
#include "csv/syntax.h"

#define MAX_RECORD_BYTES (128 * MIB)
#define MAX_PAIR_BYTES (2 * MAX_RECORD_BYTES + MAX_HEADER_BYTES) /* a row with both sides */
#define MAX_HEADER_BYTES (4 * MIB)
enum { MAX_COLUMNS = 100000, MAX_TITLE_LINES = 100 };

/* Something said of one column, or of all if `column` is NULL. */
struct stated {
    const char *column, *value;
};

struct stated_list {
    struct stated *items;
    size_t count, capacity;
};

/* How numbers and dates are written; see spelling/spelling.h. */
struct stated_spelling {
    struct stated_list decimals, date_formats;
    const struct zone *zone;
    const struct rules *rules; /* the command line's, or NULL */
    bool rules_read_dates; /* the one format is also in the rules, so dates are left as they are */
    bool is_target;
    bool borrows_formats; /* they are the source's, so ISO 8601 comes before them */
};

struct layout {
    const char *delimiter, *record_end, *null_marker, *encoding, *trailer;
    bool no_quote, empty_is_null;
    bool keeps_names; /* blank and repeated ones too */
    char escape;
    struct widths widths;
    struct strings columns; /* given when there is no header */
    size_t skip, skip_last;
    struct renames renames;
    bool counts_rows;
    size_t expected_rows;
    struct stated_spelling spelling;
    const char *temp_dir; /* for a file that must be read twice; NULL is /tmp */
};

#endif
