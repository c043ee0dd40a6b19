#include "sync/create.h"

#include "csv/partial.h"
#include "db/catalog.h"
#include "schema/ladder.h"
#include "schema/parquet.h"
#include "schema/statements.h"
#include "schema/survey.h"
#include "spelling/spelling.h"

static struct origin origin_of(const struct extract *extract, const struct columns *columns)
{
    struct origin origin = {columns, NULL, extract->dialect, extract->table,
                            &extract->layout->renames};
    if (!extract->dialect)
        return origin;
    struct type *types = NEW_ARRAY(struct type, extract->export.count);
    for (size_t i = 0; i < extract->export.count; i++)
        types[i] = extract->export.items[i].type;
    origin.types = types;
    return origin;
}

static struct strings unloaded_columns(const struct sync *sync, const struct columns *source)
{
    struct strings names = strings_copy(sync->split.drop);
    if (rejects_are_in(source))
        strings_add_all(&names, *STRINGS(REJECT_LINE, REJECT_REASON));
    return names;
}

/* Closes the rows. Bad ones are passed over here, and left for the load to report. */
static void survey(const struct sync *sync, struct reader *rows, const struct strings *key)
{
    for (;; rows = extract_open_to_design(sync->extract, key)) {
        rejects_new(rows, false, sync->resources->temp_dir);
        spelling_watch(rows, sync->settings.rules, true);
        bool is_settled = survey_rows(sync->design, rows, sync->resources->threads);
        reader_close(rows);
        if (is_settled)
            return;
    }
}

static void design_one(struct sync *sync, const struct dialect *dialect)
{
    const struct load_settings *settings = &sync->settings;
    struct strings key = rules_key_names(settings->rules);
    struct reader *rows = extract_open_to_design(sync->extract, &key);
    struct origin origin = origin_of(sync->extract, &rows->columns);
    if (!origin.dialect)
        origin.types = parquet_types(kept_open(&sync->extract->kept), rows->columns.names.count);
    if (!origin.table && !key.count && !sync->by_whole_rows && !settings->reload)
        fail_usage("to make the table %s, name its key columns with %s, or give --whole-rows",
                   quoted(table_name_text(settings->table)),
                   sync->is_planned ? "LookupColumns" : "--key");
    rules_require(settings->rules, &rows->columns);
    struct strings dropped = unloaded_columns(sync, &rows->columns);
    sync->design =
        design_new(dialect, settings->table, origin, settings->rules, &dropped, &settings->scope);
    sync->design->table.is_in_default_schema = !settings->table.schema;
    if (survey_is_needed(sync->design))
        survey(sync, rows, &key);
    else
        reader_close(rows);
}

/* A row can be set aside only if its constraint is there to refuse it. */
static bool builds_first(const struct sync *sync, const struct dialect *dialect)
{
    return dialect->ddl_commits || sync->reject_output;
}

void create_design(struct sync *syncs, size_t count, const struct dialect *dialect)
{
    struct counterpart *all = NEW_ARRAY(struct counterpart, count);
    for (size_t i = 0; i < count; i++) {
        struct sync *sync = &syncs[i];
        if (!sync->settings.catalog) {
            design_one(sync, dialect);
            sync->settings.catalog = &sync->design->table;
            sync->settings.is_new = sync->fetches_nothing = true;
            sync->settings.reload = RELOAD_NONE;
        }
        all[i] = (struct counterpart){sync->extract->table, sync->settings.catalog, sync->design};
    }
    designs_settle(all, count, builds_first(syncs, dialect));
    for (size_t i = 0; i < count; i++)
        if (syncs[i].design)
            syncs[i].settings.inline_references = syncs[i].design->inline_references;
    free(all);
}

static struct strings new_columns_of(const struct sync *sync)
{
    const struct columns *source = &sync->source->columns;
    struct strings names = {0}, unloaded = unloaded_columns(sync, source);
    size_t *twins = columns_pair(source, &sync->settings.catalog->columns);
    bool *is_unloaded = columns_flag_present(source, &unloaded);
    for (size_t i = 0; i < source->names.count; i++)
        if (twins[i] == NO_COLUMN && !is_unloaded[i] && !is_partial_mark(source->names.items[i]))
            APPEND(&names, source->names.items[i]);
    free(twins);
    free(is_unloaded);
    return names;
}

static bool defines_something(const struct sync *sync)
{
    return sync->design || (sync->new_columns == NEW_COLUMNS_ADD && new_columns_of(sync).count);
}

bool create_must_pretend(const struct sync *syncs, size_t count, bool is_dry_run)
{
    struct run *target = syncs->target;
    if (!target)
        return true;
    bool checks = syncs->settings.only_compares;
    bool may_not_define = checks || (is_dry_run && target->steps.dialect->ddl_commits);
    for (size_t i = 0; i < count && may_not_define; i++)
        if (defines_something(&syncs[i]))
            return true;
    return checks && !run_may_stage(target);
}

static void begin_defining(struct steps *steps)
{
    if (!steps->dialect->ddl_commits && !steps->stages_before_begin) {
        steps_begin(steps);
        steps->has_changes = true;
    }
}

static void create_table(const struct design *design, struct steps *steps)
{
    begin_defining(steps);
    if (design->lacks_schema &&
        steps_when(steps, STRINGS(steps_whether(steps, design->lacks_schema)))) {
        steps_statement(steps, design->create_schema);
        steps_end_when(steps);
    }
    /* A parent may be made after its child. */
    steps_statement(steps, steps->dialect->statements->suspend_references);
    steps_statement(steps, design->create);
    steps_statement(steps, steps->dialect->statements->resume_references);
}

static void add_constraints(const struct sync *syncs, size_t count, struct steps *steps)
{
    for (const struct sync *each = syncs; each < syncs + count; each++)
        for (size_t i = 0; each->design && i < each->design->indexes.count; i++)
            steps_statement(steps, each->design->indexes.items[i]);
    for (const struct sync *each = syncs; each < syncs + count; each++)
        for (size_t i = 0; each->design && i < each->design->references.count; i++)
            steps_statement(steps, each->design->references.items[i]);
}

void create_tables(const struct sync *syncs, size_t count, struct steps *steps)
{
    for (const struct sync *each = syncs; each < syncs + count; each++)
        if (each->design)
            create_table(each->design, steps);
    if (builds_first(syncs, steps->dialect))
        add_constraints(syncs, count, steps);
}

void create_constraints(const struct sync *syncs, size_t count, struct steps *steps)
{
    if (!builds_first(syncs, steps->dialect))
        add_constraints(syncs, count, steps);
}

/* Its rows have not been seen, so the type is the widest of its kind. */
static void add_columns(struct sync *sync, struct steps *steps, struct strings names)
{
    static const struct scope no_scope;
    const struct dialect *dialect = steps->dialect;
    const struct table *before = sync->settings.catalog;
    const struct columns *source = &sync->source->columns;
    struct origin origin = origin_of(sync->extract, source);
    struct strings others = {0};
    struct columns added = columns_new("--new-columns", names);
    for (size_t i = 0; i < source->names.count; i++)
        if (!columns_has(&added, source->names.items[i]))
            APPEND(&others, source->names.items[i]);
    origin.table = NULL;
    struct rules rules = {.as = sync->settings.rules->as};
    struct design *design = design_new(dialect, before->name, origin, &rules, &others, &no_scope);

    for (size_t i = 0; i < design->count; i++)
        ladder_widen(design, &design->items[i]);
    begin_defining(steps);
    struct table *table = NEW(struct table);
    struct strings all = strings_copy(before->columns.names);
    *table = *before;
    table->details = NEW_ARRAY(struct table_column, all.count + design->count);
    memcpy(table->details, before->details, all.count * sizeof *table->details);
    for (const struct designed_column *each = design->items; each < design->items + design->count;
         each++) {
        steps_statement(steps,
                        format("ALTER TABLE %s ADD %s %s NULL", quote_table(dialect, table->name),
                               quote_name(dialect, each->name), *each->ladder.items));
        table->details[all.count].type = each->type;
        APPEND(&all, each->name);
    }
    table->columns = columns_new(before->columns.owner, all);
    sync->settings.catalog = table;
    sync->added_columns = names;
}

void create_new_columns(struct sync *sync, struct steps *steps)
{
    struct strings names = sync->new_columns ? new_columns_of(sync) : (struct strings){0};
    struct strings key = rules_key_names(sync->settings.rules);
    struct columns lacking = columns_new("--new-columns", names);
    for (size_t i = 0; i < key.count; i++)
        if (columns_has(&lacking, key.items[i]))
            fail("%s lacks the key column %s, which --new-columns does not cover",
                 sync->settings.catalog->columns.owner, quoted(key.items[i]));
    if (names.count && sync->new_columns == NEW_COLUMNS_ADD) {
        add_columns(sync, steps, names);
    } else if (names.count) {
        sync->split.drop = strings_copy(sync->split.drop);
        strings_add_all(&sync->split.drop, names);
    }
}
