/* Decimal numbers as they are spelled in extracts. Nothing is computed, so length is no limit. */
#ifndef DL_NUMBER_H
#define DL_NUMBER_H

#include "base/buf.h"

/* In ascending order. PostgreSQL, too, puts NaN last. */
enum number_kind {
    NUMBER_MINUS_INFINITY = 1,
    NUMBER_NEGATIVE,
    NUMBER_ZERO,
    NUMBER_POSITIVE,
    NUMBER_INFINITY,
    NUMBER_NAN,
};

/* The value is 0.HEADTAIL times ten to the exponent, with no zero at either end of the digits. */
struct number {
    enum number_kind kind;
    struct span head, tail;
    int64_t exponent;
    int64_t places_written; /* after the point, zeros included */
};

bool number_parse(struct span text, struct number *number);
/* Appends bytes that sort as the numbers do. */
void number_encode(struct buf *out, const struct number *number);

/* Appends a finite number in plain digits, rounded half away from zero to at most `scale`
 * places. */
void number_add_plain(struct buf *out, const struct number *number, int64_t scale);

static inline bool number_is_finite(const struct number *number)
{
    return number->kind >= NUMBER_NEGATIVE && number->kind <= NUMBER_POSITIVE;
}

/* How many digits the value needs after the point. */
static inline int64_t number_scale(const struct number *number)
{
    return MAX((int64_t)(number->head.size + number->tail.size) - number->exponent, 0);
}

#endif
