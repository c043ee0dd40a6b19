/* Designs a table for a source that has none yet. */
#ifndef DL_CREATE_H
#define DL_CREATE_H

#include "load/load.h"

/* Columns are text unless a rule implies a type. Sets settings->create_first to the statement. */
const struct table *create_design(const struct dialect *dialect, const struct columns *source,
                                  const struct strings *dropped, struct load_settings *settings);

#endif
