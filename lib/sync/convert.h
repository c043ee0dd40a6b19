/* Between databases, types travel with the values: a source's are respelled as the target's column
 * would export them, so that bytes stay bytes and text stays text. */
#ifndef DL_CONVERT_H
#define DL_CONVERT_H

#include "csv/reader.h"
#include "sql/dialect.h"

struct conversion {
    const struct type *from, *to; /* NULL `to` keeps the value as the source exports it */
    bool is_key;
};

/* `by_column` has one for each of the source's columns. The layout's NULL markers are applied too.
 */
struct reader *convert_reader(struct reader *source, const struct conversion *by_column,
                              const struct dialect *target);

#endif
