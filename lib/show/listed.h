/* The names in a row's _changed field, sorted, since a wide row may list thousands. */
#ifndef DL_LISTED_H
#define DL_LISTED_H

#include "base/alloc.h"

/* All zeroes is an empty one. */
struct listed {
    struct span *items;
    size_t count, capacity;
};

/* Replaces the names with those that `text` joins by "|". Borrows the text. */
void listed_read(struct listed *listed, struct span text);
/* The field does not escape "|", so a name that holds one is listed if each of its parts is. */
bool listed_has(const struct listed *listed, const char *name);

#endif
