/* A database as the user names it: a SQLite file's path, or a URL. */
#ifndef DL_DATABASE_H
#define DL_DATABASE_H

#include "base/diag.h"
#include "csv/columns.h"
#include "engines/engine.h"

struct database {
    const struct engine *engine;
    const char *label; /* all of the URL but the password, or the path */
    const char *path;  /* of a file */
    const char *user, *password, *host, *port, *name; /* NULL where a URL leaves it out */
    struct renames parameters;
    uint32_t lock_milliseconds; /* the longest wait for a lock; 0 leaves that to the database */
};

/* A URL, something that was meant for one, or a file that starts as SQLite's do. */
bool database_is_one(const char *text);
/* Blanks any password in `text`, which may be in the process's own arguments; so call it before
 * anything that may wait. */
struct database *database_parse(char *text);
bool database_is_same_file(const struct database *a, const struct database *b);

/* For a driver that does not know a URL's parameter. */
noreturn void database_fail_parameter(const struct database *database, const char *name,
                                      const char *known);

#endif
