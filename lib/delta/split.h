/* Sorts pairs of rows into inserts, updates, deletes and unchanged. */
#ifndef DL_SPLIT_H
#define DL_SPLIT_H

#include "base/resources.h"
#include "delta/op.h"
#include "join/joined.h"
#include "key/key.h"

struct split_settings {
    struct strings ignore, drop, compare;
    bool with_old;
    bool with_lines;         /* the delta's second column is each row's line in the source */
    bool without_header;     /* the delta has none, so any column name will do */
    bool with_unchanged;     /* the delta has those rows too */
    bool target_is_narrowed; /* it may lack columns that are not compared */
    bool by_condition; /* the caller chooses each row's output and counts it; it may lack any */
};

struct split_outputs {
    struct output *tables[OP_DELETE + 1], *delta; /* any may be NULL */
};

/* The counters that a split adds to, made now so that a failed run reports them too. */
void split_start_counting(void);

/* Pairs the columns and writes the headers. */
struct router *split_router(const struct columns *source, const struct columns *target,
                            const struct rules *rules, const struct split_settings *settings,
                            const struct split_outputs *outputs);

/* For a caller that chooses each row's output itself. */
struct strings split_written_names(const struct router *router);
/* Whether the row is only in the target, and may be one that was set aside from the source. */
bool split_withholds(const struct router *router, const struct pair *pair);
/* A row of a table, without its line end. */
void split_write_values(const struct router *router, struct lane *lane, struct pair *pair,
                        struct buf *out);
/* A whole row of the delta, with a field of the caller's in _op. */
void split_write_named(const struct router *router, struct lane *lane, struct pair *pair,
                       struct span name, struct buf *out);

/* Splits a joined stream. */
void split_joined(struct reader *reader, struct affix affix, const struct rules *rules,
                  struct split_settings settings, const struct split_outputs *outputs,
                  size_t threads);

#endif
