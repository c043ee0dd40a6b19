/* A kind of database. All that is particular to one is in its own folder here. */
#ifndef DL_ENGINE_H
#define DL_ENGINE_H

#include "sql/dialect.h"

struct engine {
    const char *names[3]; /* for --dialect and in URLs; the first is the usual one */
    bool is_in_a_file;    /* so it is named by a path, not a URL */
    const struct dialect *dialect;
    const struct client *client; /* script/client.h */
    const struct driver *driver; /* db/driver.h */
};

/* The default comes first, and NULL last. */
extern const struct engine *const engines[];

/* NULL if there is none. */
const struct engine *engine_named(const char *name);
const struct engine *engine_of_files(void);

#endif
