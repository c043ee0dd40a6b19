/* dl-diff: the delta between two tables, in one pass. */
#include "base/progress.h"
#include "common/options.h"

static const struct cli_command command = {
    "dl-diff",
    "-k KEY [OPTION]... SOURCE TARGET",
    "Writes the delta that turns TARGET into SOURCE. Neither need be sorted, or fit in memory.",
    "  dl-diff -k id new.csv old.csv | dl-applysql -t customer -k id | psql mydb\n"
    "  dl-diff -k id --old --ignore modified new.csv.gz old.csv.gz | dl-show\n",
    2,
    2};

int main(int argc, char **argv)
{
    struct options options = {.join_type = JOIN_FULL};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "The comparison"},
        {partial_options, &options},
        {compare_options, &options},
        {duplicate_options, &options},
        {rule_options, &options, .heading = "Columns and values"},
        {target_spelling_options, &options},
        {layout_options, &options.source, &options.target},
        {output_options, &options, .heading = "Output and resources"},
        {table_output_options, &options},
        {exit_code_options, &options},
        {stats_options, &options},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    split_start_counting();
    options_settle(&options);
    options_require_key(&options);
    progress_enable();

    struct split_outputs outputs = options_open_split_outputs(&options);
    struct join join = options_open_join(&options, operands[0], operands[1]);
    join.target = side_as_target(join.target, &options.rules);
    join.router = split_router(&join.source.reader->columns, &join.target.reader->columns,
                               &options.rules, &options.split, &outputs);
    hash_join(&join);
    cli_finish();
    return options_exit_status(&options);
}
