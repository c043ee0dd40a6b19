/* The defaults that mean the same in every database: a number, some text, a truth, and now. */
#ifndef DL_DEFAULTS_H
#define DL_DEFAULTS_H

#include "schema/design.h"

/* The column's default, as SQL; "" if its origin has none, and NULL if that does not translate. */
const char *default_of(const struct design *design, const struct designed_column *column);

#endif
