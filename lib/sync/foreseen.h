/* Queries for the rows that a load would change, as they are and as they would be. What a default
 * or a trigger would add is not known. */
#ifndef DL_FORESEEN_H
#define DL_FORESEEN_H

#include "load/load.h"

/* Some rows of the table, each beside a staged row s. */
struct images {
    const char *from;
    const char *is_live; /* an expression: 1 or 0 */
    const char **values; /* an expression per column of the table, or NULL for those of x */
};

struct foreseen {
    struct foreseen_images {
        struct images images;
        bool is_after;
    } * items;
    size_t count, capacity;
    bool *is_given, *is_given_in_version; /* per column of the table, for a new row */
};

/* After load_foresee. */
struct foreseen foreseen_images(const struct load *load);

#endif
