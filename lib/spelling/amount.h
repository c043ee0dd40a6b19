/* A number as people write it: 1.234,56 €, ($1,234.56), 1 234,5- or 12,34,567. */
#ifndef DL_AMOUNT_H
#define DL_AMOUNT_H

#include "base/span.h"

struct amount {
    struct span digits; /* with their separators, and any exponent */
    bool is_negative;
    uint64_t currency; /* its bytes, of which there are at most seven; or 0 */
};

/* Takes off the sign and the currency. False if what is left cannot be digits. */
bool amount_split(struct span text, struct amount *amount);
/* Writes the plain number, which is no longer than the text was, and returns its end. NULL if the
 * digits cannot be read with this decimal separator, which is a point or a comma. */
char *amount_put(char *to, const struct amount *amount, char decimal);

#endif
