/* Makes a value ready for a column of a known type: in a spelling that every database reads the
 * same way, and never cut or rounded unless the user has allowed it. */
#ifndef DL_FIT_H
#define DL_FIT_H

#include "sql/dialect.h"

struct fit_settings {
    const char *date_format;
    bool may_round, may_truncate;
};

enum fit {
    FIT_OK,
    FIT_WRONG_KIND,
    FIT_OUT_OF_RANGE,
    FIT_TOO_LONG,
    FIT_ROUNDED,
    FIT_LOSES_OFFSET,
    FIT_PADDED,
    FIT_BECOMES_NUMBER,
    FIT_KEY_TWICE,
    FIT_NOT_BITS,
};

/* Replaces *value, which is not NULL, by the spelling to load; that may live in `scratch`. Binary
 * data becomes bare hex digits. */
enum fit fit_value(struct span *value, const struct type *type, const struct dialect *dialect,
                   const struct fit_settings *settings, struct buf *scratch);

const char *fit_explain(enum fit fit, struct span field, const struct type *type,
                        const char *column, const struct fit_settings *settings);

#endif
