/* Single names of columns, and new ones for a header that left some blank or used one twice. */
#ifndef DL_NAMES_H
#define DL_NAMES_H

#include "base/alloc.h"

/* A copy in which a blank name is column1 and so on, by its position, and the repeats of v are v_2,
 * v_3 and so on. A name that the header has elsewhere is passed over. */
struct strings names_complete(struct strings names);

/* Whether the name is like column1. */
bool names_is_numbered(const char *name);
/* The size of the "v" in a name like v_2; else 0. */
size_t names_stem_size(const char *name);

/* The name without its letter case and surrounding spaces. The caller frees it. */
char *names_fold(const char *name);

#endif
