/* dl-partition: splits a table by key, for work in parallel. */
#include "base/progress.h"
#include "common/options.h"
#include "csv/table_header.h"
#include "io/stats.h"
#include "join/scatter.h"

static const struct cli_command command = {
    "dl-partition",
    "-k KEY -n N -o DIR [OPTION]... [FILE]...",
    "Splits a table into DIR/part-00000.csv and on. Equal keys land in the same part, on any "
    "machine.",
    "  dl-partition -k id -n 8 -o new new.csv\n"
    "  dl-partition -k id -n 8 -o old old.csv\n"
    "  parallel dl-diff -k id -o delta-{/} {} old/{/} ::: new/part-*.csv\n",
    0,
    SIZE_MAX};

struct own {
    size_t count;
    const char *folder, *header_path;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("parts", 'n', "N", set_positive, count, "how many parts, up to 4096"),
    OWN("output", 'o', "DIR", set_text, folder, "where to put them"),
    OWN("header", 0, "FILE", set_text, header_path, "write the header here, and not in each part"),
    {0},
};

int main(int argc, char **argv)
{
    struct options options = {0};
    struct own own = {0};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "The parts"},
        {own_options, &own},
        {rule_options, &options, .heading = "Columns and values"},
        {layout_options, &options.source, .heading = "Input format"},
        {stats_options, &options, .heading = "Output and resources"},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    uint64_t *rows = stats_counter("rows");
    options_settle(&options);
    options_require_key(&options);
    if (!own.folder || !own.count || own.count > SCATTER_MOST_PARTS)
        fail_usage("give a folder with -o, and from 1 to %d parts with -n", SCATTER_MOST_PARTS);
    if (strcmp(own.folder, "-") == 0)
        fail_usage("the parts need a folder, and cannot go to standard output");
    progress_enable();

    struct output **parts = scatter_open(own.folder, own.count);
    struct output *header = own.header_path ? output_open(own.header_path) : NULL;
    struct side table =
        side_new(options_open_table_input(&options, operands), &options.rules, DUPLICATES_ALL);
    if (header)
        table_header_write(header, &table.reader->columns.names);
    for (size_t i = 0; i < own.count; i++)
        (header ? table_header_assume : table_header_write)(parts[i], &table.reader->columns.names);
    scatter(&table, parts, own.count, &options.resources);
    *rows = table.reader->rows;
    cli_finish();
    return EXIT_SUCCESS;
}
