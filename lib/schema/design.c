#include "schema/design.h"

#include "base/text.h"
#include "csv/partial.h"
#include "schema/ladder.h"

static const char *renamed(const struct origin *origin, const char *name)
{
    for (size_t i = 0; origin->renames && i < origin->renames->count; i++)
        if (strcasecmp(origin->renames->items[i].from, name) == 0)
            return origin->renames->items[i].to;
    return name;
}

static struct designed_column *find(const struct design *design, const char *name)
{
    size_t field = columns_find(design->origin.columns, name);
    for (size_t i = 0; i < design->count && field != NO_COLUMN; i++)
        if (design->items[i].field == field)
            return &design->items[i];
    return NULL;
}

struct designed_column *design_find(const struct design *design, const char *origin_name)
{
    return find(design, renamed(&design->origin, origin_name));
}

static void add_source_columns(struct design *design, const struct rules *rules,
                               const struct strings *dropped)
{
    const struct origin *origin = &design->origin;
    struct rule *by_column = rules_by_column(rules, origin->columns);
    bool *is_dropped = columns_flag_present(origin->columns, dropped);
    for (size_t i = 0; i < origin->columns->names.count; i++) {
        const char *name = origin->columns->names.items[i];
        if (!is_dropped[i] && !is_partial_mark(name))
            APPEND(design,
                   (struct designed_column){name, i, origin->types ? &origin->types[i] : NULL,
                                            .rule_flags = by_column[i].flags});
    }
    for (size_t i = 0; origin->table && i < origin->table->columns.names.count; i++) {
        struct designed_column *column = design_find(design, origin->table->columns.names.items[i]);
        if (column)
            column->origin = &origin->table->details[i];
    }
    free(is_dropped);
    free(by_column);
}

static void add_own_column(struct design *design, const char *name, unsigned rule_flags)
{
    if (name)
        APPEND(design, (struct designed_column){name, NO_COLUMN, .rule_flags = rule_flags});
}

static void add_bookkeeping_columns(struct design *design)
{
    const struct scope *scope = design->scope;
    unsigned flag = scope->flag_values.count ? 0 : RULE_BOOL;
    add_own_column(design, scope->history.from, RULE_TIME);
    add_own_column(design, scope->history.to, RULE_TIME);
    add_own_column(design, scope->history.current, flag);
    add_own_column(design, scope->soft_delete,
                   scope->flag_values.count && !scope_has_history(scope) ? 0 : RULE_TIME);
    add_own_column(design, scope->inferred, flag);
}

/* False, and nothing is added, unless it has all the columns. */
static bool add_index(struct design *design, const struct strings *names, bool is_key,
                      bool are_origin_names)
{
    struct unique_index index = {.is_primary = is_key};
    for (size_t i = 0; i < names->count; i++)
        if (!(are_origin_names ? design_find : find)(design, names->items[i]))
            return false;
    for (size_t i = 0; i < names->count; i++) {
        struct designed_column *column =
            (are_origin_names ? design_find : find)(design, names->items[i]);
        column->is_key |= is_key;
        column->index_width =
            MAX(column->index_width, names->count + scope_has_history(design->scope));
        APPEND(&index.columns, column->name);
    }
    for (size_t i = 0; i < design->table.indexes.count; i++)
        if (strings_equal(design->table.indexes.items[i].columns, index.columns))
            return true;
    APPEND(&design->table.indexes, index);
    return true;
}

/* A history has a key many times, so it keeps no index but its key, which settle_key extends. */
static void add_indexes(struct design *design, const struct rules *rules)
{
    const struct table *origin = design->origin.table;
    struct strings key = rules_key_names(rules);
    for (size_t i = 0; i < key.count; i++)
        columns_require(design->origin.columns, key.items[i], "--key");
    bool has_key = key.count && add_index(design, &key, true, false);
    for (size_t i = 0; origin && i < origin->indexes.count && !has_key; i++)
        has_key = origin->indexes.items[i].is_primary &&
                  add_index(design, &origin->indexes.items[i].columns, true, true);
    for (size_t i = 0; origin && i < origin->indexes.count && !scope_has_history(design->scope);
         i++)
        if (!add_index(design, &origin->indexes.items[i].columns, false, true))
            APPEND(&design->left_out,
                   format("the unique index on %s",
                          join_strings(&origin->indexes.items[i].columns, ", ")));
    for (size_t i = 0; origin && i < origin->references.count; i++)
        for (size_t j = 0; j < origin->references.items[i].columns.count; j++) {
            struct designed_column *column =
                design_find(design, origin->references.items[i].columns.items[j]);
            if (column)
                column->index_width =
                    MAX(column->index_width, origin->references.items[i].columns.count);
        }
}

static void check_name(const struct design *design, const char *name)
{
    size_t longest = design->dialect->declarations->longest_name;
    if (strlen(name) > longest)
        fail(
            "the name %s is longer than the %zu bytes that the database allows\nshorten it, with "
            "--map if it is a column's",
            quoted(name), longest);
}

/* A load refuses a row whose whole key is NULL, but not one with a NULL in a part of it. Nor need
 * the origin's key be the load's. */
static bool may_be_null_in_key(const struct designed_column *column, const struct rules *rules)
{
    const struct table_column *origin = column->origin;
    return column->is_key && (column->index_width > 1 || !rules->key.count) &&
           !(origin && (origin->type.not_null || origin->fills_in_null));
}

struct design *design_new(const struct dialect *dialect, struct table_name name,
                          struct origin origin, const struct rules *rules,
                          const struct strings *dropped, const struct scope *scope)
{
    struct design *design = NEW(struct design);
    *design = (struct design){dialect, origin, scope, rules->date_format, {name}};
    add_source_columns(design, rules, dropped);
    add_bookkeeping_columns(design);
    add_indexes(design, rules);
    check_name(design, name.name);
    int row_characters = 0;
    for (struct designed_column *each = design->items; each < design->items + design->count;
         each++) {
        check_name(design, each->name);
        each->may_be_null_in_key = may_be_null_in_key(each, rules);
        ladder_start(design, each, &row_characters);
    }
    return design;
}

void design_notice(const struct design *design)
{
    struct strings all = strings_copy(design->left_out);
    struct buf text = {0};
    if (design->origin.table)
        strings_add_all(&all, design->origin.table->extras);
    text_add_visible(&text, span_of(join_strings(&all, "; ")));
    if (all.count)
        notice("not carried over to %s: %s", design->table.columns.owner, buf_string(&text));
}
