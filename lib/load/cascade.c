#include "load/cascade.h"

#include <inttypes.h>

#include "load/expressions.h"

/* Past this, or around a cycle, a table's rows are counted before and after. */
enum { MOST_DEPTH = 8 };

struct search {
    const struct load *load;
    bool deletes, updates;
    struct table_name path[MOST_DEPTH];
    bool is_too_deep;
};

const char *cascade_link(const struct dialect *dialect, const struct reference *reference,
                         const char *child, const char *parent)
{
    struct strings equal = {0};
    for (size_t i = 0; i < reference->columns.count; i++)
        APPEND(&equal, format("%s.%s = %s.%s", parent,
                              quote_name(dialect, reference->parent_columns.items[i]), child,
                              quote_name(dialect, reference->columns.items[i])));
    return join_strings(&equal, " AND ");
}

/* Whether an update changes what the foreign key refers to. */
static const char *referenced_differs(const struct load *load, const struct reference *reference)
{
    struct strings terms = {0};
    struct columns referenced = columns_new("a foreign key", reference->parent_columns);
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (is_updated(load, each) && columns_has(&referenced, each->name))
            APPEND(&terms,
                   FILL(load->dialect->phrases->differs, {"left", format("x.%s", each->quoted)},
                        {"right", format("s.%s", each->staged)}));
    return terms.count ? format("(%s)", join_strings(&terms, " OR ")) : NULL;
}

static void add_from_load(const struct search *search, const struct reference *reference,
                          const char *alias, bool only_deleted, struct strings *ways)
{
    const struct load *load = search->load;
    const char *link = cascade_link(load->dialect, reference, alias, "x");
    const char *exists = "EXISTS (SELECT 1 FROM %s WHERE %s)";
    if (search->deletes &&
        (only_deleted ? reference->on_delete == REFERENCE_DELETES : reference->on_delete))
        APPEND(ways, format(exists, joined_on(load, row_matches(load, STAGED_DELETE)), link));
    const char *differs = referenced_differs(load, reference);
    if (search->updates && may_update(load) && !only_deleted && reference->on_update && differs)
        APPEND(ways,
               format(exists, joined_on(load, ALL_OF(row_matches(load, STAGED_UPDATE), differs)),
                      link));
}

static bool is_reached(const struct search *search, struct table_name table, size_t depth)
{
    const struct references *actions = search->load->settings->actions;
    if (table_names_equal(table, search->load->settings->table))
        return search->deletes;
    for (size_t i = 0; i < actions->count && depth < MOST_DEPTH; i++)
        if (table_names_equal(actions->items[i].child, table) &&
            !table_names_equal(actions->items[i].parent, table) &&
            actions->items[i].on_delete == REFERENCE_DELETES &&
            is_reached(search, actions->items[i].parent, depth + 1))
            return true;
    return false;
}

/* A condition on the row c<depth> of a table: a cascade will delete it or, at depth 0, change it.
 */
static const char *is_hit(struct search *search, struct table_name table, size_t depth)
{
    const struct load *load = search->load;
    const struct references *actions = load->settings->actions;
    const char *alias = format("c%zu", depth), *above = format("c%zu", depth + 1);
    struct strings ways = {0};
    for (size_t i = 0; i < depth; i++)
        search->is_too_deep |= depth == MOST_DEPTH || table_names_equal(search->path[i], table);
    if (search->is_too_deep)
        return "";
    search->path[depth] = table;
    for (const struct reference *each = actions->items; each < actions->items + actions->count;
         each++) {
        if (!table_names_equal(each->child, table))
            continue;
        if (table_names_equal(each->parent, load->settings->table))
            add_from_load(search, each, alias, depth > 0, &ways);
        else if ((depth ? each->on_delete == REFERENCE_DELETES : each->on_delete) &&
                 is_reached(search, each->parent, 0))
            APPEND(&ways, format("EXISTS (SELECT 1 FROM %s %s WHERE %s AND (%s))",
                                 quote_table(load->dialect, each->parent), above,
                                 cascade_link(load->dialect, each, alias, above),
                                 is_hit(search, each->parent, depth + 1)));
    }
    return join_strings(&ways, " OR ");
}

/* NULL where we have no right to read the table. */
static const char *count_rows(const struct load *load, struct table_name table,
                              const char *condition)
{
    const char *count = format("(SELECT COUNT(*) FROM %s c0%s)", quote_table(load->dialect, table),
                               where_clause(condition));
    return load->steps->take(load->steps, &(struct step){STEP_NUMBER, count, .is_optional = true});
}

static bool is_first_of_child(const struct references *actions, const struct reference *reference)
{
    const struct reference *first = actions->items;
    while (!table_names_equal(first->child, reference->child))
        first++;
    return first == reference;
}

void cascade_count_before(struct load *load, bool deletes, bool updates)
{
    const struct references *actions = load->settings->actions;
    for (size_t i = 0; actions && load->steps->is_run && i < actions->count; i++) {
        const struct reference *reference = &actions->items[i];
        if (!is_first_of_child(actions, reference) ||
            table_names_equal(reference->child, load->settings->table))
            continue;
        struct search search = {load, deletes, updates};
        const char *condition = is_hit(&search, reference->child, 0);
        if (*condition || search.is_too_deep)
            APPEND(&load->cascades,
                   (struct cascade){
                       reference,
                       count_rows(load, reference->child, search.is_too_deep ? "" : condition),
                       search.is_too_deep});
    }
}

void cascade_count_after(struct load *load)
{
    for (struct cascade *each = load->cascades.items;
         each < load->cascades.items + load->cascades.count; each++) {
        if (!each->is_whole_table || !each->rows)
            continue;
        const char *left = count_rows(load, each->reference->child, "");
        int64_t gone = left ? strtoll(each->rows, NULL, 10) - strtoll(left, NULL, 10) : 0;
        *each = (struct cascade){each->reference, left ? format("%" PRId64, MAX(gone, 0)) : NULL};
    }
}

const struct reference *cascade_of_deletes(const struct load *load)
{
    const struct references *actions = load->settings->actions;
    for (size_t i = 0; i < actions->count; i++)
        if (actions->items[i].on_delete &&
            reference_is_to(&actions->items[i], load->settings->catalog))
            return &actions->items[i];
    return NULL;
}

void cascade_refuse_for_surplus(const struct load *load)
{
    const struct reference *reference = load->doomed ? cascade_of_deletes(load) : NULL;
    if (reference)
        fail(
            "a delete from %s would cascade to %s, so --whole-rows cannot be used\n"
            "load it by its key",
            load->settings->catalog->columns.owner, quoted(reference->child_label));
}

void cascade_foresee(struct load *load)
{
    cascade_count_before(load, removes_staged_keys(load), true);
    for (size_t i = 0; i < load->cascades.count; i++)
        if (load->cascades.items[i].is_whole_table)
            load->cascades.items[i].rows = NULL;
}

uint64_t cascade_total(const struct load *load)
{
    uint64_t rows = 0;
    for (size_t i = 0; i < load->cascades.count; i++)
        if (load->cascades.items[i].rows)
            rows += strtoull(load->cascades.items[i].rows, NULL, 10);
    return rows;
}

bool cascade_has_happened(const struct load *load)
{
    for (size_t i = 0; i < load->cascades.count; i++)
        if (!load->cascades.items[i].rows)
            return true;
    return cascade_total(load) || load->settings->has_hidden_references;
}

void cascade_notice(const struct load *load)
{
    bool is_foreseen = load->settings->only_compares;
    for (size_t i = 0; i < load->cascades.count; i++) {
        struct cascade each = load->cascades.items[i];
        const char *table = load->settings->catalog->columns.owner;
        const char *child = quoted(each.reference->child_label);
        if (!each.rows)
            notice(is_foreseen ? "changes to %s might cascade to %s"
                               : "changes to %s may have cascaded to %s, which could not be read",
                   table, child);
        else if (strcmp(each.rows, "0") != 0)
            notice("changes to %s %s to %s row%s of %s", table,
                   is_foreseen ? "would cascade" : "cascaded", each.rows,
                   strcmp(each.rows, "1") == 0 ? "" : "s", child);
    }
}
