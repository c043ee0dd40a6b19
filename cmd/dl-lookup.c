/* dl-lookup: joins two tables in any order, or adds a dimension's columns to each row. */
#include "base/progress.h"
#include "common/options.h"
#include "join/lookup.h"
#include "join/period.h"
#include "spelling/spelling.h"

static const struct cli_command command = {
    "dl-lookup",
    "-k KEY [OPTION]... SOURCE TARGET",
    "Looks up each source row in the target; neither need be sorted. The default type is left.",
    "  dl-lookup -k id --type full new.csv old.csv | dl-split\n"
    "  dl-lookup -k id --keys-only --no-match - new.csv old.csv\n"
    "  dl-lookup -k sku --add id=product_id --default product_id=-1 sales.csv products.csv\n"
    "  dl-lookup -k sku --at sold --between valid_from,valid_to --add price sales.csv prices.csv\n",
    2,
    2};

struct own {
    struct lookup_settings lookup;
    const char *matched_path, *unmatched_path, *at;
    struct strings between;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("return", 0, "COLS", set_names, lookup.returned, "keep only these target columns"),
    OWN("keys-only", 0, NULL, set_flag, lookup.keys_only, "keep none of them"),
    OWN("add", 0, "COL[=NAME],...", set_aliases, lookup.added, "write the source with these added"),
    OWN("default", 0, "NAME=VALUE", set_bindings, lookup.defaults,
        "what --add gives a row with no match"),
    OWN("at", 0, "COL", set_text, at, "match the version that was valid at this time"),
    OWN("between", 0, "FROM,TO", set_names, between, "the target's period: FROM is in it, TO not"),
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

static void check_times(const struct own *own, enum duplicates duplicates)
{
    if (!own->at != !own->between.count)
        fail_usage("--at and --between go together");
    if (own->at && own->between.count != 2)
        fail_usage("--between needs two columns, as in valid_from,valid_to");
    if (own->at && duplicates != DUPLICATES_ERROR)
        fail_usage("--at chooses among a key's rows by time, so it takes no --duplicates");
}

/* As options_open_join, but each side has rules of its own, since it has its own times. */
static struct join open_with_times(struct options *options, const struct own *own,
                                   const struct rules *target_rules, char **operands)
{
    struct input *inputs[] = {input_open(operands[0]), input_open(operands[1])};
    struct strings at = {0}, key = rules_key_names(target_rules);
    APPEND(&at, own->at);
    options_map_names(options, &at);
    struct reader *source = options_read(options, inputs[0]);
    struct reader *target = reader_open(inputs[1], &options->target, &key);
    options->rules = period_rules(&options->rules, at);

    struct join join = {side_new(source, &options->rules, options->duplicates),
                        side_new(target, target_rules, options->duplicates), options->join_type,
                        .resources = &options->resources};
    period_bind(&join.source, &options->rules, at, options->target.spelling.zone);
    period_bind(&join.target, target_rules, own->between, options->target.spelling.zone);
    spelling_require_use(source, &options->rules);
    spelling_require_use(target, target_rules);
    return join;
}

static struct join open_plain(const struct options *options, char **operands)
{
    struct join join = options_open_join(options, operands[0], operands[1]);
    join.target = side_as_target(join.target, &options->rules);
    return join;
}

int main(int argc, char **argv)
{
    struct options options = {.join_type = JOIN_LEFT};
    struct own own = {0};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "The lookup"},
        {own_options, &own},
        {join_type_options, &options},
        {duplicate_options, &options},
        {expect_options, &options},
        {rule_options, &options, .heading = "Columns and values"},
        {target_spelling_options, &options},
        {affix_options, &options},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {resource_options, &options},
        {layout_options, &options.source, &options.target},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options.has_own_target_times = own.at != NULL;
    options_settle(&options);
    options_require_key(&options);
    check_settings(&own.lookup, options.join_type);
    check_times(&own, options.duplicates);
    progress_enable();

    struct lookup_outputs outputs = {.main = output_open(options.output_path)};
    outputs.matched = options_open_table(own.matched_path, &outputs.main);
    outputs.unmatched = options_open_table(own.unmatched_path, &outputs.main);
    struct rules target_rules = period_rules(&options.rules, own.between);
    struct join join = own.at ? open_with_times(&options, &own, &target_rules, operands)
                              : open_plain(&options, operands);
    lookup_join(join, &target_rules, options.affix, &own.lookup, outputs);
    cli_finish();
    return EXIT_SUCCESS;
}
