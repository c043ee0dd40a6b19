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

static noreturn void fail_cycle(struct ordering *ordering, const struct table *again)
{
    struct strings cycle = ordering->path;
    const char *name = quoted(table_label(again));
    while (strcmp(*cycle.items, name) != 0)
        cycle = (struct strings){cycle.items + 1, cycle.count - 1};
    fail(
        "the foreign keys form a cycle, so no order of sections can hold them: %s -> %s\n"
        "make one of them deferrable, and write the plan by hand",
        join_strings(&cycle, " -> "), name);
}

static long section_of(struct ordering *ordering, size_t index)
{
    const struct table *tables = ordering->catalog.items;
    if (ordering->sections[index] == ON_PATH)
        fail_cycle(ordering, &tables[index]);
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

static void write_entry(struct buf *out, const struct table *table, long section)
{
    struct strings key = table_choose_key(table, &table->columns, NULL);
    const char *values[PLAN_COLUMNS] = {[PLAN_SCHEMA] =
                                            table->is_in_default_schema ? NULL : table->name.schema,
                                        [PLAN_TABLE] = table->name.name,
                                        [PLAN_SECTION] = format("%ld", section),
                                        [PLAN_RELOADS] = "0",
                                        [PLAN_KEY] = key.count ? join_strings(&key, ",") : NULL,
                                        [PLAN_MODE] = "upsert"};
    if (!key.count)
        notice("%s has no key: give it LookupColumns, or set NeedToDelete to reload it",
               table->columns.owner);
    for (size_t i = 0; i < PLAN_COLUMNS; i++) {
        if (values[i])
            field_add(out, span_of(values[i]));
        buf_add_byte(out, i + 1 < PLAN_COLUMNS ? ',' : '\n');
    }
}

void plan_write_initial(struct connection *connection, struct output *out)
{
    struct ordering ordering = {catalog_read(connection, NULL, 0)};
    size_t count = ordering.catalog.count;
    ordering.sections = NEW_ARRAY(long, count);
    struct strings header = {0};
    for (enum plan_column column = 0; column < PLAN_COLUMNS; column++)
        APPEND(&header, plan_column_name(column));
    columns_add_header(&out->pending, &header);
    for (long section = 1; section <= (long)count; section++)
        for (size_t i = 0; i < count; i++)
            if (section_of(&ordering, i) == section && !ordering.catalog.items[i].is_view)
                write_entry(&out->pending, &ordering.catalog.items[i], section);
    free(ordering.sections);
}
