/* dl-mergejoin: joins two sorted tables. */
#include "common/options.h"

static const struct cli_command command = {
    "dl-mergejoin",
    "-k KEY [OPTION]... SOURCE TARGET",
    "Joins two tables that are sorted by key, in constant memory. The default type is full.",
    "  dl-mergejoin -k id <(dl-sort -k id new.csv) <(dl-sort -k id old.csv) | dl-split\n"
    "  dl-mergejoin -k id:num --type left new.csv old.csv\n",
    2,
    2};

int main(int argc, char **argv)
{
    struct options options = {.join_type = JOIN_FULL};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "The join"},
        {join_type_options, &options},
        {affix_options, &options},
        {duplicate_options, &options},
        {rule_options, &options, .heading = "Columns and values"},
        {target_spelling_options, &options},
        {layout_options, &options.source, &options.target},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    options_require_key(&options);

    struct output *out = output_open(options.output_path);
    struct join join = options_open_join(&options, operands[0], operands[1]);
    struct reader *source = join.source.reader, *target = join.target.reader;
    source->needs_final_newline = !source->input->is_file;
    target->needs_final_newline = !target->input->is_file;
    join.target = side_as_target(join.target, &options.rules);
    struct selection all = selection_all(target->columns.names.count);
    struct strings names = joined_names(&source->columns, &target->columns, all, options.affix);
    columns_add_header(&out->pending, &names);
    join.router = joined_router(&source->columns, &target->columns, all, out);
    merge_join(&join);
    cli_finish();
    return EXIT_SUCCESS;
}
