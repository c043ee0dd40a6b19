/* SQLite, through sqlite3 and libsqlite3. */
#ifndef DL_SQLITE_H
#define DL_SQLITE_H

#include "db/driver.h"
#include "script/client.h"

extern const struct dialect sqlite_dialect;
extern const struct questions sqlite_questions;
extern const struct candidate sqlite_candidates[];
extern const struct client sqlite_client;
extern const struct driver sqlite_driver;
extern const struct catalog_queries sqlite_catalog;
extern const struct checksum_phrases sqlite_checksums;

struct type sqlite_type(const char *declaration);
bool sqlite_ordinary_time(struct buf *out, struct span value, const struct type *type);

#endif
