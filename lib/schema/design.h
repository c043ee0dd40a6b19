/* A table that is to be made for a source: its columns, and what is known of their values.
 *
 *   design_new        one column for each of the source's, with a ladder of types (ladder.h)
 *   survey_rows       climbs each ladder until the source's values fit (survey.h)
 *   designs_settle    gives the table's catalog entry and its statements (statements.h)
 */
#ifndef DL_DESIGN_H
#define DL_DESIGN_H

#include "csv/reader.h"
#include "key/key.h"
#include "load/scope.h"
#include "sql/table.h"

/* What the source's columns are. Any member but the first may be NULL. */
struct origin {
    const struct columns *columns;
    const struct type *types;      /* one for each */
    const struct dialect *dialect; /* of a database */
    const struct table *table;     /* with its designs read, if the columns are its own */
    const struct renames *renames; /* from that table's names */
};

struct designed_column {
    const char *name;
    size_t field;                      /* in the source, or NO_COLUMN */
    const struct type *from;           /* may be NULL */
    const struct table_column *origin; /* likewise */
    unsigned rule_flags;
    size_t index_width; /* the most columns of any index that it is in */
    bool is_key, is_serial, may_be_null_in_key;
    bool has_null, is_distinct; /* as the survey found, where that matters */
    struct strings ladder;      /* what is left of it; the first is its declaration so far */
    struct type type;           /* as that reads */
    bool is_surveyed;
};

struct design {
    const struct dialect *dialect;
    struct origin origin;
    const struct scope *scope;
    const char *date_format;
    struct table table; /* whole only once it is settled */
    struct designed_column *items;
    size_t count, capacity;
    const char *first_number; /* for the column that the database numbers */
    bool is_parent;           /* a foreign key that is being made refers to it */
    struct strings left_out;  /* in words */

    const char *lacks_schema, *create_schema; /* both or neither */
    const char *create;
    struct strings indexes, references;  /* statements */
    struct references inline_references; /* those that are part of `create` */
};

/* `rules` may have no key, and then the origin's is taken. */
struct design *design_new(const struct dialect *dialect, struct table_name name,
                          struct origin origin, const struct rules *rules,
                          const struct strings *dropped, const struct scope *scope);

/* The column that the origin's table has under this name; NULL if it is not taken. */
struct designed_column *design_find(const struct design *design, const char *origin_name);
/* Says what the origin has that the table does not. */
void design_notice(const struct design *design);

#endif
