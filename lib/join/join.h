/* Pairs the rows of two tables by key. */
#ifndef DL_JOIN_H
#define DL_JOIN_H

#include "base/resources.h"
#include "join/router.h"
#include "sort/ordered.h"

enum join_type { JOIN_FULL, JOIN_LEFT, JOIN_INNER };

struct side {
    struct reader *reader;
    struct key key;
    struct key typed; /* columns whose values must fit their rules */
    enum duplicates duplicates;
    size_t known_bytes; /* the rows' size, or 0 if it is not known */
    struct key times;   /* for hash_join, on both sides or neither; see period.h */
};

struct join {
    struct side source, target;
    enum join_type type;
    const struct router *router;
    const struct resources *resources;
};

/* Binds the rules to a table, whose numbers and dates then come in canonical form. */
struct side side_new(struct reader *reader, const struct rules *rules, enum duplicates duplicates);
/* Keeps --date-format from misreading a target; see key/dates.h. */
struct side side_as_target(struct side side, const struct rules *rules);

/* Both inputs must be in key order, and the pairs come in that order. Memory is constant. */
void merge_join(const struct join *join);

/* The inputs may be in any order. The pairs come in source order, and then the rows that only the
 * target has, in target order. Memory is bounded by the resources.
 *
 * With `times`, a source row pairs only with the row of its key that was valid at its time, and
 * both sides must have DUPLICATES_ALL and no rejects.
 *
 * The target is read to its end, into memory or onto disk, before the first pair is routed, so the
 * router may use whatever the target was read through. The source is not: it may be read at the
 * same time as the target, on another thread, and while pairs are routed. */
void hash_join(const struct join *join);

#endif
