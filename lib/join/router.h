/* What a join does with the pairs that it finds: write a joined stream, split them into a delta, or
 * add columns. Every join takes any router. */
#ifndef DL_ROUTER_H
#define DL_ROUTER_H

#include "csv/selection.h"
#include "io/output.h"

enum { ROUTER_OUTPUTS = 5, ROUTER_COUNTERS = 4 };

/* A side that is absent has no data. */
struct pair {
    struct span source, target;
    const struct block *block; /* where the source row is, for messages; may be NULL */
    size_t row;
    bool source_is_split, target_is_split; /* in the lane's fields */
};

/* One thread's way through a router. */
struct lane {
    struct buf pending[ROUTER_OUTPUTS];
    uint64_t counts[ROUTER_COUNTERS];
    struct fields source, target;
    struct buf scratch, spare;
    bool is_alone; /* no other lane writes, so this one may at any time */
};

struct router {
    void (*route)(const struct router *router, struct lane *lane, struct pair *pair);
    struct output *outputs[ROUTER_OUTPUTS]; /* any may be NULL */
    uint64_t *counters[ROUTER_COUNTERS];    /* likewise */
    size_t source_columns, target_columns;
    /* When set, a pair with the same bytes on both sides need only be counted in counts[0]. */
    bool only_counts_identical;
};

struct lane *lane_new(const struct router *router);
void lane_free(struct lane *lane);
/* Writes what is pending and adds up the counts. Calls for one router must not overlap. */
void lane_flush(struct lane *lane, const struct router *router);

static inline size_t lane_pending_bytes(const struct lane *lane)
{
    size_t bytes = 0;
    for (size_t i = 0; i < ROUTER_OUTPUTS; i++)
        bytes += lane->pending[i].size;
    return bytes;
}

static inline const struct fields *pair_source_fields(struct pair *pair, struct lane *lane)
{
    if (!pair->source_is_split)
        fields_split(&lane->source, pair->source);
    pair->source_is_split = true;
    return &lane->source;
}

static inline const struct fields *pair_target_fields(struct pair *pair, struct lane *lane)
{
    if (!pair->target_is_split)
        fields_split(&lane->target, pair->target);
    pair->target_is_split = true;
    return &lane->target;
}

/* Appends some of one side's columns, which are NULL if that side is absent. */
static ALWAYS_INLINE void pair_write(struct pair *pair, struct lane *lane, bool of_target,
                                     const struct selection *selection, struct buf *out)
{
    struct span row = of_target ? pair->target : pair->source;
    if (!row.data)
        buf_add_repeated(out, ',', selection->width - !!selection->width);
    else if (selection_is_all(selection, of_target ? lane->target.count : lane->source.count))
        buf_add_padded(out, row);
    else
        selection_write(selection,
                        of_target ? pair_target_fields(pair, lane) : pair_source_fields(pair, lane),
                        out);
}

#endif
