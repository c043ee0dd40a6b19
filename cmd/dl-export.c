/* dl-export: writes a table, a query's result or a command's output as CSV. */
#include "common/load_options.h"
#include "csv/cells.h"
#include "db/catalog.h"
#include "db/export.h"
#include "db/run.h"
#include "io/child.h"
#include "io/stats.h"

static const struct cli_command command = {
    "dl-export",
    "[OPTION]... DATABASE -t TABLE | DATABASE --query SQL | --cmd COMMAND",
    "Writes rows as CSV, losing nothing; if the export fails, the stream is marked as cut.\n"
    "DATABASE is a SQLite file, or a postgresql://, mysql:// or sqlserver:// URL.",
    "  dl-diff -k id new.csv <(dl-export postgresql:///shop -t customer)\n"
    "  dl-export shop.db --query 'SELECT id, name FROM customer'\n"
    "  dl-export --cmd 'ssh etl cat /outbox/customer.csv'\n",
    0,
    1};

struct own {
    const char *query, *command;
};

static const struct cli_option own_options[] = {
    OPTION(struct own, "query", 0, "SQL", set_text, query, "export this query's result"),
    OPTION(struct own, "cmd", 0, "COMMAND", set_text, command,
           "pass on this command's CSV, if it succeeds"),
    {0},
};

static struct reader *open_database(const struct database *database, const char *query,
                                    struct load_settings *settings)
{
    struct connection *connection = connection_open(database, ACCESS_READ);
    const struct parts *table_if_any = NULL;
    struct export export;
    if (query) {
        export = export_of_query(connection, query);
    } else {
        struct catalog catalog = catalog_read(connection, &settings->table, 1);
        const struct table *table = catalog_require(&catalog, settings->table);
        table_if_any = table_parts(connection->dialect, table->name);
        export = export_of_table(table, NULL, fill_template("{table} x", table_if_any));
    }
    struct columns columns = columns_new(export.name, export_names(&export));
    scope_spell_as(&settings->scope, &columns);
    struct steps *steps = &run_new(connection, &(struct resources){RESOURCES_MIN_MEMORY})->steps;
    export_narrow(&export, scope_of_export(scope_ask(steps, table_if_any, &settings->scope)));
    return export_open(connection, &export);
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct load_options load = {0};
    struct own own = {0};
    struct cli_group groups[] = {
        {table_options, &load, .heading = "What to read"},
        {own_options, &own},
        {scope_options, &load, .heading = "Part of a table"},
        {layout_options, &options.source, .heading = "Input format, for --cmd"},
        {output_options, &options, .heading = "Output"},
        {stats_options, &options},
        {expect_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    uint64_t *rows = stats_counter("rows");
    options_settle(&options);
    load_options_check_scope(&load);
    if (!!load.settings.table.name + !!own.query + !!own.command != 1 ||
        !operands[0] != !!own.command)
        fail_usage("give a database with one of --table and --query, or else --cmd alone");
    if (own.command)
        cli_refuse(scope_options, "chooses a database's rows, so it cannot go with --cmd");
    else
        cli_refuse(layout_options, "describes what --cmd writes; an export is always plain CSV");
    const struct database *database = own.command ? NULL : database_parse(operands[0]);

    /* The first line may be a row, for a later stage to read with --columns. */
    options.source.keeps_names = true;
    struct output *out = output_open(options.output_path);
    struct reader *reader = database ? open_database(database, own.query, &load.settings)
                                     : reader_open(child_read_command(own.command), &options.source,
                                                   &(struct strings){0});
    reader->layout = &options.source;
    cells_copy(reader, out);
    *rows = reader->rows;
    cli_finish();
    return EXIT_SUCCESS;
}
