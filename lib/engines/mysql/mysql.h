/* MySQL and MariaDB, through their clients and MariaDB Connector/C. Neither stored programs nor
 * BEGIN NOT ATOMIC are used: the one needs privileges, and the other is MariaDB's alone. */
#ifndef DL_MYSQL_H
#define DL_MYSQL_H

#include "db/driver.h"
#include "script/client.h"

extern const struct dialect mysql_dialect;
extern const struct questions mysql_questions;
extern const char mysql_typed_loss[];
extern const struct client mysql_client;
extern const struct driver mysql_driver;
extern const struct catalog_queries mysql_catalog;
extern const struct checksum_phrases mysql_checksums;

/* The bytes catch case and padding; the values catch digits that a FLOAT does not print. */
#define MYSQL_DIFFERS(left, right)                                                                 \
    "NOT (" left " <=> " right " AND CAST(" left " AS binary) <=> CAST(" right " AS binary))"
/* A server may insist that every table has a primary key, even a temporary one. */
#define MYSQL_ROW_KEY "dl_row bigint AUTO_INCREMENT PRIMARY KEY"
#define MYSQL_USERS_SCHEMAS "NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
#define MYSQL_ACTS(rule) rule " NOT IN ('NO ACTION', 'RESTRICT')"

struct type mysql_type(const char *declaration);
bool mysql_ordinary_time(struct buf *out, struct span value, const struct type *type);

/* What the option files say to the clients. A later one overrides an earlier. An option with no
 * value has NULL. */
struct renames mysql_read_option_files(void);

#endif
