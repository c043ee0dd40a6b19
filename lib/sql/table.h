/* What a database's catalog says about a table. */
#ifndef DL_TABLE_H
#define DL_TABLE_H

#include "csv/columns.h"
#include "sql/quote.h"
#include "sql/type.h"

struct table_column {
    struct type type;
    bool is_computed;   /* it cannot be written */
    bool is_identity;   /* it cannot be updated */
    bool fills_in_null; /* as an auto-increment column does */
    bool is_picky;      /* it may refuse a value that its type takes, as a domain does */
    bool is_collated;   /* text that is spelled differently may be equal */

    /* Only catalog_read_designs sets these. */
    bool is_serial; /* the database numbers it */
    const char
        *declaration; /* for a copy in the same kind of database; NULL if it may lack the type */
    const char *default_sql;
    const char *next_number; /* if it is known, and is past 1 */
};

struct unique_index {
    const char *name;
    bool is_primary;
    struct strings columns;
};

/* What a foreign key does to a row whose parent is deleted, or has its referenced values changed.
 */
enum reference_action {
    REFERENCE_REFUSES,
    REFERENCE_DELETES,
    REFERENCE_SETS_NULL,
    REFERENCE_SETS_DEFAULT
};

struct reference {
    const char *name;
    struct table_name child, parent;
    const char *child_label; /* for people */
    struct strings columns, parent_columns;
    enum reference_action on_delete, on_update;
    bool is_partial; /* only some of the table's partitions have it */
};

struct references {
    struct reference *items;
    size_t count, capacity;
};

struct table {
    struct table_name name;
    bool is_in_default_schema, is_view, is_large;
    struct columns columns;
    struct table_column *details;
    struct {
        struct unique_index *items;
        size_t count, capacity;
    } indexes;
    struct references references;
    /* From catalog_read_designs: its triggers and the like, in words; and the columns that they
     * stamp. */
    struct strings extras, stamped;
    struct {
        struct table_name *items;
        size_t count, capacity;
    } heirs; /* the tables that inherit from it, whose rows it also shows; not partitions */
};

/* For people: without its schema if that is the default one. */
static inline const char *table_label(const struct table *table)
{
    return table->is_in_default_schema ? table->name.name : table_name_text(table->name);
}

/* Of two names from a catalog, which always have their schemas. */
static inline bool table_names_equal(struct table_name a, struct table_name b)
{
    return strcmp(a.schema ? a.schema : "", b.schema ? b.schema : "") == 0 &&
           strcmp(a.name, b.name) == 0;
}

static inline bool reference_is_to(const struct reference *reference, const struct table *table)
{
    return table_names_equal(reference->parent, table->name);
}

static inline bool table_refers_to(const struct table *child, const struct table *parent)
{
    for (size_t i = 0; child && parent && i < child->references.count; i++)
        if (reference_is_to(&child->references.items[i], parent))
            return true;
    return false;
}

#endif
