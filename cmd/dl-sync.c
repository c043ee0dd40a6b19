/* dl-sync: makes a table match a source, in one command. */
#include <inttypes.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "common/load_options.h"
#include "db/catalog.h"
#include "db/export.h"
#include "io/claim.h"
#include "io/cut.h"
#include "io/stats.h"
#include "load/cascade.h"
#include "script/script.h"
#include "state/source.h"
#include "sync/capture.h"
#include "sync/create.h"
#include "sync/replay.h"
#include "sync/sync.h"

static const struct cli_command command = {
    "dl-sync",
    "-t TABLE [OPTION]... {SOURCE | --apply FILE | --undo FILE} DATABASE",
    "Makes a table match SOURCE, a CSV file or a database, in one checked transaction.\n"
    "DATABASE is a SQLite file, or a postgresql://, mysql:// or sqlserver:// URL.",
    "  dl-sync -t customer -k id --create new.csv shop.db\n"
    "  dl-sync -t customer --apply-deletes --dry-run new.csv postgresql://etl@db/shop\n",
    1,
    2};

struct own {
    const char *source_table, *source_query, *script_path, *delta_path, *apply_path, *undo_path;
    bool create;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("create", 0, NULL, set_flag, create, "make the table, or SQLite file, if it is missing"),
    OWN("script", 0, "FILE", set_text, script_path, "save the script in place of running it"),
    OWN("delta", 0, "FILE", set_text, delta_path, "save the changes, to review, apply or undo"),
    OWN("apply", 0, "FILE", set_text, apply_path, "apply exactly a saved delta"),
    OWN("undo", 0, "FILE", set_text, undo_path, "take one back"),
    OWN("source-table", 0, "TABLE", set_text, source_table,
        "if SOURCE is a database; default: the same"),
    OWN("source-query", 0, "SQL", set_text, source_query, "likewise"),
    {0},
};

struct source {
    const char *path;
    const struct database *database; /* NULL for a file */
    struct connection *connection;
    struct export export;
    const char *state_folder;
    struct state *state;
};

static struct reader *open_source_database(struct source *source, const struct own *own,
                                           struct table_name name, const struct layout *layout)
{
    struct connection *connection = source->connection =
        connection_open(source->database, ACCESS_READ);
    const struct table *table = NULL;
    struct export export;
    if (own->source_query) {
        export = export_of_query(connection, own->source_query);
    } else {
        name = own->source_table ? table_name_parse(own->source_table) : name;
        struct catalog catalog = catalog_read(connection, &name, 1);
        table = catalog_require(&catalog, name);
        export = export_of_table(table, NULL,
                                 format("%s x", quote_table(connection->dialect, table->name)));
        export.name = format("the source's %s", export.name);
    }
    export_tag(&export, connection->dialect);
    source->export = export;
    struct reader *reader = reader_open_bare(
        source_read(connection, &export, table, source->state_folder, &source->state),
        export_names(&export));
    reader->layout = layout;
    reader->columns = columns_rename(reader->columns, &layout->renames);
    return reader;
}

static struct reader *open_source(struct source *source, const struct own *own,
                                  const struct options *options,
                                  const struct load_settings *settings)
{
    if (source->database)
        return open_source_database(source, own, settings->table, &options->source);
    struct input *input = input_open(source->path);
    struct strings key = rules_key_names(&options->rules);
    return reader_open(input, rejects_layout(input, &options->source),
                       key.count ? &key : &settings->catalog->columns.names);
}

/* NULL if the file is missing, and is not to be made now. */
static struct run *open_target(const struct database *database, const struct own *own,
                               const struct options *options, const struct load_options *load)
{
    bool is_missing = database->path && access(database->path, F_OK) != 0;
    if (is_missing && !own->create)
        fail("there is no SQLite file %s\nto make one, give --create and --key",
             quoted(database->path));
    if (is_missing)
        options_require_key(options);
    if (is_missing && (own->script_path || load->dry_run || load->settings.only_compares))
        return NULL;
    enum access access = own->script_path               ? ACCESS_READ
                         : load->settings.only_compares ? ACCESS_COMPARE
                         : own->create                  ? ACCESS_CREATE
                                                        : ACCESS_WRITE;
    return run_new(connection_open(database, access), &options->resources);
}

/* NULL if it is missing and may be created. */
static const struct table *find_table(struct run *target, struct table_name name, bool may_create)
{
    struct catalog catalog = catalog_read(target->connection, &name, 1);
    if (!may_create && !catalog.count)
        fail("%s has no table %s\nto make one, give --create and --key",
             quoted(catalog.database->label), quoted(table_name_text(name)));
    return may_create ? catalog_find(&catalog, name) : catalog_require(&catalog, name);
}

/* Rows that go straight in lock a SQLite file, which the source might be reading. */
static bool may_load_directly(const struct database *target, const struct source *source,
                              const struct reader *rows)
{
    if (source->database)
        return !database_is_same_file(source->database, target);
    return !target->path || (rows->input && rows->input->is_file);
}

static void count(const struct sync *sync)
{
    for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
        *stats_counter(op_name(op)) = sync->changed[op];
    *stats_counter(op_name(OP_UNCHANGED)) = sync_unchanged(sync);
    *stats_counter("ignored") = sync_left_out(sync);
    *stats_counter("reject") = sync_rejected(sync);
    *stats_counter("cascaded") = cascade_total(sync->load);
}

static void add_label(struct output *counts, const struct sync *sync)
{
    text_add_visible(&counts->pending, span_of(table_label(sync->settings.catalog)));
    buf_add_text(&counts->pending, ": ");
}

static void add_counts(struct output *counts, const struct sync *sync, const char *caveat)
{
    buf_printf(&counts->pending,
               "%" PRIu64 " inserted, %" PRIu64 " updated, %" PRIu64 " deleted, %" PRIu64
               " unchanged",
               sync->changed[OP_INSERT], sync->changed[OP_UPDATE], sync->changed[OP_DELETE],
               sync_unchanged(sync));
    if (sync_rejected(sync))
        buf_printf(&counts->pending, ", %" PRIu64 " rejected", sync_rejected(sync));
    buf_printf(&counts->pending, "%s\n", caveat);
}

/* Whatever can fail does so before the commit. A stream gets only the start of the counts' line by
 * then, which shows that it can be written to and claims nothing. */
static void commit(const struct sync *sync, struct output *counts, int status)
{
    bool is_file = counts && counts->file, is_stream = counts && !is_file && !counts->is_terminal;
    if (is_file || is_stream)
        add_label(counts, sync);
    if (is_file)
        add_counts(counts, sync, "");
    outputs_prepare();
    if (is_stream)
        counts->ending = "failed\n";
    stats_prepare();
    run_commit(sync->target);
    diag_commit_done(status);
    if (!counts || is_file)
        return;
    counts->ending = NULL;
    if (!is_stream)
        add_label(counts, sync);
    add_counts(counts, sync, "");
    output_flush(counts);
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
    bool checks = sync->settings.only_compares;
    if (!sync->settings.catalog)
        options_require_key(&job->options);
    sync->source = open_source(source, &job->own, &job->options, &sync->settings);
    if (source->connection)
        sync->typed_source = (struct typed_source){source->connection->dialect, &source->export};
    sync->may_load_directly = may_load_directly(job->database, source, sync->source);
    /* Not every database can roll back a CREATE TABLE. */
    if (!job->script && (sync->settings.catalog ? checks && !run_may_stage(sync->target)
                                                : checks || job->load.dry_run))
        job->script = script_to_nowhere(job->database->engine);
    if (!sync->settings.catalog) {
        sync->settings.catalog =
            create_design(job->database->engine->dialect, &sync->source->columns,
                          &job->options.split.drop, &sync->settings);
        sync->fetch = FETCH_NOTHING;
    }
    start_capture(sync, job->delta, job->database);
    struct steps *steps = job->script ? &job->script->steps : &sync->target->steps;
    sync_stage(sync, steps, 0);
    if (source->connection)
        connection_close(source->connection);
    sync_apply(sync, 1, steps, job->load.dry_run);
}

static void load_delta(struct job *job)
{
    static const struct layout plain;
    struct sync *sync = &job->sync;
    sync->source = reader_open(input_open(job->source.path), &plain, STRINGS(DELTA_OP));
    start_capture(sync, job->delta, job->database);
    replay(sync, job->own.undo_path, job->load.dry_run);
}

static int finish(struct job *job)
{
    const struct sync *sync = &job->sync;
    bool checks = sync->settings.only_compares, is_dry_run = job->load.dry_run;
    count(sync);
    uint64_t *source_rows = stats_counter("source_rows_read");
    if (!state_rows_read(job->source.state, source_rows))
        *source_rows = sync->source->rows;
    *stats_counter("target_rows_read") = sync->target_rows_read;
    job->options.exit_code |= checks;
    int status = options_exit_status(&job->options);
    if (job->script)
        script_close(job->script, !is_dry_run);
    else if (is_dry_run && !checks)
        run_rollback(sync->target);
    else if (!checks)
        commit(sync, job->counts, status);
    if (job->counts && (job->script || is_dry_run || checks)) {
        add_label(job->counts, sync);
        add_counts(job->counts, sync,
                   checks       ? " (check)"
                   : is_dry_run ? " (dry run)"
                                : " (in the script)");
    }
    if (!sync->load->withholds_deletes)
        notice_deletes_left_out(sync->load->left_out[OP_DELETE]);
    sync_notice(sync);
    if (sync->target)
        connection_close(sync->target->connection);
    sync_save_state(sync);
    cli_finish_quietly();
    return status;
}

int main(int argc, char **argv)
{
    struct job job = {.options.join_type = JOIN_FULL};
    struct options *options = &job.options;
    struct load_options *load = &job.load;
    struct own *own = &job.own;
    struct cli_group groups[] = {
        {table_options, load},
        {key_options, options},
        {whole_row_options, load},
        {own_options, own},
        {dry_run_options, load},
        {check_options, load},
        {change_options, load},
        {brake_options, load},
        {reject_options, load},
        {lock_options, load},
        {state_options, load},
        {partial_options, options},
        {scope_options, load},
        {history_options, load},
        {fit_options, load},
        {compare_options, options},
        {rule_options, options},
        {duplicate_options, options},
        {table_output_options, options},
        {output_options, options},
        {stats_options, options},
        {exit_code_options, options},
        {resource_options, options},
        {expect_options, options},
        {layout_options, &options->source, &options->source},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    split_start_counting();
    options_settle(options);
    load_options_settle(load, options);
    check_modes(own, load, options, operands[1]);
    const char *delta_path = own->apply_path ? own->apply_path : own->undo_path;
    job.database = database_parse(operands[!delta_path]);
    job.database->lock_milliseconds = load->lock_milliseconds;
    job.source.path = delta_path ? delta_path : operands[0];
    if (!delta_path && (own->source_table || own->source_query || database_is_one(operands[0])))
        job.source.database = database_parse(operands[0]);
    else if (strcmp(job.source.path, "-") != 0)
        claim_path(job.source.path, CLAIM_SOURCE);
    own->create &= !delta_path;
    state_make_folder(load->state_folder);
    /* Which of two rows with one key is taken depends on their order, which a state does not keep.
     */
    job.source.state_folder = options->duplicates ? NULL : load->state_folder;
    progress_enable();

    struct sync *sync = &job.sync;
    *sync = (struct sync){.settings = load->settings,
                          .split = options->split,
                          .join_type = options->join_type,
                          .duplicates = options->duplicates,
                          .resources = &options->resources,
                          .by_whole_rows = load->by_whole_rows,
                          .reject_limit = load->reject_limit,
                          .state_folder = delta_path ? NULL : load->state_folder};
    open_outputs(&job);
    sync->target = open_target(job.database, own, options, load);
    if (sync->target && !job.script && !sync->settings.only_compares)
        run_take_turns(sync->target, &load->settings.table, 1);
    if (sync->target)
        sync->settings.catalog = find_table(sync->target, load->settings.table, own->create);
    (delta_path ? load_delta : load_source)(&job);
    return finish(&job);
}
