/* dl-sort: sorts a table by key. */
#include "base/progress.h"
#include "common/options.h"
#include "io/stats.h"
#include "sort/sort_table.h"

static const struct cli_command command = {
    "dl-sort",
    "-k KEY [OPTION]... [FILE]...",
    "Sorts a CSV table by key, stably, in the order that dl-mergejoin expects.",
    "  dl-sort -k id new.csv\n"
    "  dl-sort -k region:ci,day:time:desc -S 256M -o sorted.csv big.csv.gz\n",
    0,
    SIZE_MAX};

struct own {
    bool unique, check;
};

static const struct cli_option own_options[] = {
    OPTION(struct own, "unique", 'u', NULL, set_flag, unique, "keep only each key's first row"),
    OPTION(struct own, "check", 'c', NULL, set_flag, check, "only check the order; write nothing"),
    {0},
};

static void check_order(struct reader *reader, const struct key *key, bool unique)
{
    struct ordered *rows = ordered_open(reader, key, unique ? DUPLICATES_ERROR : DUPLICATES_ALL);
    while (rows->row.data)
        ordered_step(rows);
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct own own = {0};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "The order"},
        {own_options, &own},
        {rule_options, &options, .heading = "Columns and values"},
        {layout_options, &options.source, .heading = "Input format"},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    uint64_t *rows = stats_counter("rows");
    options_settle(&options);
    options_require_key(&options);
    progress_enable();

    struct output *out = own.check ? NULL : output_open(options.output_path);
    struct reader *reader = options_open_table_input(&options, operands);
    struct key key = key_bind(&options.rules, &reader->columns, false);
    if (own.check)
        check_order(reader, &key, own.unique);
    else
        sort_table(reader, &key, own.unique, &options.resources, out);
    *rows = reader->rows;
    cli_finish();
    return EXIT_SUCCESS;
}
