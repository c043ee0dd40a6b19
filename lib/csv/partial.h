/* The column that marks a table from which rows were set aside, so that none of them is taken for a
 * delete. It is always empty: the reader refuses a value in it. */
#ifndef DL_PARTIAL_H
#define DL_PARTIAL_H

#include "base/span.h"

#define PARTIAL_MARK "_partial"

static inline bool is_partial_mark(const char *name)
{
    return strcasecmp(name, PARTIAL_MARK) == 0;
}

#endif
