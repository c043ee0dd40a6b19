#include "schema/statements.h"

#include "base/text.h"
#include "schema/defaults.h"
#include "schema/ladder.h"

enum { LONGEST_INDEX_NAME = 50 };

static const char *name_list(const struct design *design, const struct strings *names)
{
    struct strings list = {0};
    for (size_t i = 0; i < names->count; i++)
        APPEND(&list, quote_name(design->dialect, names->items[i]));
    return join_strings(&list, ", ");
}

static const struct counterpart *parent_of(const struct reference *reference,
                                           const struct counterpart *all, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (all[i].source && reference_is_to(reference, all[i].source))
            return &all[i];
    return NULL;
}

/* Some databases want the columns in the order of the parent's index. */
static void order_as_index(struct reference *reference, const struct table *parent)
{
    if (reference->columns.count < 2)
        return;
    struct columns given = columns_new("a foreign key", reference->parent_columns);
    for (const struct unique_index *index = parent->indexes.items;
         index < parent->indexes.items + parent->indexes.count; index++) {
        struct strings own = {0};
        for (size_t i = 0; i < index->columns.count; i++)
            if (columns_has(&given, index->columns.items[i]))
                APPEND(&own,
                       reference->columns.items[columns_find(&given, index->columns.items[i])]);
        if (own.count == index->columns.count && own.count == given.names.count) {
            reference->columns = own;
            reference->parent_columns = index->columns;
            return;
        }
    }
}

/* The same foreign key between the new tables; its parent has no name if it cannot be had. A column
 * takes the type of the one that it refers to, as some databases insist. */
static struct reference carry_reference(struct design *design, const struct reference *from,
                                        const struct counterpart *parent)
{
    struct reference to = {from->name, design->table.name};
    if (!parent || from->is_partial || scope_has_history(design->scope) ||
        (parent->design && scope_has_history(parent->design->scope)))
        return to;
    for (size_t i = 0; i < from->columns.count; i++) {
        struct designed_column *own = design_find(design, from->columns.items[i]);
        struct designed_column *other =
            parent->design ? design_find(parent->design, from->parent_columns.items[i]) : NULL;
        size_t existing =
            parent->design ? NO_COLUMN
                           : columns_find(&parent->target->columns, from->parent_columns.items[i]);
        if (!own || (!other && existing == NO_COLUMN))
            return to;
        if (other && design->origin.dialect != design->dialect) {
            ladder_fix(design, own, *other->ladder.items);
            own->is_surveyed |= other->is_surveyed; /* for survey_guard */
        }
        APPEND(&to.columns, own->name);
        APPEND(&to.parent_columns,
               other ? other->name : parent->target->columns.names.items[existing]);
    }
    to.parent = parent->target->name;
    if (parent->design)
        parent->design->is_parent = true;
    order_as_index(&to, parent->target);
    bool keeps_actions = !design->dialect->declarations->has_few_cascades ||
                         design->origin.dialect == design->dialect;
    to.on_delete = keeps_actions && from->on_delete != REFERENCE_SETS_DEFAULT ? from->on_delete
                                                                              : REFERENCE_REFUSES;
    to.on_update = keeps_actions && from->on_update != REFERENCE_SETS_DEFAULT ? from->on_update
                                                                              : REFERENCE_REFUSES;
    if (to.on_delete != from->on_delete || to.on_update != from->on_update)
        APPEND(&design->left_out,
               format("the actions of the foreign key on %s", join_strings(&from->columns, ", ")));
    return to;
}

static struct references carry_references(struct design *design, const struct counterpart *all,
                                          size_t count)
{
    const struct table *origin = design->origin.table;
    struct references carried = {0};
    for (size_t i = 0; origin && i < origin->references.count; i++) {
        const struct reference *from = &origin->references.items[i];
        struct reference to = carry_reference(design, from, parent_of(from, all, count));
        if (to.parent.name)
            APPEND(&carried, to);
        else
            APPEND(&design->left_out,
                   format("the foreign key on %s%s", join_strings(&from->columns, ", "),
                          from->is_partial ? " of some partitions" : ""));
    }
    return carried;
}

static const char *reference_clause(const struct design *design, const struct reference *reference)
{
    static const char *const actions[] = {NULL, "CASCADE", "SET NULL"};
    const struct dialect *dialect = design->dialect;
    return join_strings(
        STRINGS(
            format("FOREIGN KEY (%s) REFERENCES %s (%s)", name_list(design, &reference->columns),
                   dialect->declarations->constraints_are_inline
                       ? quote_name(dialect, reference->parent.name)
                       : quote_table(dialect, reference->parent),
                   name_list(design, &reference->parent_columns)),
            reference->on_delete ? format("ON DELETE %s", actions[reference->on_delete]) : NULL,
            reference->on_update ? format("ON UPDATE %s", actions[reference->on_update]) : NULL),
        " ");
}

/* The key is primary unless a part of it is NULL, or it is a history's. */
static void settle_key(struct design *design)
{
    struct unique_index *key = design->table.indexes.items;
    if (!design->table.indexes.count || !key->is_primary)
        return;
    for (size_t i = 0; i < design->count; i++)
        key->is_primary &= !design->items[i].has_null && !scope_has_history(design->scope);
    if (design->scope->history.from)
        APPEND(&key->columns, design->scope->history.from);
    else if (scope_has_history(design->scope))
        design->table.indexes.count = 0;
}

static bool has_primary_key(const struct design *design)
{
    return design->table.indexes.count && design->table.indexes.items->is_primary;
}

static bool is_whole_key(const struct design *design, const struct designed_column *column)
{
    return has_primary_key(design) &&
           strings_equal(design->table.indexes.items->columns, *STRINGS(column->name));
}

/* Where only a whole primary key can be numbered, a numbered part of a key takes the key's place,
 * if it can. The key still holds, as a unique index. */
static void promote_to_key(struct design *design, const struct designed_column *column)
{
    struct unique_index old = *design->table.indexes.items;
    old.is_primary = false;
    design->table.indexes.items->columns = strings_copy(*STRINGS(column->name));
    size_t place = 1; /* that of an index which the new key makes needless, or the end */
    while (place < design->table.indexes.count &&
           !strings_equal(design->table.indexes.items[place].columns, *STRINGS(column->name)))
        place++;
    if (place < design->table.indexes.count)
        design->table.indexes.items[place] = old;
    else
        APPEND(&design->table.indexes, old);
    APPEND(&design->left_out, format("the primary key on %s, which is now a unique index",
                                     join_strings(&old.columns, ", ")));
}

/* A table can have only one such column. */
static void settle_serial(struct design *design)
{
    const struct declarations *all = design->dialect->declarations;
    bool has_one = false;
    design->first_number = "1";
    for (struct designed_column *each = design->items; each < design->items + design->count;
         each++) {
        if (!each->origin || !each->origin->is_serial)
            continue;
        if (each->is_distinct && has_primary_key(design) && !has_one)
            promote_to_key(design, each);
        each->is_serial =
            !has_one && !scope_has_history(design->scope) &&
            (all->rowid ? is_whole_key(design, each) : each->type.kind == TYPE_INTEGER);
        has_one |= each->is_serial;
        if (each->is_serial && each->origin->next_number)
            design->first_number = each->origin->next_number;
        if (each->is_serial && all->rowid)
            ladder_fix(design, each, all->rowid);
        if (!each->is_serial)
            APPEND(&design->left_out, format("the numbering of %s", each->name));
    }
}

static const char *define_column(struct design *design, const struct designed_column *column,
                                 struct table_column *details)
{
    const struct declarations *all = design->dialect->declarations;
    const struct table_column *origin = column->origin;
    const char *value = default_of(design, column);
    if (!value)
        APPEND(&design->left_out,
               format("the default of %s, %s", column->name, origin->default_sql));
    if (origin && origin->is_computed)
        APPEND(&design->left_out, format("the computation of %s", column->name));
    if (origin && column->type.kind == TYPE_TEXT &&
        (origin->type.kind != TYPE_TEXT || origin->type.traits & TYPE_JSON) &&
        strcmp(origin->type.name, column->type.name) != 0 && *origin->type.name)
        APPEND(&design->left_out, format("the type of %s, %s", column->name, origin->type.name));
    if (origin && origin->type.kind == TYPE_TEXT && origin->is_collated && column->index_width &&
        design->origin.dialect != design->dialect)
        APPEND(&design->left_out, format("the collation of %s", column->name));
    *details = (struct table_column){column->type};
    details->type.not_null = (origin && origin->type.not_null) ||
                             (column->is_key && has_primary_key(design)) || column->is_serial;
    return format(
        "%s %s%s%s%s%s", quote_name(design->dialect, column->name), *column->ladder.items,
        column->is_serial && all->serial ? FILL(all->serial, {"start", design->first_number}) : "",
        details->type.not_null ? " NOT NULL"
        : all->rowid           ? ""
                               : " NULL",
        value && *value ? " DEFAULT " : "", value ? value : "");
}

static const char *add_unique(const struct design *design, const struct unique_index *index)
{
    const struct dialect *dialect = design->dialect;
    const struct table *table = &design->table;
    struct strings present = {0};
    for (size_t i = 0; i < index->columns.count; i++)
        if (!table->details[columns_find(&table->columns, index->columns.items[i])].type.not_null &&
            index != table->indexes.items)
            APPEND(&present,
                   format("%s IS NOT NULL", quote_name(dialect, index->columns.items[i])));
    struct span name =
        text_prefix(span_of(format("%s_%s", table->name.name, join_strings(&index->columns, "_"))),
                    LONGEST_INDEX_NAME);
    return FILL(dialect->declarations->add_unique, {"table", quote_table(dialect, table->name)},
                {"bare", quote_name(dialect, table->name.name)},
                {"name", quote_name(dialect, format("%s_key%td", alloc_string(name),
                                                    index - table->indexes.items))},
                {"columns", name_list(design, &index->columns)},
                {"not_null", where_clause(join_strings(&present, " AND "))});
}

/* Where a definition commits, each table is made whole or not at all. Where a foreign key is there
 * from the start, so must be the index that it refers to. */
static void write_statements(struct design *design, struct references references, bool builds_first)
{
    const struct dialect *dialect = design->dialect;
    const struct declarations *all = dialect->declarations;
    struct table *table = &design->table;
    const char *name = quote_table(dialect, table->name);
    struct strings names = {0}, definitions = {0};
    table->details = NEW_ARRAY(struct table_column, design->count);
    for (size_t i = 0; i < design->count; i++) {
        APPEND(&names, design->items[i].name);
        APPEND(&definitions, define_column(design, &design->items[i], &table->details[i]));
    }
    table->columns = columns_new(format("table %s", quoted(table_label(table))), names);
    for (size_t i = 0; i < design->count && all->serial_index; i++)
        if (design->items[i].is_serial && !is_whole_key(design, &design->items[i]))
            APPEND(&definitions,
                   FILL(all->serial_index, {"column", quote_name(dialect, names.items[i])}));
    for (const struct unique_index *each = table->indexes.items;
         each < table->indexes.items + table->indexes.count; each++) {
        const char *key = format("PRIMARY KEY (%s)", name_list(design, &each->columns));
        if (each->is_primary && (builds_first || all->constraints_are_inline))
            APPEND(&definitions, key);
        else if (dialect->ddl_commits || (all->constraints_are_inline && design->is_parent))
            APPEND(&definitions, format("UNIQUE (%s)", name_list(design, &each->columns)));
        else
            APPEND(&design->indexes, each->is_primary ? format("ALTER TABLE %s ADD %s", name, key)
                                                      : add_unique(design, each));
    }
    for (size_t i = 0; i < references.count; i++)
        if (all->constraints_are_inline || dialect->ddl_commits)
            APPEND(&definitions, reference_clause(design, &references.items[i]));
        else
            APPEND(&design->references, format("ALTER TABLE %s ADD %s", name,
                                               reference_clause(design, &references.items[i])));
    if (builds_first)
        table->references = references;
    else if (all->constraints_are_inline)
        design->inline_references = references;
    design->create =
        format("CREATE TABLE %s (\n  %s)%s%s", name, join_strings(&definitions, ",\n  "),
               all->table_options ? all->table_options : "",
               all->table_start ? FILL(all->table_start, {"start", design->first_number}) : "");
}

static void write_schema(struct design *design)
{
    const struct dialect *dialect = design->dialect;
    const struct declarations *all = dialect->declarations;
    const char *schema = design->table.name.schema;
    if (!schema || !all->lacks_schema)
        return;
    const char *statement = format("CREATE SCHEMA %s", quote_name(dialect, schema));
    design->lacks_schema =
        FILL(all->lacks_schema, {"schema_literal", quote_literal(dialect, schema)});
    design->create_schema =
        all->create_schema
            ? FILL(all->create_schema, {"statement_literal", quote_literal(dialect, statement)})
            : statement;
}

void designs_settle(const struct counterpart *all, size_t count, bool builds_first)
{
    struct references *references = NEW_ARRAY(struct references, count);
    for (size_t i = 0; i < count; i++)
        if (all[i].design)
            references[i] = carry_references(all[i].design, all, count);
    for (size_t i = 0; i < count; i++) {
        if (!all[i].design)
            continue;
        settle_key(all[i].design);
        settle_serial(all[i].design);
        write_schema(all[i].design);
        write_statements(all[i].design, references[i], builds_first);
    }
    free(references);
}
