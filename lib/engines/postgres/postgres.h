/* PostgreSQL, through psql and libpq. */
#ifndef DL_POSTGRES_H
#define DL_POSTGRES_H

#include "db/driver.h"
#include "script/client.h"

extern const struct dialect postgres_dialect;
extern const struct questions postgres_questions;
extern const char postgres_typed_loss[];
extern const struct client postgres_client;
extern const struct driver postgres_driver;
extern const struct catalog_queries postgres_catalog;
extern const struct checksum_phrases postgres_checksums;

/* The declaration is as format_type prints it. */
struct type postgres_type(const char *declaration);
bool postgres_ordinary_time(struct buf *out, struct span value, const struct type *type);

bool postgres_share_export(struct connection *connection, const struct export *export,
                           struct share shares[SHARES]);
/* Whether the server process that has this id is the one that we connected to. */
bool postgres_is_process(struct connection *connection, const char *id);

/* Appends a row in COPY's text format, with its line end, as CSV. `zoned`, unless NULL, flags the
 * columns whose times are to be brought to UTC. */
void postgres_add_row(struct buf *out, struct span row, const bool *zoned);

#endif
