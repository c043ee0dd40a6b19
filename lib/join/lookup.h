/* What a lookup writes: the joined stream or a table with added columns, and the source's rows
 * by whether they matched. */
#ifndef DL_LOOKUP_H
#define DL_LOOKUP_H

#include "join/join.h"
#include "join/joined.h"

struct lookup_settings {
    struct strings returned;
    bool keys_only;
    bool is_unmarked; /* outputs do not get PARTIAL_MARK */
    struct renames added, defaults;
};

struct lookup_outputs {
    struct output *main, *matched, *unmatched; /* any may be NULL */
};

/* Runs a join that lacks only its router, holding no more of the target's columns than are needed.
 * `rules` are the target's, and the sides' times, if any, are already bound.
 * An output that lacks the rows which went to `unmatched` is marked as partial. */
void lookup_join(struct join join, const struct rules *rules, struct affix affix,
                 const struct lookup_settings *settings, struct lookup_outputs outputs);

#endif
