#ifndef DL_FAULT_H
#define DL_FAULT_H

#include "csv/columns.h"
#include "csv/irregular.h"
#include "csv/layout.h"

/* Says what is wrong with a record, and what to do. `columns` is NULL for the header itself. */
const char *fault_explain(struct record record, const struct columns *columns,
                          const struct layout *layout);
/* RECORD_FIELD_COUNT, where the rows end in fields that are no column. */
const char *fault_explain_padded_count(size_t found, size_t wanted);

#endif
