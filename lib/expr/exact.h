/* Exact decimals of up to 38 digits. GMP does the arithmetic, since a product needs twice that. */
#ifndef DL_EXACT_H
#define DL_EXACT_H

#include "base/buf.h"

__extension__ typedef __int128 wide_int;

enum { EXACT_DIGITS = 38, QUOTIENT_SCALE = 12 };

/* digits / 10^scale. The scale is kept, so 1.50 stays 1.50. */
struct exact {
    wide_int digits;
    int scale;
};

enum rounding { ROUND_CUT, ROUND_HALF_AWAY, ROUND_DOWN, ROUND_UP };

/* Whether the text is a finite number, of any length. */
bool exact_is_number(struct span text);

/* Those below that return a bool return false if the result has too many digits. */
bool exact_parse(struct span text, struct exact *result);
/* Drops the places after the point for which there is no room. */
bool exact_parse_cut(struct span text, struct exact *result);
/* `op` is + - * or /, and a divisor is not zero. A result that needs more than 38 digits loses
 * places after the point; a quotient has at most 12, or as many as an operand. */
bool exact_compute(char op, struct exact a, struct exact b, struct exact *result);
bool exact_rescale(struct exact *number, int scale, enum rounding rounding);
int exact_compare(struct exact a, struct exact b);
bool exact_fits(struct exact number, int digits);
void exact_add_text(struct buf *out, struct exact number);

/* Frees the calling thread's working numbers. */
void exact_release(void);

#endif
