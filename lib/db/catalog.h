/* Asks a database about its tables. */
#ifndef DL_CATALOG_H
#define DL_CATALOG_H

#include "db/connection.h"
#include "sql/table.h"

struct catalog {
    const struct database *database;
    struct table *items;
    size_t count, capacity;
};

/* The tables that might be the ones named, or all of them if none is. */
struct catalog catalog_read(struct connection *connection, const struct table_name *names,
                            size_t count);

/* Adds what is needed only to make such tables elsewhere. */
void catalog_read_designs(struct connection *connection, struct catalog *catalog);

/* Every foreign key in the database that does something to its rows when their parent changes. */
struct references *catalog_read_actions(struct connection *connection);

/* By exact name, else ignoring case; NULL if there is none. */
const struct table *catalog_find(const struct catalog *catalog, struct table_name name);
const struct table *catalog_require(const struct catalog *catalog, struct table_name name);

/* The primary key if `available` has its columns, else the only unique index of which that is so,
 * else none. Columns in `unneeded` are left out of every index first. */
struct strings table_choose_key(const struct table *table, const struct columns *available,
                                const struct columns *unneeded);

#endif
