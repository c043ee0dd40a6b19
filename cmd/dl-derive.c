/* dl-derive: computes columns and filters rows, with SSIS expressions. */
#include "common/expression_options.h"
#include "flow/derive.h"

static const struct cli_command command = {
    "dl-derive",
    "[OPTION]... [FILE]...",
    "Adds, replaces and selects columns, and filters rows. See deltaload-expressions(7).",
    "  dl-derive --set 'total=qty * price' --where 'qty > 0' orders.csv\n"
    "  dl-derive --set 'zip=(DT_WSTR,5)TRIM(zip)' --reject bad.csv --select id,zip new.csv\n",
    0,
    SIZE_MAX};

#define OWN(...) OPTION(struct derivation, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("set", 0, "COL=EXPR", set_named_expression, sets, "add or replace a column"),
    OWN("where", 0, "EXPR", set_expression, filters, "keep only the rows for which this is true"),
    OWN("select", 0, "COLS", set_names, selected, "write only these columns, in this order"),
    {0},
};

int main(int argc, char **argv)
{
    struct options options = {0};
    struct expression_options expressions = {0};
    struct derivation derivation = {0};
    struct cli_group groups[] = {
        {own_options, &derivation, .heading = "Columns and rows"},
        {expression_options, &expressions},
        {rule_options, &options, .heading = "Names and values"},
        {layout_options, &options.source, .heading = "Input format"},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    options_map_names(&options, &derivation.selected);

    struct output *out = output_open(options.output_path);
    expression_options_settle(&expressions, &options, &out);
    struct strings used = {0};
    named_exprs_list_columns(&derivation.sets, &used);
    named_exprs_list_columns(&derivation.filters, &used);
    struct reader *reader = expression_options_open_input(
        &options, operands, used.count ? &used : &derivation.selected);
    derive(reader, &derivation, &expressions.settings, out);
    cli_finish();
    return EXIT_SUCCESS;
}
