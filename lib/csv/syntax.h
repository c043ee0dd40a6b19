/* How a particular input's records are spelled, once it is UTF-8. */
#ifndef DL_SYNTAX_H
#define DL_SYNTAX_H

#include "base/span.h"

/* In characters. The last column may have none, and then takes the rest of the line. */
struct widths {
    size_t *items;
    size_t count, capacity;
};

struct syntax {
    char delimiter, terminator, quote;  /* each may be a stand-in from io/decode.h */
    const char *field_end, *record_end; /* what the stand-ins stand for */
    size_t columns;
    bool skip_empty_rows; /* rows of NULLs; blank lines go anyway, except in a one-column table */

    /* Forms that recast.h takes away before the scanner sees them. */
    bool is_spaced; /* spaces after a delimiter are not data */
    char escape;
    bool has_escaped_null_marker; /* --null is \N, so that one stays */
    const struct widths *widths;
};

static inline struct syntax syntax_canonical(size_t columns, bool skip_empty_rows)
{
    return (struct syntax){',', '\n', '"', NULL, NULL, columns, skip_empty_rows};
}

/* What a blank line may hold besides delimiters. The last is DOS's end of file. */
static inline bool syntax_is_white(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == '\x1a';
}

static inline bool syntax_is_canonical(const struct syntax *syntax)
{
    return syntax->delimiter == ',' && syntax->terminator == '\n' && syntax->quote == '"';
}

#endif
