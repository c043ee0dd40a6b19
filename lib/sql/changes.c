#include "sql/changes.h"

#include <inttypes.h>

#include "sql/expressions.h"
#include "sql/stage.h"

struct change {
    const char *what; /* the count that it adds to */
    const char *statement, *before, *after;
};

struct changes {
    struct change *items;
    size_t count, capacity;
};

static bool may_insert(const struct load *load)
{
    return load->staged[OP_INSERT] || load->staged[OP_UPSERT];
}

static bool may_update(const struct load *load)
{
    return load->staged[OP_UPDATE] || load->staged[OP_UPSERT];
}

static bool revives(const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    return scope->soft_delete && !scope_has_history(scope) && load->key_count && may_insert(load);
}

static const char *exists(const struct load *load, const char *condition)
{
    return format("EXISTS (SELECT 1 FROM %s x WHERE %s)", load->target, condition);
}

static void restage(const struct load *load, const char *assignments, const char *condition)
{
    script_add(load->script, FILL(load->dialect->update_stage, load->stage, assignments, condition,
                                  stage_column_list(load, "{1} = {1}")));
}

void changes_resolve(const struct load *load)
{
    const struct load_settings *settings = load->settings;
    const char *in_scope =
        ALL_OF(keys_match(load), scope_condition(&settings->scope, load->dialect));
    if (load->staged[OP_UPSERT])
        restage(load,
                format("dl_op = CASE WHEN %s THEN '%s' ELSE '%s' END", exists(load, in_scope),
                       settings->no_update ? STAGED_NOTHING : STAGED_UPDATE,
                       settings->no_insert ? STAGED_NOTHING : STAGED_INSERT),
                staged_as(STAGED_UPSERT));
    if (revives(load))
        restage(load, "dl_op = '" STAGED_REVIVAL "'",
                ALL_OF(staged_as(STAGED_INSERT), exists(load, keys_match(load))));
}

static bool has_versions(const struct load *load)
{
    return may_update(load) && *any_differs(load, is_historic, false);
}

static void mark_versions(const struct load *load)
{
    struct strings assignments = {0};
    const char *current = row_matches(load, STAGED_UPDATE);
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_kept && !each->is_key)
            APPEND(&assignments, format("%s = (SELECT x.%s FROM %s x WHERE %s)", each->staged,
                                        each->quoted, load->target, current));
    APPEND(&assignments, "dl_op = '" STAGED_VERSION "'");
    restage(load, join_strings(&assignments, ", "),
            exists(load, ALL_OF(current, any_differs(load, is_historic, false))));
}

/* "" if no update can change anything. */
static const char *update_condition(const struct load *load)
{
    const char *differs = any_differs(load, is_updated, false);
    return may_update(load) && *differs ? ALL_OF(row_matches(load, STAGED_UPDATE), differs) : "";
}

void changes_plan(const struct load *load)
{
    if (load->is_direct)
        return;
    if (has_versions(load))
        mark_versions(load);
    script_count(load->script, load->part, "planned",
                 format("COUNT(*) FROM %s s WHERE %s", load->stage,
                        staged_as(STAGED_INSERT STAGED_REVIVAL STAGED_VERSION)));
    if (*update_condition(load))
        script_count(load->script, load->part, "planned",
                     format("COUNT(*) FROM %s s JOIN %s x\n  ON %s", load->stage, load->target,
                            update_condition(load)));
}

static const char *flag_value(const struct load *load, bool set)
{
    const struct strings *given = &load->settings->flag_values;
    return given->count ? quote_literal(load->dialect, given->items[!set])
                        : FILL(load->dialect->flag, set ? "1" : "0");
}

/* The soft-delete column is either the time of the delete or a flag; its type says which. */
static const char *deletion_mark(const struct load *load, bool deleted)
{
    const struct dialect *dialect = load->dialect;
    const char *name = load->settings->scope.soft_delete;
    struct load_column column = {.name = name, .quoted = quote_name(dialect, name), .staged = ""};
    const char *time = deleted ? as_of(load) : "NULL";
    if (load->settings->flag_values.count && !scope_has_history(&load->settings->scope))
        return flag_value(load, deleted);
    const char *value = format("CASE WHEN %s THEN %s ELSE %s END",
                               about_column(dialect->is_timestamp, load, &column), time,
                               FILL(dialect->flag, deleted ? "1" : "0"));
    if (!dialect->define)
        return value;
    const char *variable = deleted ? "dl_deleted" : "dl_live";
    script_add(load->script, FILL(dialect->define, variable, value));
    return FILL(dialect->defined, variable);
}

static const char *assignment(const struct load *load, const char *name, const char *value)
{
    const struct dialect *dialect = load->dialect;
    return name ? format("%s = %s", FILL(dialect->assigned, quote_name(dialect, name)), value)
                : NULL;
}

static const char *new_values(const struct load *load)
{
    return column_list(load, format("%s = s.{1}", load->dialect->assigned), is_updated);
}

static void add_update(struct changes *changes, const struct load *load, const char *what,
                       const char *condition, const struct strings *assignments)
{
    APPEND(changes, (struct change){what, FILL(load->dialect->update, load->target, load->stage,
                                               condition, join_strings(assignments, ", "))});
}

static const char *closing(const struct load *load)
{
    const struct history *history = &load->settings->scope.history;
    return join_strings(STRINGS(assignment(load, history->to, as_of(load)),
                                assignment(load, history->current, flag_value(load, false))),
                        ", ");
}

static const char *delete_statement(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const char *matches = row_matches(load, STAGED_DELETE);
    if (dialect->delete)
        return FILL(dialect->delete, load->target, load->stage, matches);
    /* IN never matches NULL, so a part that may be NULL is compared in its quoted form. */
    struct strings key = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key)
            APPEND(&key, format(each->has_null ? "quote(x.%s)" : "x.%s", each->quoted));
    return FILL(dialect->delete_by_key, load->target, load->stage, matches,
                join_strings(&key, ", "),
                ALL_OF("TRUE", scope_condition(&load->settings->scope, dialect)));
}

static void add_deletes(struct changes *changes, const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    const char *matches = row_matches(load, STAGED_DELETE);
    if (scope->soft_delete || scope_has_history(scope)) {
        const char *mark = scope->soft_delete ? deletion_mark(load, true) : NULL;
        add_update(changes, load, "delete", matches,
                   STRINGS(closing(load), assignment(load, scope->soft_delete, mark)));
        return;
    }
    const char *unlinking = unlink_from_own_table(load->dialect, load->settings->catalog);
    if (*unlinking)
        add_update(changes, load, "unlink", matches, STRINGS(unlinking));
    APPEND(changes, (struct change){"delete", delete_statement(load)});
}

static void add_insert(struct changes *changes, const struct load *load, const char *what,
                       const char *op)
{
    const struct dialect *dialect = load->dialect;
    const struct load_settings *settings = load->settings;
    const struct scope *scope = &settings->scope;
    const char *extras[][2] = {
        {scope->history.from, as_of(load)},
        {scope->history.to,
         settings->open_end ? quote_literal(dialect, settings->open_end) : "NULL"},
        {scope->history.current, flag_value(load, true)},
        {scope->soft_delete, scope->soft_delete ? deletion_mark(load, false) : NULL},
    };
    struct strings columns = {0}, values = {0};
    APPEND(&columns, column_list(load, "{0}", NULL));
    APPEND(&values, column_list(load, "s.{1}", NULL));
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (extras[i][0]) {
            APPEND(&columns, quote_name(dialect, extras[i][0]));
            APPEND(&values, extras[i][1]);
        }
    const struct strings *names = STRINGS(column_list(load, "{2}", NULL));
    struct change change = {
        what,
        format("%s\n  SELECT %s FROM %s s WHERE %s",
               FILL(dialect->insert, load->target, join_strings(&columns, ", ")),
               join_strings(&values, ", "), load->stage, staged_as(op)),
        fill_about(dialect->before_insert, dialect, settings->table, names),
        fill_about(dialect->after_insert, dialect, settings->table, names)};
    if (dialect->suspend_references && table_refers_to(settings->catalog, settings->catalog)) {
        change.before = dialect->suspend_references;
        change.after = dialect->resume_references;
    }
    APPEND(changes, change);
}

/* Updates go first, since one may free a unique value that an insert needs; but where rows refer to
 * their own table, an update may need the inserted row. */
static void add_loads(struct changes *changes, const struct load *load)
{
    const struct scope *scope = &load->settings->scope;
    bool inserts_first = !load->dialect->chains_changes &&
                         table_refers_to(load->settings->catalog, load->settings->catalog);
    if (may_insert(load) && inserts_first)
        add_insert(changes, load, "insert", STAGED_INSERT);
    if (*update_condition(load))
        add_update(changes, load, "update", update_condition(load), STRINGS(new_values(load)));
    if (has_versions(load)) {
        add_update(changes, load, "close", row_matches(load, STAGED_VERSION),
                   STRINGS(closing(load)));
        add_insert(changes, load, "update", STAGED_VERSION);
    }
    if (revives(load))
        add_update(changes, load, "insert", ALL_OF(staged_as(STAGED_REVIVAL), keys_match(load)),
                   STRINGS(new_values(load),
                           assignment(load, scope->soft_delete, deletion_mark(load, false))));
    if (may_insert(load) && !inserts_first)
        add_insert(changes, load, "insert", STAGED_INSERT);
}

/* One statement, so that foreign keys are checked when all of it is done. Each part runs when its
 * rows are counted, which is in order. */
static void write_chained(const struct load *load, const struct changes *changes)
{
    struct strings parts = {0}, counts = {0};
    for (size_t i = 0; i < changes->count; i++) {
        APPEND(&parts, format("dl_change%zu AS (%s RETURNING 1)", i, changes->items[i].statement));
        APPEND(&counts, format("SELECT %zu, '%s', COUNT(*) FROM dl_change%zu", load->part,
                               changes->items[i].what, i));
    }
    buf_printf(&load->script->text, "WITH %s\nINSERT INTO %s %s;\n", join_strings(&parts, ",\n"),
               script_temporary(load->script, "dl_count"), join_strings(&counts, "\n  UNION ALL "));
}

void changes_apply(const struct load *load, unsigned which)
{
    struct changes changes = {0};
    if (load->is_direct && which & CHANGES_LOADS)
        script_count(load->script, load->part, "insert",
                     format("%" PRIu64, load->staged[OP_INSERT]));
    if (load->is_direct)
        return;
    if (which & CHANGES_DELETES && load->staged[OP_DELETE])
        add_deletes(&changes, load);
    if (which & CHANGES_LOADS)
        add_loads(&changes, load);
    if (changes.count > 1 && load->dialect->chains_changes && !has_versions(load)) {
        write_chained(load, &changes);
        return;
    }
    for (const struct change *each = changes.items; each < changes.items + changes.count; each++) {
        script_add(load->script, each->before);
        buf_printf(&load->script->text, "%s;\n", each->statement);
        script_count(load->script, load->part, each->what, load->dialect->row_count);
        script_add(load->script, each->after);
    }
}

const char *unlink_from_own_table(const struct dialect *dialect, const struct table *table)
{
    struct strings assignments = {0};
    for (size_t i = 0; dialect->suspend_references && table && i < table->references.count; i++) {
        const struct reference *reference = &table->references.items[i];
        for (size_t j = 0; reference_is_to(reference, table) && j < reference->columns.count; j++) {
            const char *name = reference->columns.items[j];
            if (!table->details[columns_find(&table->columns, name)].type.not_null)
                APPEND(&assignments,
                       format("%s = NULL", FILL(dialect->assigned, quote_name(dialect, name))));
        }
    }
    return join_strings(&assignments, ", ");
}
