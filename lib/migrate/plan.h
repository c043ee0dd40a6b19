/* A plan: a row for each table to move. See dl-migrate(1). */
#ifndef DL_PLAN_H
#define DL_PLAN_H

#include "db/catalog.h"
#include "io/output.h"

enum mode { MODE_INSERT, MODE_UPSERT, MODE_MIRROR };

struct entry {
    struct table_name table, target; /* the same, unless the row says otherwise */
    const char *options, *files;     /* either may be NULL */
    long section;
    const char *select, *join, *where; /* any may be NULL */
    bool reloads;
    struct strings key;
    enum mode mode;
    uint64_t line;
};

struct plan {
    const char *name;
    struct entry *items; /* by section, and within one as written */
    size_t count, capacity;
    const char *parameter;
};

/* An entry's file of rejects is named for its TableName, so that --from finds it. Where that would
 * not tell it from another entry, or is not what it reads, this is the name; otherwise NULL. */
const char *plan_own_rejects_name(const struct plan *plan, const struct entry *entry);

/* `parameter` may be NULL. */
struct plan plan_read(const char *path, const char *parameter);

enum plan_side { PLAN_IN_SOURCE, PLAN_IN_TARGET };

/* The catalog entries of the plan's tables, on one side. */
struct plan_tables {
    const struct plan *plan;
    enum plan_side side;
    struct catalog catalog;
};

struct plan_tables plan_read_tables(const struct plan *plan, enum plan_side side,
                                    struct connection *connection);
/* An entry's table as this database names it, whether or not it is there. */
struct table_name plan_table_name(const struct plan_tables *tables, const struct entry *entry);
/* Whether a table that inherits from this one is in the plan too, so that its rows must be left to
 * it. */
bool plan_has_heir(const struct plan_tables *tables, const struct table *table);

/* SQL with each ? that is not in a literal, a name or a comment replaced by the parameter, as a
 * value. */
const char *plan_bind(const struct plan *plan, const struct entry *entry, const char *sql,
                      const struct dialect *dialect);
/* The entry's joins, and its WHERE clause; each has a leading space, or is "". */
const char *entry_joins(const struct plan *plan, const struct entry *entry,
                        const struct dialect *dialect);
const char *entry_filter(const struct plan *plan, const struct entry *entry,
                         const struct dialect *dialect);

/* Writes a plan for all of a database's tables. */
void plan_write_initial(struct connection *connection, struct output *out);

#endif
