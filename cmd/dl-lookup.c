/* dl-lookup: joins two tables in any order, or adds a dimension's columns to each row. */
#include "base/progress.h"
#include "common/options.h"
#include "join/lookup.h"

static const struct cli_command command = {
    "dl-lookup",
    "-k KEY [OPTION]... SOURCE TARGET",
    "Looks up each source row in the target; neither need be sorted. The default type is left.",
    "  dl-lookup -k id --type full new.csv old.csv | dl-split\n"
    "  dl-lookup -k id --keys-only --no-match - new.csv old.csv\n"
    "  dl-lookup -k sku --add id=product_id --default product_id=-1 sales.csv products.csv\n",
    2,
    2};

struct own {
    struct lookup_settings lookup;
    const char *matched_path, *unmatched_path;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("return", 0, "COLS", set_names, lookup.returned, "keep only these target columns"),
    OWN("keys-only", 0, NULL, set_flag, lookup.keys_only, "keep none of them"),
    OWN("add", 0, "COL[=NAME],...", set_aliases, lookup.added, "write the source with these added"),
    OWN("default", 0, "NAME=VALUE", set_bindings, lookup.defaults,
        "what --add gives a row with no match"),
    OWN("match", 0, "FILE", set_text, matched_path, "also write the rows that matched as a table"),
    OWN("no-match", 0, "FILE", set_text, unmatched_path, "likewise those that did not"),
    OWN("unmarked", 0, NULL, set_flag, lookup.is_unmarked,
        "add no _partial column when rows go to --no-match"),
    {0},
};

static void check_settings(const struct lookup_settings *lookup, enum join_type type)
{
    if (!!lookup->returned.count + lookup->keys_only + !!lookup->added.count > 1)
        fail_usage("give only one of --return, --keys-only and --add");
    if (lookup->defaults.count && !lookup->added.count)
        fail_usage("--default needs --add");
    if (lookup->added.count && type != JOIN_LEFT)
        fail_usage("--add writes the source's rows, so it takes no --type");
}

int main(int argc, char **argv)
{
    struct options options = {.join_type = JOIN_LEFT};
    struct own own = {0};
    struct cli_group groups[] = {
        {key_options, &options},
        {own_options, &own},
        {join_type_options, &options},
        {affix_options, &options},
        {rule_options, &options},
        {target_spelling_options, &options},
        {duplicate_options, &options},
        {output_options, &options},
        {stats_options, &options},
        {resource_options, &options},
        {expect_options, &options},
        {layout_options, &options.source, &options.target},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    options_require_key(&options);
    check_settings(&own.lookup, options.join_type);
    progress_enable();

    struct lookup_outputs outputs = {.main = output_open(options.output_path)};
    outputs.matched = options_open_table(own.matched_path, &outputs.main);
    outputs.unmatched = options_open_table(own.unmatched_path, &outputs.main);
    struct join join = options_open_join(&options, operands[0], operands[1]);
    join.target = side_as_target(join.target, &options.rules);
    lookup_join(join, &options.rules, options.affix, &own.lookup, outputs);
    cli_finish();
    return EXIT_SUCCESS;
}
