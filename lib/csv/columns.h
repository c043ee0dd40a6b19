/* A table's column names, and the one rule for finding a column by name: exactly, else ignoring
 * letter case and surrounding spaces, else also the spaces and underscores inside it, if only one
 * column fits and its name is not one that the reader could have made up. */
#ifndef DL_COLUMNS_H
#define DL_COLUMNS_H

#include "base/buf.h"

#define NO_COLUMN SIZE_MAX

struct columns {
    const char *owner; /* for messages */
    struct strings names;
    struct folded_name *index; /* every name folded, and then every name squeezed */
};

struct rename {
    const char *from, *to;
};

struct renames {
    struct rename *items;
    size_t count, capacity;
};

/* Borrows the names. */
struct columns columns_new(const char *owner, struct strings names);
struct columns columns_part(const struct columns *all, size_t first, size_t count);
/* Applies --map. */
struct columns columns_rename(struct columns columns, const struct renames *renames);
void columns_free(struct columns *columns);

/* NO_COLUMN if there is none. A name that fits two columns ends the process. */
size_t columns_find(const struct columns *columns, const char *name);
size_t columns_find_exactly(const struct columns *columns, const char *name);
bool columns_has(const struct columns *columns, const char *name);
/* Whether a new column could not be given this name: only letter case sets it apart. */
bool columns_clash(const struct columns *columns, const char *name);
/* Fails, listing the near names, if there is none. `option` is where the user named it. */
size_t columns_require(const struct columns *columns, const char *name, const char *option);
/* A flag per column: whether `names` has it. */
bool *columns_flag(const struct columns *columns, const struct strings *names, const char *option);
/* Likewise, passing over the names that fit no column. */
bool *columns_flag_present(const struct columns *columns, const struct strings *names);
/* Whether one name could be a misspelling, or a shortening, of the other. */
bool columns_are_near(const char *given, const char *known);
/* Whether a name that is not there is a letter or two off one that is. */
bool columns_has_slip_for(const struct columns *columns, const char *name);
/* Advice for a name that was not found. */
const char *columns_suggest(const struct columns *columns, const char *name);

/* For each of `from`, its twin in `to` or NO_COLUMN. No column is the twin of two. */
size_t *columns_pair(const struct columns *from, const struct columns *to);

/* Appends a header row, with its line end. */
void columns_add_header(struct buf *out, const struct strings *names);

#endif
