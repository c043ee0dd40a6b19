#include "load/screens.h"

#include <ctype.h>

#include "load/expressions.h"
#include "load/proof.h"
#include "load/set_aside.h"
#include "load/unique.h"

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
    for (size_t i = 0; i < lines.count; i++) {
        screens_blame(load, is_sure, strtoll(lines.items[i], NULL, 10), reason);
        free((char *)lines.items[i]);
    }
    free(lines.items);
}

struct strings screens_staged_names(const struct load *load, const struct strings *columns)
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
    blame_all(load, !proof_has_code(load) && !loses_collation(load, table),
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

/* A condition: some row of `from` has what s refers to, in `values`. They are copied first, since
 * MySQL cannot read a temporary table twice in one query. */
static const char *is_among(struct load *load, const char *alias, const struct strings *values,
                            const char *from, const struct strings *staged)
{
    struct strings named = {0};
    for (size_t i = 0; i < values->count; i++)
        APPEND(&named, format("%s.%s AS dl_value%zu", alias, values->items[i], i));
    return format("EXISTS (SELECT 1 FROM %s m WHERE %s)",
                  load_copy_rows(load, "parents", join_strings(&named, ", "), from),
                  equals_staged(load, "m.dl_value{number}", values, staged));
}

static const char *names_of(const struct strings *columns)
{
    struct strings names = {0};
    for (size_t i = 0; i < columns->count; i++)
        APPEND(&names, quoted(columns->items[i]));
    return join_strings(&names, ", ");
}

/* `parent` is the load of the table that it refers to, or NULL. */
static void screen_reference(struct load *load, const struct reference *reference,
                             const struct load *parent)
{
    const struct dialect *dialect = load->dialect;
    const struct strings *referenced = &reference->parent_columns;
    struct strings staged = screens_staged_names(load, &reference->columns), terms = {0};
    bool parent_writes = parent && (may_insert(parent) || may_update(parent));
    struct strings arriving =
        parent_writes ? screens_staged_names(parent, referenced) : (struct strings){0};
    if (!staged.count || (parent_writes && !arriving.count))
        return;
    APPEND(&terms, staged_as(STAGED_WRITTEN));
    for (size_t i = 0; i < staged.count; i++)
        APPEND(&terms, format("s.%s IS NOT NULL", staged.items[i]));
    if (parent_writes)
        APPEND(&terms, format("NOT %s", is_among(load, "s", &arriving,
                                                 format("%s s WHERE %s", parent->stage,
                                                        staged_as(STAGED_WRITTEN)),
                                                 &staged)));
    /* A value that stays as it is need not have a parent. */
    if (may_update(load))
        APPEND(&terms,
               format("NOT %s",
                      exists_in_table(load, ALL_OF(keys_match(load),
                                                   equals_staged(load, "x.{column}",
                                                                 &reference->columns, &staged)))));
    const char *orphans = format("SELECT s.dl_line FROM %s s WHERE %s", load->stage,
                                 join_strings(&terms, "\n  AND "));
    bool is_sure = !proof_has_code(load) && !proof_may_hide_rows(load, reference->parent) &&
                   !(parent && loses_collation(load, parent->settings->catalog));
    const char *reason = format("the row breaks a foreign key: table %s has no row for its %s",
                                quoted(reference->parent.name), names_of(&reference->columns));
    blame_all(load, is_sure,
              format("%s\n  AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)", orphans,
                     quote_table(dialect, reference->parent),
                     equals_staged(load, "p.{column}", referenced, &staged)),
              reason);
    if (!parent || !parent->staged[OP_DELETE] || keeps_deleted_rows(parent))
        return;
    struct strings leaving = {0};
    for (size_t i = 0; i < referenced->count; i++)
        APPEND(&leaving, quote_name(dialect, referenced->items[i]));
    /* Tried, such a row might go in, and it would be the delete that failed. */
    blame_all(load, !loses_collation(load, parent->settings->catalog),
              format("%s\n  AND %s", orphans,
                     is_among(load, "x", &leaving,
                              joined_on(parent, row_matches(parent, STAGED_DELETE)), &staged)),
              reason);
}

/* Returns whether it withdrew any rows. */
static bool screen_references(struct load *load, struct load **loads, size_t count)
{
    const struct references *references = &load->settings->catalog->references;
    for (const struct reference *each = references->items;
         each < references->items + references->count; each++) {
        const struct load *parent = NULL;
        for (size_t i = 0; i < count; i++)
            parent = reference_is_to(each, loads[i]->settings->catalog) ? loads[i] : parent;
        screen_reference(load, each, parent);
    }
    return set_aside_withdraw(load);
}

static bool is_screened(const struct load *load)
{
    return sets_rows_aside(load) && (may_insert(load) || may_update(load));
}

/* Whether a row that one load loses may leave an orphan in a load that was screened before it. */
static bool is_referred_back_to(struct load **loads, size_t index)
{
    for (size_t i = 0; i <= index; i++)
        if (table_refers_to(loads[i]->settings->catalog, loads[index]->settings->catalog))
            return true;
    return false;
}

void screens_run(struct load **loads, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_screened(loads[i]))
            screen_checks(loads[i]);
    for (size_t i = 0; i < count; i++)
        set_aside_withdraw(loads[i]);
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (size_t i = 0; i < count && !goes_on; i++) {
            if (!is_screened(loads[i]))
                continue;
            /* A row that is bad anyway must not push out a later one that clashes with it. */
            goes_on = screen_references(loads[i], loads, count) && is_referred_back_to(loads, i);
            goes_on = goes_on || (unique_screen(loads[i]) && is_referred_back_to(loads, i));
        }
    }
}
