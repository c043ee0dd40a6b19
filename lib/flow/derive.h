/* Adds, replaces and selects columns, and filters rows. Expressions see the row as it came. */
#ifndef DL_DERIVE_H
#define DL_DERIVE_H

#include "flow/rowwise.h"

struct derivation {
    struct named_exprs sets, filters;
    struct strings selected;
};

void derive(struct reader *reader, const struct derivation *derivation,
            const struct rowwise_settings *settings, struct output *out);

#endif
