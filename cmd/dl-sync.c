/* dl-sync: makes a table match a source, in one command. */
#include <inttypes.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "common/load_options.h"
#include "db/catalog.h"
#include "db/client.h"
#include "db/create.h"
#include "db/export.h"
#include "db/sync.h"
#include "io/stats.h"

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

static struct reader *open_source_database(char *text, const struct own *own,
                                           struct table_name name, const struct layout *layout)
{
    const struct database *database = database_parse(text);
    struct export export;
    if (own->source_query) {
        export = export_of_query(database, own->source_query);
    } else {
        name = own->source_table ? table_name_parse(own->source_table) : name;
        struct catalog catalog = catalog_read(database, &name, 1);
        export = export_of_table(database->dialect, catalog_require(&catalog, name), NULL, "");
        export.name = format("the source's %s", export.name);
    }
    struct reader *reader = export_open(database, &export);
    reader->layout = layout;
    reader->columns = columns_rename(reader->columns, &layout->renames);
    return reader;
}

static struct reader *open_source(char *text, const struct own *own, const struct options *options,
                                  const struct load_settings *settings)
{
    if (own->source_table || own->source_query || database_is_one(text))
        return open_source_database(text, own, settings->table, &options->source);
    if (options->rules.key.count)
        return options_open_input(options, text);
    return reader_open(input_open(text), &options->source, &settings->catalog->columns.names);
}

/* NULL if it is missing and may be created. */
static const struct table *find_table(const struct database *database, struct table_name name,
                                      bool may_create)
{
    struct catalog catalog = {database};
    if (!database->path || access(database->path, F_OK) == 0)
        catalog = catalog_read(database, &name, 1);
    else if (!may_create)
        fail("there is no SQLite file %s\nto make one, give --create and --key",
             quoted(database->path));
    if (!may_create && !catalog.count)
        fail("%s has no table %s\nto make one, give --create and --key", quoted(database->label),
             quoted(table_name_text(name)));
    return may_create ? catalog_find(&catalog, name) : catalog_require(&catalog, name);
}

static void report(const struct sync *sync, const char *caveat, struct output *out)
{
    for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
        *stats_counter(op_name(op)) = sync->changed[op];
    *stats_counter(op_name(OP_UNCHANGED)) = sync_unchanged(sync);
    *stats_counter("ignored") = sync_left_out(sync);
    notice_deletes_left_out(sync->load->left_out[OP_DELETE]);
    if (!out)
        return;
    text_add_visible(&out->pending, span_of(table_label(sync->settings.catalog)));
    buf_printf(&out->pending,
               ": %" PRIu64 " inserted, %" PRIu64 " updated, %" PRIu64 " deleted, %" PRIu64
               " unchanged%s\n",
               sync->changed[OP_INSERT], sync->changed[OP_UPDATE], sync->changed[OP_DELETE],
               sync_unchanged(sync), caveat);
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
        {layout_options, &options.source, &options.target},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    split_start_counting();
    options_settle(&options);
    load_options_settle(&load, &options);
    if (!load.settings.table.name)
        fail_usage("name the table with --table");
    progress_enable();

    struct sync sync = {.database = database_parse(operands[1]),
                        .settings = load.settings,
                        .split = options.split,
                        .outputs = options_open_split_outputs(&options),
                        .join_type = options.join_type,
                        .duplicates = options.duplicates,
                        .resources = &options.resources};
    struct output *counts = sync.outputs.delta;
    if (counts)
        counts->ending = NULL;
    struct output *saved = options_open_table(own.script_path, &counts);
    const struct dialect *dialect = sync.database->dialect;
    bool is_missing =
        !(sync.settings.catalog = find_table(sync.database, load.settings.table, own.create));
    if (is_missing)
        options_require_key(&options);
    sync.source = open_source(operands[0], &own, &options, &sync.settings);
    if (is_missing) {
        sync.settings.catalog =
            create_design(dialect, &sync.source->columns, &options.split.drop, &sync.settings);
        sync.fetch = FETCH_NOTHING;
    }
    /* Not every database can roll back a CREATE TABLE. */
    if (is_missing && load.dry_run && !saved)
        saved = output_open("/dev/null");
    /* Rows that go straight in lock a SQLite file, which whatever feeds a pipe might be reading. */
    sync.may_load_directly = !sync.database->path || is_missing || sync.source->input->is_file;

    struct client *client = saved ? NULL : client_start(sync.database);
    struct script *script = client ? sync_script_for(client, &sync) : script_open(dialect, saved);
    sync_stage(&sync, script, client, 0);
    sync_apply(&sync, 1, script, client, !load.dry_run);
    report(&sync, load.dry_run ? " (dry run)" : saved ? " (in the script)" : "", counts);
    cli_finish_quietly();
    return options_exit_status(&options);
}
