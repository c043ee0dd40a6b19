/* Finds an input's header, and with it the delimiter and the line end. */
#ifndef DL_HEADER_H
#define DL_HEADER_H

#include "csv/columns.h"
#include "csv/irregular.h"
#include "csv/layout.h"
#include "io/stream.h"

struct header_search {
    const char *name;
    const struct layout *layout;
    const struct strings *wanted; /* the header is the first line with these; may be empty */
    /* Called before giving up on an input that has ended, with what is left of it. */
    void (*check_end)(void *context, struct span rest);
    void *context;
};

struct header {
    struct stream *rows; /* what follows the header */
    struct syntax syntax;
    struct strings names;   /* as they are, blank or not */
    struct span spelled[2]; /* as a canonical row, without and with a byte-order mark; or empty */
    bool has_wanted_name;
    size_t lines; /* up to the first row */
};

/* If no line has the wanted columns the likeliest one is returned, so that the caller's own look-up
 * can fail with the near names. */
struct header header_read(struct stream *text, const struct header_search *search);

#endif
