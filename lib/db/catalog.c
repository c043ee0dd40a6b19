#include "db/catalog.h"

#include "db/driver.h"

struct listing {
    const struct answer *answer;
    size_t index;
};

static const char *text(struct listing row, const char *column)
{
    const char *value = answer_value(row.answer, row.index, column);
    return value ? value : "";
}

static long number(struct listing row, const char *column)
{
    return strtol(text(row, column), NULL, 10);
}

static struct table_name table_of(struct listing row)
{
    return (struct table_name){text(row, "table_schema"), text(row, "table_name")};
}

/* Whether the row is the first of its table or, given a column, of that value in it. */
static bool starts_group(struct listing row, const char *column)
{
    struct listing before = {row.answer, row.index - 1};
    return !row.index || !table_names_equal(table_of(row), table_of(before)) ||
           (column && strcmp(text(row, column), text(before, column)) != 0);
}

static int compare_tables(const void *left, const void *right)
{
    const struct table_name *a = left, *b = right;
    int order = strcmp(a->schema, b->schema);
    return order ? order : strcmp(a->name, b->name);
}

/* NULL if it was made since the columns were read, or they are hidden from us. */
static struct table *find_exactly(const struct catalog *catalog, struct table_name name)
{
    return catalog->count ? bsearch(&name, catalog->items, catalog->count, sizeof *catalog->items,
                                    compare_tables)
                          : NULL;
}

static struct table_column column_of(const struct dialect *dialect, struct listing row)
{
    struct table_column column = {.type = dialect->type_declared(text(row, "type")),
                                  .is_computed = number(row, "is_computed"),
                                  .is_identity = number(row, "is_identity"),
                                  .fills_in_null = number(row, "fills_in_null"),
                                  .is_picky = number(row, "is_picky"),
                                  .is_collated = number(row, "is_collated")};
    column.type.not_null = number(row, "not_null");
    return column;
}

static void add_tables(struct catalog *catalog, const struct answer *columns)
{
    for (struct listing row = {columns}; row.index < answer_rows(columns);) {
        struct table table = {table_of(row), number(row, "in_default_schema"),
                              number(row, "is_view"), .is_large = number(row, "is_large")};
        struct strings names = {0};
        size_t capacity = 0;
        do {
            RESERVE(table.details, capacity, names.count + 1);
            table.details[names.count] = column_of(catalog->database->engine->dialect, row);
            APPEND(&names, text(row, "name"));
        } while (++row.index < answer_rows(columns) && !starts_group(row, NULL));
        table.columns = columns_new(format("table %s", quoted(table_label(&table))), names);
        APPEND(catalog, table);
    }
    if (catalog->count)
        qsort(catalog->items, catalog->count, sizeof *catalog->items, compare_tables);
}

static void add_to_index(struct table *table, struct listing row)
{
    if (starts_group(row, "name"))
        APPEND(&table->indexes,
               (struct unique_index){text(row, "name"), number(row, "is_primary")});
    APPEND(&table->indexes.items[table->indexes.count - 1].columns, text(row, "column_name"));
}

static void add_to_references(struct references *references, struct listing row)
{
    struct table child = {table_of(row), number(row, "in_default_schema")};
    if (starts_group(row, "name") || !references->count)
        APPEND(references,
               (struct reference){text(row, "name"),
                                  child.name,
                                  {text(row, "parent_schema"), text(row, "parent_name")},
                                  table_label(&child),
                                  .on_delete = number(row, "on_delete"),
                                  .on_update = number(row, "on_update"),
                                  .is_partial = number(row, "is_partial")});
    struct reference *reference = &references->items[references->count - 1];
    APPEND(&reference->columns, text(row, "column_name"));
    APPEND(&reference->parent_columns, text(row, "parent_column"));
}

static void add_to_reference(struct table *table, struct listing row)
{
    add_to_references(&table->references, row);
}

static void add_view(struct table *table, struct listing row)
{
    (void)row;
    table->is_view = true;
}

static void add_heir(struct table *table, struct listing row)
{
    APPEND(&table->heirs, (struct table_name){text(row, "heir_schema"), text(row, "heir_name")});
}

static void add_design(struct table *table, struct listing row)
{
    size_t found = columns_find(&table->columns, text(row, "name"));
    if (found == NO_COLUMN)
        return;
    struct table_column *column = &table->details[found];
    column->is_serial = number(row, "is_serial");
    if (column->is_serial && strtoll(text(row, "next_number"), NULL, 10) > 1)
        column->next_number = format("%lld", strtoll(text(row, "next_number"), NULL, 10));
    column->declaration = answer_value(row.answer, row.index, "declaration");
    column->default_sql = answer_value(row.answer, row.index, "default_sql");
    if (number(row, "is_stamped"))
        APPEND(&table->stamped, text(row, "name"));
}

static void add_extra(struct table *table, struct listing row)
{
    APPEND(&table->extras, text(row, "name"));
}

static void add_details(struct connection *connection, struct catalog *catalog, const char *query,
                        void (*add)(struct table *table, struct listing row))
{
    if (!*query || !catalog->count)
        return;
    struct answer answer = connection_ask(connection, query);
    for (struct listing row = {&answer}; row.index < answer_rows(&answer); row.index++)
        if (find_exactly(catalog, table_of(row)))
            add(find_exactly(catalog, table_of(row)), row);
}

static const struct parts *filters(const struct dialect *dialect, const struct table_name *names,
                                   size_t count)
{
    struct strings tables = {0}, schemas = {0};
    APPEND(&schemas, dialect->current_schema);
    for (size_t i = 0; i < count; i++) {
        APPEND(&tables, format("LOWER(%s)", quote_literal(dialect, names[i].name)));
        if (names[i].schema)
            APPEND(&schemas, quote_literal(dialect, names[i].schema));
    }
    return parts_keep(PARTS(
        NULL, {"tables", count ? format("IN (%s)", join_strings(&tables, ", ")) : "<> ''"},
        {"schemas", format(schemas.count > 1 ? "IN (%s)" : "= %s", join_strings(&schemas, ", "))}));
}

struct catalog catalog_read(struct connection *connection, const struct table_name *names,
                            size_t count)
{
    const struct catalog_queries *queries = connection->driver->catalog;
    const struct parts *wanted = filters(connection->dialect, names, count);
    struct catalog catalog = {connection->database};
    struct answer answer = connection_ask(connection, fill_template(queries->columns, wanted));
    add_tables(&catalog, &answer);
    add_details(connection, &catalog, fill_template(queries->indexes, wanted), add_to_index);
    add_details(connection, &catalog, fill_template(queries->references, wanted), add_to_reference);
    add_details(connection, &catalog, fill_template(queries->views, wanted), add_view);
    add_details(connection, &catalog, fill_template(queries->heirs, wanted), add_heir);
    return catalog;
}

void catalog_read_designs(struct connection *connection, struct catalog *catalog)
{
    const struct catalog_queries *queries = connection->driver->catalog;
    struct table_name *names = NEW_ARRAY(struct table_name, catalog->count);
    for (size_t i = 0; i < catalog->count; i++)
        names[i] = catalog->items[i].name;
    const struct parts *wanted = filters(connection->dialect, names, catalog->count);
    add_details(connection, catalog, fill_template(queries->designs, wanted), add_design);
    add_details(connection, catalog, fill_template(queries->extras, wanted), add_extra);
    free(names);
}

struct references *catalog_read_actions(struct connection *connection)
{
    const struct catalog_queries *queries = connection->driver->catalog;
    struct references *actions = NEW(struct references);
    if (queries->any_action) {
        struct answer any = connection_ask(connection, queries->any_action);
        if (!answer_rows(&any))
            return actions;
    }
    struct answer answer = connection_ask(connection, FILL(queries->references, {"tables", "<> ''"},
                                                           {"schemas", queries->every_schema}));
    for (struct listing row = {&answer}; row.index < answer_rows(&answer); row.index++)
        if ((number(row, "on_delete") || number(row, "on_update")) && !number(row, "is_partial"))
            add_to_references(actions, row);
    return actions;
}

const struct table *catalog_find(const struct catalog *catalog, struct table_name name)
{
    int (*const comparisons[])(const char *, const char *) = {strcmp, strcasecmp};
    const struct table *found = NULL;
    for (size_t i = 0; i < COUNT_OF(comparisons) && !found; i++)
        for (const struct table *table = catalog->items; table < catalog->items + catalog->count;
             table++) {
            if (comparisons[i](table->name.name, name.name) != 0 ||
                (name.schema ? comparisons[i](table->name.schema, name.schema) != 0
                             : !table->is_in_default_schema))
                continue;
            if (found)
                fail("%s could be %s or %s\nspell it exactly", quoted(table_name_text(name)),
                     found->columns.owner, table->columns.owner);
            found = table;
        }
    return found;
}

const struct table *catalog_require(const struct catalog *catalog, struct table_name name)
{
    const struct table *table = catalog_find(catalog, name);
    if (!table)
        fail("%s has no table %s%s", quoted(catalog->database->label),
             quoted(table_name_text(name)),
             catalog->count == 1
                 ? format("\ndid you mean %s?", quoted(table_name_text(catalog->items->name)))
                 : "");
    return table;
}

struct strings table_choose_key(const struct table *table, const struct columns *available,
                                const struct columns *unneeded)
{
    struct strings chosen = {0};
    size_t candidates = 0;
    for (const struct unique_index *index = table->indexes.items;
         index < table->indexes.items + table->indexes.count; index++) {
        struct strings key = {0};
        bool covered = true;
        for (size_t i = 0; i < index->columns.count; i++) {
            if (unneeded && columns_has(unneeded, index->columns.items[i]))
                continue;
            covered &= columns_has(available, index->columns.items[i]);
            APPEND(&key, index->columns.items[i]);
        }
        if (!covered || !key.count)
            continue;
        if (index->is_primary)
            return key;
        chosen = key;
        candidates++;
    }
    return candidates == 1 ? chosen : (struct strings){0};
}
