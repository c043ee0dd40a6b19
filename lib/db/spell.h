/* How drivers write a database's values as CSV. None adds a delimiter. */
#ifndef DL_DB_SPELL_H
#define DL_DB_SPELL_H

#include "base/buf.h"

void spell_text(struct buf *out, struct span value);
void spell_binary(struct buf *out, struct span bytes);
void spell_integer(struct buf *out, int64_t value);
/* With the fewest digits that read back as the same float of so many bits. */
void spell_float(struct buf *out, double value, int bits);

#endif
