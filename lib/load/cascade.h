/* What foreign keys' actions do to other tables. It needs the settings' `actions`. */
#ifndef DL_CASCADE_H
#define DL_CASCADE_H

#include "load/load.h"

/* Around a table's changes, when they are run: adds to the load's `cascades`. */
void cascade_count_before(struct load *load, bool deletes, bool updates);
void cascade_count_after(struct load *load);

/* A condition: the row `child` refers to the row `parent`. Both are aliases. */
const char *cascade_link(const struct dialect *dialect, const struct reference *reference,
                         const char *child, const char *parent);

#endif
