/* Finds where a copy differs from the database's rows, by comparing counts and sums of tokens:
 * first of all the rows, and then of ever smaller buckets within those that differ.
 *
 *   all rows         differ
 *   bucket % 4       0 same    1 differs       2 same    3 same
 *   bucket % 16      1 same    5 same          9 differs    13 same
 *
 * So only the rows whose bucket % 16 is 9 need be read again. A key stays in its bucket, so each
 * row is seen at one moment, even while others write to the table. */
#ifndef DL_DRILL_H
#define DL_DRILL_H

#include "db/connection.h"
#include "state/copy.h"

/* The buckets that differ, by their last `bits` bits. With no bits, that is all rows or none. */
struct dirt {
    unsigned bits;
    struct {
        uint32_t *items; /* rising */
        size_t count, capacity;
    } buckets;
};

/* `rows` is a subquery with dl_bucket and dl_token. The first gives the count and sum of them all,
 * and is false if the database would not say. */
bool drill_ask_total(struct connection *connection, const char *rows, struct answer *total);
/* `total` is that answer, or NULL where there is likely to be a difference. */
struct dirt drill(struct connection *connection, const char *rows, const struct copy *copy,
                  const struct answer *total);

bool dirt_has(const struct dirt *dirt, uint32_t bucket);
/* The same, as a condition on x.dl_bucket. */
const char *dirt_condition(const struct dirt *dirt);

/* A whole number of any length, modulo 2^64. */
uint64_t drill_read_sum(struct span digits);

#endif
