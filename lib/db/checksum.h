/* SQL by which the database sums up a row's values in a number. */
#ifndef DL_DB_CHECKSUM_H
#define DL_DB_CHECKSUM_H

#include "db/export.h"

uint64_t checksum_new_salt(void);
/* An integer of 64 bits, from all the export's columns. */
const char *checksum_of_row(const struct connection *connection, const struct export *export,
                            uint64_t salt);
/* One from 0 to 2^31 - 1, from the columns named, or from all if none is. */
const char *checksum_of_key(const struct connection *connection, const struct export *export,
                            struct strings key);

#endif
