/* A saved delta: an --old delta of what happened to a table's rows, with all of its columns.
 *
 *   _op,id,name,gone,_changed,Dest_id,Dest_name,Dest_gone
 *   update,2,Bo,1,gone,2,Bo,0
 *
 * So a soft delete is an update, and a new version is an update and an insert. See
 * dl-sync(1) for what else `_changed` says. */
#ifndef DL_SAVED_H
#define DL_SAVED_H

#include "csv/field.h"
#include "delta/op.h"
#include "io/output.h"
#include "sql/table.h"

/* In `_changed`: the load reached rows of other tables, which the delta does not have. */
#define SAVED_CASCADED "_cascaded"

struct saved {
    struct output *out;
    const struct table *table;
    bool is_tagged; /* see sql/tagged.h */
    bool has_cascaded;
    struct fields after, before;
    struct buf changed, scratch;
};

struct strings saved_header(const struct strings *columns);
/* Writes the header. */
struct saved saved_new(struct output *out, const struct table *table, bool is_tagged);

/* Each row is padded, and has every column. `given` lists those of an insert that are known, or is
 * NULL if all are. An update that changes nothing is left out. */
void saved_insert(struct saved *saved, struct span row, const char *given);
void saved_update(struct saved *saved, struct span after, struct span before);
void saved_delete(struct saved *saved, struct span row);

/* `given` for these columns of the table. */
const char *saved_list(const struct table *table, const bool *is_given);
/* Appends a field that was read from such a file, with the tag that its quotes stand for. */
void saved_add_tagged(struct buf *out, struct span field, const struct type *type,
                      struct buf *scratch);

#endif
