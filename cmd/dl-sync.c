/* dl-sync: makes a table match a source, in one command. */
#include "base/progress.h"
#include "common/load_options.h"
#include "db/catalog.h"
#include "db/export.h"
#include "io/claim.h"
#include "io/cut.h"
#include "io/stats.h"
#include "script/script.h"
#include "state/state.h"
#include "sync/capture.h"
#include "sync/counts.h"
#include "sync/create.h"
#include "sync/opening.h"
#include "sync/replay.h"
#include "sync/sync.h"

static const struct cli_command command = {
    "dl-sync",
    "-t TABLE [OPTION]... {SOURCE... | --apply FILE | --undo FILE} DATABASE",
    "Makes a table match SOURCE, CSV files or a database, in one checked transaction.\n"
    "DATABASE is a SQLite file, or a postgresql://, mysql:// or sqlserver:// URL.",
    "  dl-sync -t customer -k id --create new.csv shop.db\n"
    "  dl-sync -t customer --apply-deletes --dry-run new.csv postgresql://etl@db/shop\n",
    1,
    SIZE_MAX};

struct own {
    const char *source_table, *source_query, *script_path, *delta_path, *apply_path, *undo_path;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("script", 0, "FILE", set_text, script_path, "save the script in place of running it"),
    OWN("delta", 0, "FILE", set_text, delta_path, "save the changes, to review, apply or undo"),
    OWN("apply", 0, "FILE", set_text, apply_path, "apply exactly a saved delta"),
    OWN("undo", 0, "FILE", set_text, undo_path, "take one back"),
    {0},
};

static const struct cli_option source_options[] = {
    OWN("source-table", 0, "TABLE", set_text, source_table,
        "if SOURCE is a database; default: the same"),
    OWN("source-query", 0, "SQL", set_text, source_query, "likewise"),
    {0},
};

struct source {
    char **paths;                    /* ends with NULL */
    const struct database *database; /* NULL for files */
    struct connection *connection;
    struct extract extract;
    struct spill copy;
};

static void choose_export(struct source *source, const struct own *own, struct table_name name,
                          bool is_to_create)
{
    struct connection *connection = source->connection =
        connection_open(source->database, ACCESS_READ);
    struct extract *extract = &source->extract;
    if (own->source_query) {
        extract->export = export_of_query(connection, own->source_query);
        return;
    }
    name = own->source_table ? table_name_parse(own->source_table) : name;
    struct catalog catalog = catalog_read(connection, &name, 1);
    if (is_to_create)
        catalog_read_designs(connection, &catalog);
    extract->table = catalog_require(&catalog, name);
    extract->export =
        export_of_table(extract->table, NULL,
                        format("%s x", quote_table(connection->dialect, extract->table->name)));
    extract->export.name = format("the source's %s", extract->export.name);
}

static void close_source(struct source *source)
{
    if (source->connection)
        connection_close(source->connection);
    source->connection = NULL;
}

/* A table that is to be made is designed from a first reading of its rows. */
static void start_source(struct source *source, const struct own *own, const struct sync *sync)
{
    struct extract *extract = &source->extract;
    bool is_to_create = !sync->settings.catalog;
    if (source->database) {
        choose_export(source, own, sync->settings.table, is_to_create);
        sync_start_export(sync, source->connection);
    } else {
        extract->unread = options_input_of(source->paths);
    }
    if (!is_to_create)
        return;
    if (extract->unread->is_file && !extract->unread->listed.count &&
        strcmp(*source->paths, "-") != 0)
        APPEND(&extract->unread->listed, *source->paths);
    source->copy = spill_new(sync->resources->temp_dir);
    extract_keep(extract, &source->copy);
    close_source(source);
}

/* NULL if it is missing and may be created. */
static const struct table *find_table(struct run *target, struct table_name name, bool may_create)
{
    struct catalog catalog = catalog_read(target->connection, &name, 1);
    if (!may_create && !catalog.count)
        fail("%s has no table %s\nto make one, give --create", quoted(catalog.database->label),
             quoted(table_name_text(name)));
    return may_create ? catalog_find(&catalog, name) : catalog_require(&catalog, name);
}

/* Rows that go straight in lock a SQLite file, which the source might be reading. */
static bool may_load_directly(const struct database *target, const struct source *source,
                              const struct reader *rows)
{
    if (source->extract.kept.name)
        return true;
    if (source->database)
        return !database_is_same_file(source->database, target);
    return !target->path || (rows->input && rows->input->is_file);
}

static void check_modes(const struct own *own, const struct load_options *load,
                        const struct options *options, bool has_source)
{
    bool replays = own->apply_path || own->undo_path, checks = load->settings.only_compares;
    if (!load->settings.table.name)
        fail_usage("name the table with --table");
    if (has_source + !!own->apply_path + !!own->undo_path != 1)
        fail_usage("give one of a source, --apply and --undo, and then the database");
    if (own->script_path && (replays || checks || own->delta_path || load->reject_path))
        fail_usage(
            "--script cannot go with --check, --reject, --delta, --apply or --undo, which need the "
            "database's answers");
    if (replays && checks)
        fail_usage("to try --apply or --undo, give --dry-run, not --check");
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        if ((replays || load->by_whole_rows) && options->table_paths[op])
            fail_usage("--%s cannot go with --apply, --undo or --whole-rows", op_name(op));
    if (load->by_whole_rows && (replays || own->delta_path))
        fail_usage("--whole-rows cannot go with --delta, --apply or --undo, which need a key");
}

static void start_capture(struct sync *sync, struct output *delta, const struct database *database)
{
    if (delta)
        sync->capture =
            capture_new(delta, sync->settings.catalog, database->engine->dialect, sync->resources);
}

/* One run of the program. */
struct job {
    struct options options;
    struct load_options load;
    struct own own;
    struct source source;
    struct database *database;
    struct sync sync;
    struct output *counts, *delta;
    struct script *script;
};

static void open_outputs(struct job *job)
{
    struct split_outputs outputs = options_open_split_outputs(&job->options);
    job->counts = outputs.delta;
    memcpy(job->sync.tables, outputs.tables, sizeof job->sync.tables);
    if (job->counts)
        job->counts->ending = NULL;
    struct output *saved = options_open_table(job->own.script_path, &job->counts);
    /* A saved delta has no bad rows, and the load's own file of them is left alone. */
    if (!job->own.apply_path && !job->own.undo_path)
        job->sync.reject_output = options_open_table(job->load.reject_path, &job->counts);
    if ((job->delta = options_open_table(job->own.delta_path, &job->counts)))
        output_make_private(job->delta);
    if (outputs.delta && !job->counts)
        outputs.delta->ending = CUT_MARK; /* a table has taken its place */
    if (saved)
        job->script = script_open(job->database->engine, saved, job->load.lock_milliseconds);
}

static void load_source(struct job *job)
{
    struct sync *sync = &job->sync;
    struct source *source = &job->source;
    const struct engine *engine = job->database->engine;
    start_source(source, &job->own, sync);
    create_design(sync, 1, engine->dialect);
    sync_open_source(sync);
    sync->may_load_directly = may_load_directly(job->database, source, sync->source);
    if (!job->script && create_must_pretend(sync, 1, job->load.dry_run))
        job->script = script_to_nowhere(engine);
    start_capture(sync, job->delta, job->database);
    struct steps *steps = job->script ? &job->script->steps : &sync->target->steps;
    create_tables(sync, 1, steps);
    sync_stage(sync, steps, 0);
    close_source(source);
    sync_apply(sync, 1, steps, job->load.dry_run);
}

static void load_delta(struct job *job)
{
    static const struct layout plain;
    struct sync *sync = &job->sync;
    sync->source =
        reader_open(input_open(job->own.apply_path ? job->own.apply_path : job->own.undo_path),
                    &plain, STRINGS(DELTA_OP));
    start_capture(sync, job->delta, job->database);
    replay(sync, job->own.undo_path, job->load.dry_run);
}

static int finish(struct job *job)
{
    const struct sync *sync = &job->sync;
    bool checks = sync->settings.only_compares, is_dry_run = job->load.dry_run;
    counts_to_stats(sync);
    uint64_t *source_rows = stats_counter("source_rows_read");
    if (!state_rows_read(job->source.extract.state, source_rows))
        *source_rows = sync->source->rows;
    *stats_counter("target_rows_read") = sync->target_rows_read;
    job->options.exit_code |= checks;
    int status = options_exit_status(&job->options);
    if (job->script)
        script_close(job->script, !is_dry_run);
    else if (is_dry_run && !checks)
        run_rollback(sync->target);
    else if (!checks)
        counts_commit(sync, job->counts, status);
    if (job->counts && (job->script || is_dry_run || checks))
        counts_print(sync, job->counts,
                     checks       ? " (check)"
                     : is_dry_run ? " (dry run)"
                                  : " (in the script)");
    if (!sync->load->withholds_deletes)
        notice_deletes_left_out(sync->load->left_out[OP_DELETE]);
    sync_notice(sync);
    if (sync->target)
        connection_close(sync->target->connection);
    sync_save_state(sync);
    cli_finish_quietly();
    return status;
}

/* The last is the target. */
static void take_operands(struct job *job, char **operands, const char *delta_path)
{
    size_t last = 0;
    while (operands[last + 1])
        last++;
    job->database = database_parse(operands[last]);
    job->database->lock_milliseconds = job->load.lock_milliseconds;
    job->source.paths = NEW_ARRAY(char *, last + 1);
    for (size_t i = 0; i < last; i++) {
        if (job->own.source_table || job->own.source_query || database_is_one(operands[i]))
            job->source.database = database_parse(operands[i]);
        else if (strcmp(operands[i], "-") != 0)
            claim_path(operands[i], CLAIM_SOURCE);
        job->source.paths[i] = operands[i];
    }
    if (job->source.database && last > 1)
        fail_usage("a source that is a database must be the only one");
    if (delta_path && strcmp(delta_path, "-") != 0)
        claim_path(delta_path, CLAIM_SOURCE);
}

int main(int argc, char **argv)
{
    struct job job = {.options.join_type = JOIN_FULL};
    struct options *options = &job.options;
    struct load_options *load = &job.load;
    struct own *own = &job.own;
    struct cli_group groups[] = {
        {table_options, load, .heading = "The load"},
        {key_options, options},
        {change_options, load},
        {partial_options, options},
        {create_options, load},
        {new_column_options, load},
        {whole_row_options, load},
        {source_options, own},
        {state_options, load},
        {dry_run_options, load, .heading = "Review and safety"},
        {check_options, load},
        {own_options, own},
        {brake_options, load},
        {reject_options, load},
        {reject_limit_options, load},
        {expect_options, options},
        {lock_options, load},
        {scope_options, load, .heading = "Part of a table, and history"},
        {history_options, load},
        {compare_options, options, .heading = "Columns and values"},
        {rule_options, options},
        {fit_options, load},
        {duplicate_options, options},
        {layout_options, &options->source, &options->source, "Input format"},
        {output_options, options, .heading = "Output and resources"},
        {stats_options, options},
        {exit_code_options, options},
        {table_output_options, options},
        {resource_options, options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    split_start_counting();
    options_settle(options);
    load_options_settle(load, options);
    check_modes(own, load, options, operands[1]);
    const char *delta_path = own->apply_path ? own->apply_path : own->undo_path;
    take_operands(&job, operands, delta_path);
    load->create &= !delta_path;
    state_make_folder(load->state_folder);
    progress_enable();

    struct sync *sync = &job.sync;
    *sync = load_options_sync(load, options);
    sync->extract = &job.source.extract;
    sync->extract->layout = &options->source;
    if (delta_path)
        sync->state_folder = NULL;
    open_outputs(&job);
    sync->target = opening_connect(job.database,
                                   (struct purpose){own->script_path, load->settings.only_compares,
                                                    load->dry_run, load->create},
                                   &options->resources);
    if (sync->target && !job.script && !sync->settings.only_compares)
        run_take_turns(sync->target, &load->settings.table, 1);
    if (sync->target)
        sync->settings.catalog = find_table(sync->target, load->settings.table, load->create);
    (delta_path ? load_delta : load_source)(&job);
    return finish(&job);
}
