/* The times of a lookup by version: one in each source row, and two in each target row, which
 * bound the period in which it was valid. They are a side's `times`. */
#ifndef DL_PERIOD_H
#define DL_PERIOD_H

#include "join/join.h"

/* An instant, or one of the infinities. */
struct moment {
    int64_t seconds;
    uint32_t nanoseconds;
} __attribute__((packed, aligned(4)));

/* `from` is in it, and `to` is not. */
struct period {
    struct moment from, to;
};

/* What a source row's NULL is read as: no period ends after it, so none holds it. */
#define MOMENT_NEVER ((struct moment){INT64_MAX, 1})

/* Without a branch, which a binary search would mispredict half the time. */
static inline bool moment_is_before(struct moment a, struct moment b)
{
    return (a.seconds < b.seconds) | ((a.seconds == b.seconds) & (a.nanoseconds < b.nanoseconds));
}

/* The rules, with :time for these columns as well. */
struct rules period_rules(const struct rules *rules, struct strings names);
/* Sets the side's `times`. It must have been made with such rules. */
void period_bind(struct side *side, const struct rules *rules, struct strings names,
                 const struct zone *day_zone);

/* Reads each source row's time into `moments`, unless that is NULL. A bad one ends the process. */
void period_read_moments(const struct key *times, struct block *block, struct moment *moments);
/* Fails unless either side's times, if it has any, can all be read. */
void period_check_block(const struct key *times, struct block *block);
/* Of a target row that was checked. */
struct period period_of(const struct key *times, const struct fields *row);

/* A source row's key and its time, if any, as in: "id" = "7" at "sold" = "2024-03-01". */
const char *period_describe(const struct side *source, struct span row);

#endif
