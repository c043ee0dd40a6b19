/* What a lookup writes: the joined stream or a table with added columns, and the source's rows
 * by whether they matched. */
#ifndef DL_LOOKUP_H
#define DL_LOOKUP_H

#include "join/join.h"
#include "join/joined.h"

struct lookup_settings {
    struct strings returned;
    bool keys_only;
    struct renames added, defaults;
};

struct lookup_outputs {
    struct output *main, *matched, *unmatched; /* any may be NULL */
};

/* Completes a join: narrows its target to the columns that are needed, and gives it a router. */
void lookup_prepare(struct join *join, const struct rules *rules, struct affix affix,
                    const struct lookup_settings *settings, struct lookup_outputs outputs);

#endif
