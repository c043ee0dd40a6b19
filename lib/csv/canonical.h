/* Brings whole records in any syntax into canonical CSV, which is all that the rest of the library
 * reads. Text that is already canonical, with LF or CRLF, is not copied.
 *
 * Rewriting keeps every line end, so a row's line is always the count of those before it,
 * less any that recast.h added. */
#ifndef DL_CANONICAL_H
#define DL_CANONICAL_H

#include "csv/recast.h"
#include "csv/respelling.h"

/* A record with the wrong number of fields. */
struct misshapen {
    size_t line, fields;
    struct slice text; /* in `misshapen_text` */
};

/* All zeroes is a new one. */
struct canonical {
    struct scan scan; /* the result */
    struct recast recast;
    struct buf rewritten, thinned, respelled;
    size_t skipped_headers, first_skipped_line;

    /* If this is set, such a record is no fault. It is listed, and a row stands in for it. */
    bool lists_misshapen;
    bool may_be_cut; /* so the last record is not listed, but a fault */
    struct {
        struct misshapen *items;
        size_t count, capacity;
    } misshapen;
    struct buf misshapen_text;
};

/* The fault, if there is one, has its line counted from the start of `text`; the rows before it are
 * still in the scan. */
struct record canonical_read(struct canonical *canonical, struct span text,
                             const struct syntax *syntax, const struct respelling *respelling);
void canonical_free(struct canonical *canonical);

#endif
