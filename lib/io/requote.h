/* Quotes the rows of a table that our reader would skip: one that repeats the header, and in a
 * table of one column, a first row that could be sqlcmd's underline. See csv/skipping.h. */
#ifndef DL_REQUOTE_H
#define DL_REQUOTE_H

#include "base/buf.h"

/* All zeroes passes everything through. */
struct requoter {
    struct buf header, result;
    size_t bare_start, bare_end; /* the header's first name that has no quotes */
    size_t header_bytes_to_come;
    bool awaits_only_value; /* the first row of a table of one column */
};

/* `header` is canonical, with its line end. `is_written` if the text will start with it. */
void requote_start(struct requoter *it, struct span header, bool is_written);
/* `text` is whole rows, padded. The result is too, and lasts until the next call. */
struct span requote(struct requoter *it, struct span text);
void requote_free(struct requoter *it);

#endif
