/* Where a sync's rows come from: files, a pipe, or a database's export. */
#ifndef DL_EXTRACT_H
#define DL_EXTRACT_H

#include "db/export.h"
#include "io/kept.h"

struct extract {
    const struct layout *layout;
    struct input *unread; /* if it is NULL, `kept` is opened */
    struct kept_input kept;

    /* For a database. */
    const struct dialect *dialect;
    struct export export;
    const struct table *table; /* if the export has just its columns */
    struct state *state;
    /* If set, the rows are not kept, but read from here as they are loaded. A new table is then
     * designed from the first of them. If a later one proves that wrong, the run fails, and sets
     * *outgrew_design. */
    struct connection *live;
    bool *outgrew_design;
};

/* Starts on the export, which is set by then. `state_folder` may be NULL. */
void extract_start_export(struct extract *extract, struct connection *connection,
                          const char *state_folder);
/* So that it can be opened any number of times. */
void extract_keep(struct extract *extract, struct spill *spill);
/* `wanted` finds a file's header. */
struct reader *extract_open(struct extract *extract, const struct strings *wanted);
/* The rows that a new table is designed from: all of them, unless they are live. */
struct reader *extract_open_to_design(struct extract *extract, const struct strings *wanted);

#endif
