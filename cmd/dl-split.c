/* dl-split: turns a joined stream into a delta, or splits any table by conditions. */
#include "common/expression_options.h"
#include "flow/conditional.h"
#include "spelling/spelling.h"

static const struct cli_command command = {
    "dl-split",
    "[OPTION]... [FILE]...",
    "Splits a joined stream into inserts, updates, deletes and unchanged rows, and writes the "
    "delta.\n"
    "With --when, splits any table by SSIS expressions; see deltaload-expressions(7).",
    "  dl-mergejoin -k id new.csv old.csv | dl-split --ignore modified --as price:num\n"
    "  dl-split --insert ins.csv --update upd.csv --stats counts.json joined.csv\n"
    "  dl-split --when 'big=qty > 100' --default small --out small=small.csv orders.csv\n",
    0,
    SIZE_MAX};

struct own {
    struct conditional conditional;
    const char *default_name;
    struct renames paths;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("when", 0, "NAME=EXPR", set_named_expression, conditional.conditions,
        "the first that is true names the output"),
    OWN("default", 0, "NAME", set_text, default_name, "names the output for the rest"),
    OWN("out", 0, "NAME=FILE", set_bindings, paths, "write that output as a table"),
    {0},
};

static void open_named_outputs(struct own *own, const struct options *options)
{
    struct conditional *conditional = &own->conditional;
    const char *fallback = own->default_name                    ? own->default_name
                           : options->table_paths[OP_UNCHANGED] ? op_name(OP_UNCHANGED)
                                                                : "default";
    for (size_t i = 0; i < conditional->conditions.count; i++) {
        const char *name = conditional->conditions.items[i].name;
        if (conditional_find(conditional, name) == conditional->count &&
            strcmp(name, fallback) != 0)
            APPEND(conditional, (struct conditional_output){name});
    }
    APPEND(conditional, (struct conditional_output){fallback});

    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        if (options->table_paths[op])
            APPEND(&own->paths, (struct rename){op_name(op), options->table_paths[op]});
    conditional->delta = output_open(options->output_path);
    for (const struct rename *path = own->paths.items; path < own->paths.items + own->paths.count;
         path++) {
        size_t found = conditional_find(conditional, path->from);
        if (found == conditional->count || conditional->items[found].table)
            fail_usage("the output %s needs one --when or --default, and one file",
                       quoted(path->from));
        conditional->items[found].table = options_open_table(path->to, &conditional->delta);
    }
}

static void split_with_conditions(struct own *own, struct expression_options *expressions,
                                  const struct options *options, char *const *operands)
{
    struct strings used = {0};
    open_named_outputs(own, options);
    expression_options_settle(expressions, options, &own->conditional.delta);
    named_exprs_list_columns(&own->conditional.conditions, &used);
    split_by_condition(expression_options_open_input(options, operands, &used), &own->conditional,
                       options->affix, options->split, &expressions->settings);
}

static void split_by_comparing(const struct options *options, char *const *operands)
{
    struct split_outputs outputs = options_open_split_outputs(options);
    struct reader *reader =
        reader_open(options_input_of(operands), &options->source, STRINGS(JOINED_MARK));
    spelling_watch(reader, &options->rules, false); /* only to refuse what would be ignored */
    split_joined(reader, options->affix, &options->rules, options->split, &outputs,
                 options->resources.threads);
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct expression_options expressions = {0};
    struct own own = {0};
    struct cli_group groups[] = {
        {table_output_options, &options, .heading = "The comparison"},
        {compare_options, &options},
        {key_options, &options},
        {affix_options, &options},
        {own_options, &own, .heading = "Conditions"},
        {expression_options, &expressions},
        {rule_options, &options, .heading = "Columns and values"},
        {layout_options, &options.source, .heading = "Input format"},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {expect_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    bool has_conditions = own.conditional.conditions.count;
    if (!has_conditions)
        split_start_counting();
    options_settle(&options);
    if (!has_conditions && (own.default_name || own.paths.count || expressions.reject_path))
        fail_usage("--default, --out and --reject need --when");

    if (has_conditions)
        split_with_conditions(&own, &expressions, &options, operands);
    else
        split_by_comparing(&options, operands);
    cli_finish();
    return EXIT_SUCCESS;
}
