/* The places where a table can stop without reading as whole. With the header id,name,city:
 *
 *   12,Ann,Oslo\n   whole
 *   12,Ann,Os       whole too, since a file may lack its last line end
 *   ,               whole too, since a row of NULLs is skipped
 *   1               a row with too few fields: a stop
 *   ,,"             a quote that is never closed: a stop
 *
 * So a row has a stop after its first byte of text, unless that is in the last column and bare.
 * A line end inside a value can be taken for a row's end, since the same test then finds only
 * places that are inside the quotes. */
#ifndef DL_STOPS_H
#define DL_STOPS_H

#include "base/span.h"

/* Canonical rows, or any stretch of them. */
struct stops {
    struct span text;
    size_t columns;
    bool starts_line;
};

/* Each returns the number of bytes before a stop, or 0 if there is none. */
size_t stops_first(const struct stops *stops);
size_t stops_last(const struct stops *stops, size_t most_bytes);

/* The size of the header that `text` starts with, and its columns. */
size_t stops_measure_header(struct span text, size_t *columns);

#endif
