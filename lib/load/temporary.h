/* The temporary tables that a load makes beside its stage. */
#ifndef DL_LOAD_TEMPORARY_H
#define DL_LOAD_TEMPORARY_H

#include "load/load.h"

/* Names a new one, which is dropped at the end. */
const char *load_temporary(struct load *load, const char *purpose);
/* Lets rows of one be found by these columns, where an index can be added to it. */
void load_index(struct load *load, const char *table, const char *columns);
/* Makes one of SELECT `columns` FROM `rest`, and returns its name. */
const char *load_copy_rows(struct load *load, const char *purpose, const char *columns,
                           const char *rest);

#endif
