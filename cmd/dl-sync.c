/* dl-sync: makes a table match a source, in one command. */
#include <inttypes.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "common/load_options.h"
#include "db/catalog.h"
#include "db/export.h"
#include "io/claim.h"
#include "io/stats.h"
#include "script/script.h"
#include "sync/create.h"
#include "sync/sync.h"

static const struct cli_command command = {
    "dl-sync",
    "-t TABLE [OPTION]... SOURCE DATABASE",
    "Makes a table match SOURCE, a CSV file or a database, in one checked transaction.\n"
    "DATABASE is a SQLite file, or a postgresql://, mysql:// or sqlserver:// URL.",
    "  dl-sync -t customer -k id --create new.csv shop.db\n"
    "  dl-sync -t customer --apply-deletes --dry-run new.csv postgresql://etl@db/shop\n",
    2,
    2};

struct own {
    const char *source_table, *source_query, *script_path;
    bool create;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("create", 0, NULL, set_flag, create, "make the table, or SQLite file, if it is missing"),
    OWN("script", 0, "FILE", set_text, script_path, "save the script in place of running it"),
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
};

static struct reader *open_source_database(struct source *source, const struct own *own,
                                           struct table_name name, const struct layout *layout)
{
    struct connection *connection = source->connection =
        connection_open(source->database, ACCESS_READ);
    struct export export;
    if (own->source_query) {
        export = export_of_query(connection, own->source_query);
    } else {
        name = own->source_table ? table_name_parse(own->source_table) : name;
        struct catalog catalog = catalog_read(connection, &name, 1);
        const struct table *table = catalog_require(&catalog, name);
        export = export_of_table(table, NULL,
                                 format("%s x", quote_table(connection->dialect, table->name)));
        export.name = format("the source's %s", export.name);
    }
    export_tag(&export, connection->dialect);
    source->export = export;
    struct reader *reader = export_open(connection, &export);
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
    if (options->rules.key.count)
        return options_open_input(options, source->path);
    return reader_open(input_open(source->path), &options->source,
                       &settings->catalog->columns.names);
}

/* NULL if the file is missing, and is not to be made now. */
static struct run *open_target(const struct database *database, const struct own *own,
                               const struct options *options, bool is_dry_run)
{
    bool is_missing = database->path && access(database->path, F_OK) != 0;
    if (is_missing && !own->create)
        fail("there is no SQLite file %s\nto make one, give --create and --key",
             quoted(database->path));
    if (is_missing)
        options_require_key(options);
    if (is_missing && (own->script_path || is_dry_run))
        return NULL;
    enum access access = own->script_path ? ACCESS_READ
                         : own->create    ? ACCESS_CREATE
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
    *stats_counter("cascaded") = sync_cascaded(sync);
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
               " unchanged%s\n",
               sync->changed[OP_INSERT], sync->changed[OP_UPDATE], sync->changed[OP_DELETE],
               sync_unchanged(sync), caveat);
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

int main(int argc, char **argv)
{
    struct options options = {.join_type = JOIN_FULL};
    struct load_options load = {0};
    struct own own = {0};
    struct cli_group groups[] = {
        {table_options, &load},
        {key_options, &options},
        {own_options, &own},
        {dry_run_options, &load},
        {change_options, &load},
        {brake_options, &load},
        {partial_options, &options},
        {scope_options, &load},
        {history_options, &load},
        {fit_options, &load},
        {compare_options, &options},
        {rule_options, &options},
        {duplicate_options, &options},
        {table_output_options, &options},
        {output_options, &options},
        {stats_options, &options},
        {exit_code_options, &options},
        {resource_options, &options},
        {expect_options, &options},
        {layout_options, &options.source, &options.source},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    split_start_counting();
    options_settle(&options);
    load_options_settle(&load, &options);
    if (!load.settings.table.name)
        fail_usage("name the table with --table");
    const struct database *database = database_parse(operands[1]);
    struct source source = {operands[0]};
    if (own.source_table || own.source_query || database_is_one(operands[0]))
        source.database = database_parse(operands[0]);
    else if (strcmp(source.path, "-") != 0)
        claim_path(source.path, CLAIM_SOURCE);
    progress_enable();

    struct sync sync = {.settings = load.settings,
                        .split = options.split,
                        .join_type = options.join_type,
                        .duplicates = options.duplicates,
                        .resources = &options.resources};
    struct split_outputs outputs = options_open_split_outputs(&options);
    struct output *counts = outputs.delta;
    memcpy(sync.tables, outputs.tables, sizeof sync.tables);
    if (counts)
        counts->ending = NULL;
    struct output *saved = options_open_table(own.script_path, &counts);
    struct script *script = saved ? script_open(database->engine, saved) : NULL;

    sync.target = open_target(database, &own, &options, load.dry_run);
    if (sync.target && !script)
        run_take_turns(sync.target, &load.settings.table, 1);
    if (sync.target)
        sync.settings.catalog = find_table(sync.target, load.settings.table, own.create);
    if (!sync.settings.catalog)
        options_require_key(&options);
    sync.source = open_source(&source, &own, &options, &sync.settings);
    if (source.connection)
        sync.typed_source = (struct typed_source){source.connection->dialect, &source.export};
    sync.may_load_directly = may_load_directly(database, &source, sync.source);
    if (!sync.settings.catalog) {
        sync.settings.catalog = create_design(database->engine->dialect, &sync.source->columns,
                                              &options.split.drop, &sync.settings);
        sync.fetch = FETCH_NOTHING;
        /* Not every database can roll back a CREATE TABLE. */
        if (load.dry_run && !script)
            script = script_open(database->engine, output_open("/dev/null"));
    }

    struct steps *steps = script ? &script->steps : &sync.target->steps;
    sync_stage(&sync, steps, 0);
    if (source.connection)
        connection_close(source.connection);
    sync_apply(&sync, 1, steps, load.dry_run);
    count(&sync);
    int status = options_exit_status(&options);
    if (script)
        script_close(script, !load.dry_run);
    else if (load.dry_run)
        run_rollback(sync.target);
    else
        commit(&sync, counts, status);
    if (counts && (script || load.dry_run)) {
        add_label(counts, &sync);
        add_counts(counts, &sync, load.dry_run ? " (dry run)" : " (in the script)");
    }
    notice_deletes_left_out(sync.load->left_out[OP_DELETE]);
    sync_notice_cascades(&sync);
    if (sync.target)
        connection_close(sync.target->connection);
    cli_finish_quietly();
    return status;
}
