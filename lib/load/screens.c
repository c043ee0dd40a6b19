#include "load/screens.h"

#include <ctype.h>

#include "load/expressions.h"
#include "load/proof.h"
#include "load/set_aside.h"
#include "load/temporary.h"
#include "load/unique.h"

bool screens_rows_may_be_mended(const struct load *load)
{
    return proof_has_code(load) && !load->dialect->triggers_only_watch;
}

void screens_blame(struct load *load, bool is_sure, int64_t line, const char *reason)
{
    if (is_sure)
        rejects_add(load->settings->rejects, (uint64_t)line, REJECT_REFUSED, format("%s", reason));
    else
        bitset_add(&load->suspects, (uint64_t)line);
}

/* The query gives lines. */
static void blame_all(struct load *load, bool is_sure, const char *query, const char *reason)
{
    struct strings lines = load->steps->values(load->steps, query, true);
    for (size_t i = 0; i < lines.count; i++)
        screens_blame(load, is_sure, strtoll(lines.items[i], NULL, 10), reason);
    strings_free(lines);
}

/* None unless all are written. */
static struct strings staged_names(const struct load *load, const struct strings *columns)
{
    struct strings staged = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const struct load_column *column = written_column(load, columns->items[i]);
        if (!column) {
            free(staged.items);
            return (struct strings){0};
        }
        APPEND(&staged, column->staged);
    }
    return staged;
}

/* Whether the stage might compare the table's values as the table does not. */
static bool loses_collation(const struct load *load, const struct table *table)
{
    return load->dialect->stage_lacks_collation && table->details->is_collated;
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool mentions(const char *sql, const char *name)
{
    for (const char *at = sql; *name && (at = strcasestr(at, name)); at++)
        if ((at == sql || !is_in_word(at[-1])) && !is_in_word(at[strlen(name)]))
            return true;
    return false;
}

static void screen_check(struct load *load, const char *name, const char *condition)
{
    const struct table *table = load->settings->catalog;
    struct strings columns = {0};
    APPEND(&columns, "s.dl_line");
    for (size_t i = 0; i < table->columns.names.count; i++) {
        if (!mentions(condition, table->columns.names.items[i]))
            continue;
        const struct load_column *column = written_column(load, table->columns.names.items[i]);
        if (!column) {
            free(columns.items);
            return;
        }
        APPEND(&columns, format("s.%s AS %s", column->staged, column->quoted));
    }
    blame_all(load, !screens_rows_may_be_mended(load) && !loses_collation(load, table),
              SQL(load,
                  "SELECT dl_line FROM (SELECT {columns} FROM {stage} s WHERE {written}) dl_row\n"
                  "  WHERE NOT ({condition}\n)",
                  {"columns", join_strings(&columns, ", ")}, {"written", staged_as(STAGED_WRITTEN)},
                  {"condition", condition}),
              format("the row breaks the CHECK constraint %s%s%s", name ? quoted(name) : "",
                     name ? ": " : "", quoted(condition)));
}

static void screen_checks(struct load *load)
{
    const struct dialect *dialect = load->dialect;
    struct strings checks = load->steps->values(
        load->steps, fill_template(dialect->questions->checks, load->parts), true);
    for (size_t i = 0; i + 1 < checks.count; i += 2) {
        const char *definition = checks.items[i + 1];
        struct strings conditions = {&definition, definition != NULL};
        if (definition && dialect->find_checks)
            conditions = dialect->find_checks(definition);
        for (size_t j = 0; j < conditions.count; j++)
            screen_check(load, checks.items[i], conditions.items[j]);
    }
}

/* `left` equals s's columns `staged`. It has {column} or {number} for each of `columns`. */
static const char *equals_staged(const struct load *load, const char *left,
                                 const struct strings *columns, const struct strings *staged)
{
    struct strings terms = {0};
    for (size_t i = 0; i < columns->count; i++)
        APPEND(&terms, format("%s = s.%s",
                              FILL(left, {"column", quote_name(load->dialect, columns->items[i])},
                                   {"number", format("%zu", i)}),
                              staged->items[i]));
    return join_strings(&terms, " AND ");
}

/* Rows of `from`, with their `values`. They are copied, since MySQL cannot read a temporary table
 * twice in one query. */
static const char *copy_parents(struct load *load, const char *alias, const struct strings *values,
                                const char *from)
{
    struct strings named = {0}, names = {0};
    for (size_t i = 0; i < values->count; i++) {
        APPEND(&names, format("dl_value%zu", i));
        APPEND(&named, format("%s.%s AS %s", alias, values->items[i], names.items[i]));
    }
    const char *copy =
        load_copy_rows(load, "parents", LIST_OF("s.dl_line", join_strings(&named, ", ")), from);
    load_index(load, copy, join_strings(&names, ", "));
    return copy;
}

const char *screens_quote_names(const struct strings *columns)
{
    struct strings names = {0};
    for (size_t i = 0; i < columns->count; i++)
        APPEND(&names, quoted(columns->items[i]));
    return join_strings(&names, ", ");
}

/* One foreign key's staged rows, and those of its parent if that is loaded too. */
struct link {
    struct load *load;
    const struct load *parent;
    const struct reference *reference;
    struct strings staged;
    const char *is_copied_parent; /* of s: a row m from copy_parents */
};

static const char *has_parent_among(const struct link *link, const char *copy)
{
    return format("EXISTS (SELECT 1 FROM %s m WHERE %s)", copy, link->is_copied_parent);
}

/* A condition on s: it is written, and refers to something that it did not refer to before. */
static const char *refers_anew(const struct link *link)
{
    const struct load *load = link->load;
    struct strings terms = {0};
    APPEND(&terms, staged_as(STAGED_WRITTEN));
    for (size_t i = 0; i < link->staged.count; i++)
        APPEND(&terms, format("s.%s IS NOT NULL", link->staged.items[i]));
    const char *is_same =
        equals_staged(load, "x.{column}", &link->reference->columns, &link->staged);
    if (may_update(load))
        APPEND(&terms, format("NOT %s", exists_in_table(load, ALL_OF(keys_match(load), is_same))));
    return join_strings(&terms, "\n  AND ");
}

static const char *copy_leaving_parents(const struct link *link)
{
    const struct strings *referenced = &link->reference->parent_columns;
    struct strings values = {0};
    for (size_t i = 0; i < referenced->count; i++)
        APPEND(&values, quote_name(link->load->dialect, referenced->items[i]));
    return copy_parents(link->load, "x", &values,
                        joined_on(link->parent, row_matches(link->parent, STAGED_DELETE)));
}

/* Whether the database would refuse an orphan just as we find it, or else not look at all. */
static bool is_sure_of_orphans(const struct link *link)
{
    const struct load *load = link->load;
    if (link->reference->is_partial)
        return false;
    if (link->parent && loses_collation(load, link->parent->settings->catalog))
        return false;
    return (link->parent == load && load->dialect->statements->suspend_references) ||
           (!proof_has_code(load) && !proof_may_hide_rows(load, link->reference->parent));
}

static void screen_reference(struct link link)
{
    struct load *load = link.load;
    const struct load *parent = link.parent;
    const struct strings *referenced = &link.reference->parent_columns;
    bool parent_writes = parent && may_write(parent);
    struct strings values = parent_writes ? staged_names(parent, referenced) : (struct strings){0};
    link.staged = staged_names(load, &link.reference->columns);
    if (!link.staged.count || (parent_writes && !values.count))
        return;
    link.is_copied_parent = equals_staged(load, "m.dl_value{number}", referenced, &link.staged);
    const char *arriving =
        parent_writes
            ? copy_parents(load, "s", &values,
                           format("%s s WHERE %s", parent->stage, staged_as(STAGED_WRITTEN)))
            : NULL;
    const char *has_none_now = format("NOT EXISTS (SELECT 1 FROM %s p WHERE %s)",
                                      quote_table(load->dialect, link.reference->parent),
                                      equals_staged(load, "p.{column}", referenced, &link.staged));
    const char *orphans =
        format("SELECT s.dl_line FROM %s s WHERE %s", load->stage,
               ALL_OF(refers_anew(&link),
                      arriving ? format("NOT %s", has_parent_among(&link, arriving)) : NULL));
    const char *reason =
        format("the row breaks a foreign key: table %s has no row for its %s",
               quoted(link.reference->parent.name), screens_quote_names(&link.reference->columns));
    bool is_sure = is_sure_of_orphans(&link);
    blame_all(load, is_sure, ALL_OF(orphans, has_none_now), reason);
    /* Tried, such a row might go in, and it would be the delete that failed. */
    if (parent && removes_staged_keys(parent))
        blame_all(load,
                  !link.reference->is_partial && !loses_collation(load, parent->settings->catalog),
                  ALL_OF(orphans, has_parent_among(&link, copy_leaving_parents(&link))), reason);
    if (parent != load || !arriving || !is_sure || !set_aside_is_pending(load))
        return;
    struct waits children = {0};
    waits_ask(load,
              format("SELECT s.dl_line, m.dl_line AS holder FROM %s s JOIN %s m ON %s\n  WHERE %s",
                     load->stage, arriving, link.is_copied_parent,
                     ALL_OF(refers_anew(&link), has_none_now)),
              &children);
    waits_reject(
        load, children,
        "the row breaks a foreign key: it refers to the row on {line}, which was rejected");
}

static bool is_screened(const struct load *load)
{
    return sets_rows_aside(load) && may_write(load);
}

/* For what the table and the other loads have, or will have. Returns whether any row fell. */
static bool screen_against_others(struct load **loads, size_t count, size_t index)
{
    struct load *load = loads[index];
    if (!is_screened(load))
        return false;
    const struct references *references = &load->settings->catalog->references;
    for (const struct reference *each = references->items;
         each < references->items + references->count; each++) {
        const struct load *parent = NULL;
        for (size_t i = 0; i < count; i++)
            parent = reference_is_to(each, loads[i]->settings->catalog) ? loads[i] : parent;
        screen_reference((struct link){load, parent, each});
    }
    bool has_fallen = set_aside_withdraw(load);
    unique_screen_held_values(load);
    return set_aside_withdraw(load) || has_fallen;
}

/* Whether a row that one load loses may leave an orphan in a load that was screened before it. */
static bool is_referred_back_to(struct load **loads, size_t index)
{
    for (size_t i = 0; i <= index; i++)
        if (table_refers_to(loads[i]->settings->catalog, loads[index]->settings->catalog))
            return true;
    return false;
}

/* Clashes come last, since a row that is bad anyway must not push out a later one. Returns whether
 * the screens must start again. */
static bool screen_load(struct load **loads, size_t count, size_t index)
{
    struct load *load = loads[index];
    set_aside_unpark(load);
    if (screen_against_others(loads, count, index) && is_referred_back_to(loads, index))
        return true;
    if (is_screened(load))
        unique_screen_clashes(load);
    /* A row that is left out keeps its old values, and is nobody's parent. */
    return load->parked.count && (may_update(load) || refers_to_itself(load)) &&
           screen_against_others(loads, count, index);
}

void screens_run(struct load **loads, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        set_aside_unpark(loads[i]);
        if (is_screened(loads[i]))
            screen_checks(loads[i]);
        set_aside_withdraw(loads[i]);
    }
    for (size_t i = 0; i < count;) {
        if (!screen_load(loads, count, i))
            i++;
        else if (is_referred_back_to(loads, i))
            i = 0;
    }
}
