/* A table's section is one more than the highest among the tables that it refers to. */
#include "base/diag.h"
#include "csv/field.h"
#include "migrate/plan.h"
#include "migrate/plan_columns.h"

enum { UNSEEN = 0, ON_PATH = -1 };

struct ordering {
    struct catalog catalog;
    long *sections;
    struct strings path;
};

static void notice_cycle(const struct ordering *ordering, const struct table *again)
{
    struct strings cycle = ordering->path;
    const char *name = quoted(table_label(again));
    while (strcmp(*cycle.items, name) != 0)
        cycle = (struct strings){cycle.items + 1, cycle.count - 1};
    notice(
        "the foreign keys form a cycle: %s -> %s\n"
        "PostgreSQL and SQL Server can load it only into tables that --create makes, or where the "
        "last of those keys is deferrable",
        join_strings(&cycle, " -> "), name);
}

static long section_of(struct ordering *ordering, size_t index)
{
    const struct table *tables = ordering->catalog.items;
    if (ordering->sections[index] == ON_PATH) {
        notice_cycle(ordering, &tables[index]);
        return 0;
    }
    if (ordering->sections[index] != UNSEEN)
        return ordering->sections[index];
    long highest = 0;
    ordering->sections[index] = ON_PATH;
    APPEND(&ordering->path, quoted(table_label(&tables[index])));
    for (size_t parent = 0; parent < ordering->catalog.count; parent++) {
        if (parent == index || !table_refers_to(&tables[index], &tables[parent]))
            continue;
        long section = section_of(ordering, parent);
        highest = MAX(highest, section);
    }
    ordering->path.count--;
    return ordering->sections[index] = highest + 1;
}

/* A column that a trigger stamps would differ again after every update. */
static const char *options_for(const struct table *table)
{
    struct strings names = {0};
    for (size_t i = 0; i < table->stamped.count; i++)
        if (!strpbrk(table->stamped.items[i], ",\"'"))
            APPEND(&names, table->stamped.items[i]);
    const char *list = join_strings(&names, ",");
    return names.count ? format(strpbrk(list, " \t\r\n") ? "--ignore '%s'" : "--ignore %s", list)
                       : NULL;
}

/* Mode comes last, where a script can find it. */
static void write_row(struct buf *out, const char *const *values, bool has_options)
{
    for (enum plan_column column = 0; column <= PLAN_MODE; column++) {
        if (column == PLAN_OPTIONS && !has_options)
            continue;
        if (values[column])
            field_add(out, span_of(values[column]));
        buf_add_byte(out, column < PLAN_MODE ? ',' : '\n');
    }
}

/* NULL if LookupColumns cannot spell it. A load then finds the same key by itself. */
static const char *lookup_columns(struct strings key)
{
    for (size_t i = 0; i < key.count; i++)
        if (strpbrk(key.items[i], ",.\"[`") ||
            span_trim(span_of(key.items[i])).size != strlen(key.items[i]))
            return NULL;
    return key.count ? join_strings(&key, ",") : NULL;
}

/* SQLite lets even a primary key be NULL, but few of them are. */
static bool may_be_null(const struct table *table, struct strings key)
{
    for (size_t i = 0; i < table->indexes.count; i++)
        if (table->indexes.items[i].is_primary)
            return false;
    for (size_t i = 0; i < key.count; i++)
        if (table->details[columns_find(&table->columns, key.items[i])].type.not_null)
            return false;
    return true;
}

static void write_entry(struct buf *out, const struct table *table, long section, bool has_options)
{
    struct strings key = table_choose_key(table, &table->columns, NULL);
    const char *values[PLAN_COLUMNS] = {[PLAN_SCHEMA] =
                                            table->is_in_default_schema ? NULL : table->name.schema,
                                        [PLAN_TABLE] = table->name.name,
                                        [PLAN_SECTION] = format("%ld", section),
                                        [PLAN_RELOADS] = "0",
                                        [PLAN_KEY] = lookup_columns(key),
                                        [PLAN_MODE] = "upsert",
                                        [PLAN_OPTIONS] = options_for(table)};
    if (!key.count)
        notice(
            "%s has no key: give it LookupColumns or the SyncOptions --whole-rows, or set "
            "NeedToDelete to reload it",
            table->columns.owner);
    else if (may_be_null(table, key))
        notice(
            "the key of %s may be NULL: if it ever is, replace its LookupColumns with the "
            "SyncOptions --whole-rows",
            table->columns.owner);
    write_row(out, values, has_options);
}

void plan_write_initial(struct connection *connection, struct output *out)
{
    struct ordering ordering = {catalog_read(connection, NULL, 0)};
    size_t count = ordering.catalog.count;
    ordering.sections = NEW_ARRAY(long, count);
    catalog_read_designs(connection, &ordering.catalog);
    bool has_options = false;
    for (size_t i = 0; i < count; i++)
        has_options |= options_for(&ordering.catalog.items[i]) != NULL;
    const char *header[PLAN_COLUMNS];
    for (enum plan_column column = 0; column < PLAN_COLUMNS; column++)
        header[column] = plan_column_name(column);
    write_row(&out->pending, header, has_options);
    for (long section = 1; section <= (long)count; section++)
        for (size_t i = 0; i < count; i++)
            if (section_of(&ordering, i) == section && !ordering.catalog.items[i].is_view)
                write_entry(&out->pending, &ordering.catalog.items[i], section, has_options);
    free(ordering.sections);
}
