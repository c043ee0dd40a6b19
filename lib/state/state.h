/* Remembers an export's rows from one run to the next, so that only what has changed is read.
 *
 * Each row is kept with a token that the database works out: a salted checksum of its values or, if
 * that can be trusted, of its version. Before the copy is used, its tokens are held against the
 * database's own (drill.h), and the rows that differ are read again. So the result never depends on
 * the copy being up to date, only on each token having come with its row. */
#ifndef DL_STATE_H
#define DL_STATE_H

#include "db/export.h"

struct state_request {
    const char *folder;
    const char *purpose; /* tells apart the states of one database, and is the same each run */
    const struct table *table; /* if every column is that table's own */
    struct strings key;        /* names of columns; none if there is no key */
};

/* Makes the folder, if it is missing. */
void state_make_folder(const char *folder);

struct state *state_new(struct connection *connection, const struct export *export,
                        const struct state_request *request);
/* Brings the copy up to date, and gives its rows in place of the export's. Where there can be no
 * copy, it says why, and gives the export's. */
struct input *state_read(struct state *state);
/* How many rows that took from the database; false if it is the export's own that are given. */
bool state_rows_read(const struct state *state, uint64_t *rows);

/* Once the rows have been read, and we have changed some: `was_changed` picks their old selves, and
 * `from` gives them as they are now, under the alias x. */
void state_note_changes(struct state *state, bool (*was_changed)(void *context, struct span row),
                        void *context, const char *from);
/* Likewise, where it is simpler to read them all. */
void state_note_all(struct state *state);
/* It only warns if it cannot. `state` may be NULL. */
void state_save(struct state *state);

#endif
