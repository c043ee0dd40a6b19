#include "load/reload.h"

#include <inttypes.h>

#include "load/cascade.h"
#include "load/changes.h"
#include "load/expressions.h"
#include "load/refusal.h"
#include "load/stage.h"
#include "load/temporary.h"

static const char *exact_values(const struct load *load, const char *value)
{
    const char *typed = load->dialect->questions->typed_exact;
    if (typed)
        return columns_composed(load, typed, value, "{staged}", NULL);
    const char *exact = FILL(load->dialect->phrases->exact, {"value", value});
    return column_list(load, format("%s AS {staged}", exact), NULL);
}

/* The second term is for rows that are there more often than in the source. */
static const char *count_without_copy(const struct load *load)
{
    const char *names = column_list(load, "{staged}", NULL);
    const char *differing = steps_number(
        load->steps,
        SQL(load,
            "(SELECT COUNT(*) FROM (SELECT {names} FROM (SELECT {held} FROM {extent}) dl_held\n"
            "  EXCEPT SELECT {names} FROM (SELECT {given} FROM {stage} s) dl_given) dl_only)",
            {"names", names}, {"held", exact_values(load, "x.{column}")},
            {"extent", rows_in_extent(load)}, {"given", exact_values(load, "s.{staged}")}));
    return FILL("CASE WHEN {differing} > {surplus} THEN {differing} ELSE {surplus} END",
                {"differing", differing},
                {"surplus", format("%s - %" PRIu64, load->cleared, load->rows_in_stage)});
}

static void refuse_past_limit(const struct load *load, const char *rows, const char *text)
{
    struct row_limit limit = load->settings->delete_limit;
    const char *allowed = limit.in_percent ? format("%s * %.6f", load->cleared, limit.most / 100)
                                           : format("%.0f", limit.most);
    refuse_if(load, format("%s > %s", rows, allowed), text,
              PARTS(NULL, {"count", refusal_number(load, rows)}));
}

/* What tells the table's rows apart; nothing if nothing does. */
static struct strings row_identity(const struct load *load)
{
    const struct table *table = load->settings->catalog;
    struct strings columns = {0};
    for (const struct unique_index *index = table->indexes.items;
         index < table->indexes.items + table->indexes.count && !table->heirs.count; index++)
        for (size_t i = 0; index->is_primary && i < index->columns.count; i++)
            APPEND(&columns, quote_name(load->dialect, index->columns.items[i]));
    if (columns.count || table->is_view)
        return columns;
    for (const char *const *own = load->dialect->statements->row_identity; *own; own++)
        APPEND(&columns, *own);
    return columns;
}

/* An extent may be found by a join to a table that is cleared first, so its rows are noted now. */
static const char *pin_extent(struct load *load)
{
    const struct load_settings *settings = load->settings;
    struct strings identity = row_identity(load), copied = {0}, equal = {0};
    load->clear_joins = settings->joins;
    load->clear_filter = settings->filter;
    if (!identity.count || !load_has_criteria(settings))
        return rows_in_extent(load);
    for (size_t i = 0; i < identity.count; i++) {
        APPEND(&copied, format("x.%s AS dl_id%zu", identity.items[i], i));
        APPEND(&equal, format("x.%s = k.dl_id%zu", identity.items[i], i));
    }
    const char *pinned = load_copy_rows(
        load, "extent", format("DISTINCT %s", join_strings(&copied, ", ")), rows_in_extent(load));
    load->clear_joins = format(" JOIN %s k ON %s", pinned, join_strings(&equal, " AND "));
    load->clear_filter = "";
    return pinned;
}

static const char *rows_to_clear(const struct load *load)
{
    return format("%s x%s%s", load->rows, load->clear_joins, load->clear_filter);
}

void reload_check(struct load *load)
{
    if (!load->settings->reload)
        return;
    load->cleared = steps_count(load->steps, pin_extent(load));
    /* A reload may delete any number of rows, unless there is nothing to put in their place. */
    if (!load->rows_in_stage)
        refuse_past_limit(load, load->cleared,
                          "the source has no rows, so refusing to delete the {count} in scope; "
                          "if that is right, allow it with --max-delete {count}");
    else if (load->settings->is_own_source)
        refuse_past_limit(load, load->cleared,
                          "the target is the source, so refusing to delete the only copy of "
                          "{count} rows; if that is right, allow it with --max-delete {count}");
    else if (load->settings->reload == RELOAD_REMOVES)
        refuse_past_limit(load, count_without_copy(load),
                          "refusing to delete {count} rows that the source lacks or holds "
                          "differently; copy them first, or allow it with --max-delete {count}");
}

void reload_prove(const struct load *load)
{
    const struct load_settings *settings = load->settings;
    if (settings->reload != RELOAD_REPLACES || load->key_count || !load_has_criteria(settings))
        return;
    refuse_if(
        load,
        format("(SELECT COUNT(*) FROM %s) < %" PRIu64, rows_in_extent(load),
               load->staged[OP_INSERT]),
        "the source has rows outside the scope, and with no key each run would add them again",
        NULL);
}

#define USE_MIRROR "give both NeedToDelete and the same scope, or give the first the Mode mirror"

/* The parents may come back, but rows that a cascade took with them would not. A table's own rows
 * are left to the proof. */
static void refuse_cascades(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct load_settings *settings = load->settings;
    for (const struct reference *each = settings->actions->items;
         each < settings->actions->items + settings->actions->count; each++) {
        if (each->on_delete && settings->catalog->is_view && !dialect->questions->rows_removed) {
            refuse_if(load, format("%s > 0", load->cleared),
                      "it is a view, so clearing it could cascade unseen; give it the Mode mirror",
                      NULL);
            break;
        }
        if (!each->on_delete || !reference_is_to(each, settings->catalog) ||
            table_names_equal(each->child, settings->table))
            continue;
        struct strings referenced = {0};
        for (size_t i = 0; i < each->parent_columns.count; i++)
            APPEND(&referenced, column_of_x(dialect, each->parent_columns.items[i]));
        refuse_if(load,
                  format("EXISTS (SELECT 1 FROM (SELECT %s FROM %s) p JOIN %s c ON %s)",
                         join_strings(&referenced, ", "), rows_to_clear(load),
                         quote_table(dialect, each->child), cascade_link(dialect, each, "c", "p")),
                  "clearing it would cascade to table {child}, and take rows that are not "
                  "reloaded; " USE_MIRROR,
                  PARTS(NULL, {"child", quote_literal(dialect, quoted(each->child_label))}));
    }
}

/* Those that no foreign key in the catalog tells of. */
static void refuse_unseen_cascades(const struct load *load)
{
    const char *deletes = load->dialect->questions->trigger_deletes;
    if (deletes)
        refuse_if(load, format("%s > 0 AND %s", load->cleared, fill_template(deletes, load->parts)),
                  "clearing it would fire a trigger that deletes rows; give it the Mode mirror",
                  NULL);
    if (load->settings->has_hidden_references)
        refuse_if(load, format("%s > 0", load->cleared),
                  "clearing it could cascade to a table that this user cannot see; grant SELECT on "
                  "the whole database, or give it the Mode mirror",
                  NULL);
}

static const char *clearing_statement(const struct load *load)
{
    const struct statements *statements = load->dialect->statements;
    struct strings identity = row_identity(load);
    for (size_t i = 0; i < identity.count; i++)
        identity.items[i] = format("x.%s", identity.items[i]);
    return SQL(load,
               *load->clear_joins || !statements->delete_filtered ? statements->delete_scope
                                                                  : statements->delete_filtered,
               {"scope", format("%s%s", load->clear_joins, load->clear_filter)},
               {"identity", join_strings(&identity, ", ")});
}

static void clear(const struct load *load)
{
    struct steps *steps = load->steps;
    const char *unlinking = changes_unlinking(load);
    if (*load->clear_joins || *load->clear_filter)
        refuse_if(
            load, format("(SELECT COUNT(*) FROM %s) <> %s", rows_to_clear(load), load->cleared),
            "its scope depends on a table that is cleared first; give it a primary key", NULL);
    refuse_cascades(load);
    refuse_unseen_cascades(load);
    steps_refuse(steps);
    if (*unlinking)
        steps_statement(steps, format("UPDATE %s x%s SET %s%s", load->rows, load->clear_joins,
                                      unlinking, load->clear_filter));
    const char *removed = load->dialect->questions->rows_removed;
    const char *before = removed ? steps_number(steps, removed) : NULL;
    steps->take(steps, &(struct step){STEP_CHANGE, clearing_statement(load)});
    if (removed)
        refuse_if(load, format("%s - %s > %s", removed, before, load->cleared),
                  "clearing it would take rows that the delta did not name, by a cascade or a "
                  "trigger; " USE_MIRROR,
                  NULL);
}

static void clear_after_children(struct load **loads, size_t count, size_t index, bool *is_seen)
{
    if (is_seen[index] || !loads[index]->settings->reload)
        return;
    is_seen[index] = true;
    for (size_t i = count; i--;)
        if (table_refers_to(loads[i]->settings->catalog, loads[index]->settings->catalog))
            clear_after_children(loads, count, i, is_seen);
    clear(loads[index]);
}

void reloads_clear(struct load **loads, size_t count)
{
    bool *is_seen = NEW_ARRAY(bool, count);
    for (size_t i = count; i--;)
        clear_after_children(loads, count, i, is_seen);
    free(is_seen);
}
