/* An output that says in its header whether rows were set aside from it, so that no later stage
 * takes their absence for deletes. Until that is known, its rows wait on disk. */
#ifndef DL_MARKED_H
#define DL_MARKED_H

#include "csv/field.h"
#include "csv/scan.h"
#include "io/output.h"
#include "io/spill.h"

/* With only `out` set, rows pass straight through; with nothing set, they are dropped. */
struct marked {
    struct output *out;
    struct strings names;
    size_t position; /* of the mark */
    bool is_undecided, is_marked;
    struct spill spill;
    struct extents waiting;
    struct scan scan;
    struct fields fields;
};

/* The mark would follow the first `position` columns, of which there is at least one. */
struct marked marked_table(struct output *out, struct strings names, size_t position,
                           bool may_lack_rows, const char *temp_dir);
/* `rows` are whole, and padded. */
void marked_write(struct marked *table, struct span rows);
void marked_note_set_aside(struct marked *table);
void marked_finish(struct marked *table);

/* A copy of the names, with the mark after the first `position`. */
struct strings marked_names(struct strings names, size_t position);

#endif
