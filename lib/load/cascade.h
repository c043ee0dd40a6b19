/* What foreign keys' actions do to other tables. It needs the settings' `actions`. */
#ifndef DL_CASCADE_H
#define DL_CASCADE_H

#include "load/load.h"

/* A foreign key that acts when one of the table's rows is deleted; NULL if there is none. */
const struct reference *cascade_of_deletes(const struct load *load);

/* Around a table's changes, when they are run: adds to the load's `cascades`. */
void cascade_count_before(struct load *load, bool deletes, bool updates);
void cascade_count_after(struct load *load);
/* In place of those, for changes that are not made. */
void cascade_foresee(struct load *load);
/* Rows with no key cannot be followed into other tables. */
void cascade_refuse_for_surplus(const struct load *load);

/* Afterwards: how many rows were reached; whether any was, or may have been; and a notice of it. */
uint64_t cascade_total(const struct load *load);
bool cascade_has_happened(const struct load *load);
void cascade_notice(const struct load *load);

/* A condition: the row `child` refers to the row `parent`. Both are aliases. */
const char *cascade_link(const struct dialect *dialect, const struct reference *reference,
                         const char *child, const char *parent);

#endif
