#include "common/options.h"

#include "io/stats.h"
#include "key/date_format.h"

#define SHARED(...) OPTION(struct options, __VA_ARGS__)
#define LAYOUT(...) OPTION(struct layout, __VA_ARGS__)

static void set_duplicates(void *field, const char *value, const char *option)
{
    static const char *const words[] = {"error", "first", "last", "all", NULL};
    *(enum duplicates *)field = choose(value, words, option);
}

static void set_join_type(void *field, const char *value, const char *option)
{
    static const char *const words[] = {"full", "left", "inner", NULL};
    *(enum join_type *)field = choose(value, words, option);
}

static void set_partial(void *field, const char *value, const char *option)
{
    (void)value;
    set_join_type(field, "left", option);
}

static void set_expected_rows(void *field, const char *value, const char *option)
{
    struct layout *layout = field;
    set_count(&layout->expected_rows, value, option);
    layout->counts_rows = true;
}

static void set_date_format(void *field, const char *value, const char *option)
{
    const char *flaw = date_format_flaw(value);
    if (flaw)
        fail_usage("%s %s: %s", option, quoted(value), flaw);
    set_text(field, value, option);
}

/* So that --source-columns replaces what --columns said. */
static void set_columns(void *field, const char *value, const char *option)
{
    *(struct strings *)field = (struct strings){0};
    set_names(field, value, option);
}

const struct cli_option key_options[] = {
    SHARED("key", 'k', "COL[:RULE],...", set_key, rules.key, "the key columns"),
    {0},
};

#define DATE_FORMAT                                                                                \
    SHARED("date-format", 0, "FORMAT", set_date_format, rules.date_format,                         \
           "dates that are not ISO: %d/%m/%Y")

const struct cli_option rule_options[] = {
    SHARED("as", 0, "COL:RULE,...", set_rules, rules.as,
           "num, bool, time, uuid, hex, ci, trim, pad, desc"),
    DATE_FORMAT,
    SHARED("map", 0, "SRC=DEST,...", set_renames, source.renames,
           "give columns the target's names"),
    {0},
};

const struct cli_option date_options[] = {DATE_FORMAT, {0}};

const struct cli_option exit_code_options[] = {
    SHARED("exit-code", 0, NULL, set_flag, exit_code, "exit with 3 if there is a difference"),
    {0},
};

const struct cli_option duplicate_options[] = {
    SHARED("duplicates", 0, "WHAT", set_duplicates, duplicates,
           "a repeated key: error (default), first, last, all"),
    {0},
};

const struct cli_option join_type_options[] = {
    SHARED("type", 0, "TYPE", set_join_type, join_type, "full, left or inner"),
    {0},
};

const struct cli_option affix_options[] = {
    SHARED("prefix", 0, "STR", set_text, affix.prefix,
           "marks the target's columns, in place of Dest_"),
    SHARED("suffix", 0, "STR", set_text, affix.suffix, "likewise, after the name"),
    {0},
};

const struct cli_option compare_options[] = {
    SHARED("ignore", 0, "COLS", set_names, split.ignore, "write these, but do not compare them"),
    SHARED("drop", 0, "COLS", set_names, split.drop, "neither write nor compare these"),
    SHARED("compare", 0, "COLS", set_names, split.compare, "compare only these"),
    SHARED("old", 0, NULL, set_flag, split.with_old, "carry the target's values in the delta"),
    {0},
};

const struct cli_option partial_options[] = {
    SHARED("partial", 0, NULL, set_partial, join_type,
           "the source has only some rows: delete none"),
    {0},
};

const struct cli_option table_output_options[] = {
    SHARED("insert", 0, "FILE", set_text, table_paths[OP_INSERT],
           "also write the new rows as a table"),
    SHARED("update", 0, "FILE", set_text, table_paths[OP_UPDATE], "likewise the changed rows"),
    SHARED("delete", 0, "FILE", set_text, table_paths[OP_DELETE],
           "likewise the rows that are gone"),
    SHARED("unchanged", 0, "FILE", set_text, table_paths[OP_UNCHANGED], "likewise the rest"),
    {0},
};

const struct cli_option resource_options[] = {
    SHARED("memory", 'S', "SIZE", set_memory, resources.memory_bytes,
           "spill to disk past this, as in 256M"),
    SHARED("temp-dir", 'T', "DIR", set_text, resources.temp_dir, "where to spill"),
    SHARED("threads", 'j', "N", set_positive, resources.threads, "default: the CPUs available"),
    {0},
};

const struct cli_option output_options[] = {
    SHARED("output", 'o', "FILE", set_text, output_path, "write here, whole or not at all"),
    {0},
};

const struct cli_option stats_options[] = {
    SHARED("stats", 0, "FILE", set_text, stats_path, "write the status and counts as JSON"),
    {0},
};

const struct cli_option expect_options[] = {
    SHARED("expect-rows", 0, "N", set_expected_rows, source, "fail unless the source has N rows"),
    {0},
};

const struct cli_option layout_options[] = {
    LAYOUT("delimiter", 'd', "STR", set_separator, delimiter, "default: found from the header"),
    LAYOUT("record-end", 0, "STR", set_separator, record_end, "default: LF, CRLF or CR"),
    LAYOUT("no-quote", 0, NULL, set_flag, no_quote, "double quotes are ordinary text"),
    LAYOUT("null", 0, "STR", set_text, null_marker, "this is NULL, and an empty field is not"),
    LAYOUT("empty-is-null", 0, NULL, set_flag, empty_is_null, "every empty value is NULL"),
    LAYOUT("encoding", 0, "NAME", set_text, encoding,
           "default: UTF-8, or as a byte-order mark says"),
    LAYOUT("columns", 0, "A,B,...", set_columns, columns, "the names, for a file with no header"),
    LAYOUT("skip", 0, "N", set_count, skip, "pass over N lines at the top"),
    LAYOUT("skip-last", 0, "N", set_count, skip_last, "pass over N rows at the end"),
    {0},
};

/* Options may name a mapped column by either name. */
static const char *mapped(const struct renames *renames, const char *name)
{
    const char *result = name;
    for (size_t i = 0; i < renames->count; i++) {
        if (strcmp(renames->items[i].to, name) == 0)
            return name;
        if (strcasecmp(renames->items[i].from, name) == 0)
            result = renames->items[i].to;
    }
    return result;
}

void options_map_names(const struct options *options, struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        names->items[i] = mapped(&options->source.renames, names->items[i]);
}

static void map_names(struct options *options)
{
    struct ruled_columns *ruled[] = {&options->rules.key, &options->rules.as};
    for (size_t i = 0; i < COUNT_OF(ruled); i++)
        for (size_t j = 0; j < ruled[i]->count; j++)
            ruled[i]->items[j].name = mapped(&options->source.renames, ruled[i]->items[j].name);
    options_map_names(options, &options->split.ignore);
    options_map_names(options, &options->split.drop);
    options_map_names(options, &options->split.compare);
}

static void check_layout(const struct layout *layout)
{
    const char *delimiter = layout->delimiter ? layout->delimiter : ",";
    if (strcmp(delimiter, layout->record_end ? layout->record_end : "\n") == 0 ||
        (!layout->record_end && strpbrk(delimiter, "\r\n")))
        fail_usage("--delimiter cannot also be what ends a row");
}

void options_settle(struct options *options)
{
    stats_open(options->stats_path, cli_arguments());
    check_layout(&options->source);
    check_layout(&options->target);
    resources_settle(&options->resources);
    map_names(options);
}

void options_require_key(const struct options *options)
{
    if (!options->rules.key.count)
        fail_usage("name the key columns with --key");
}

struct reader *options_open_input(const struct options *options, const char *path)
{
    struct strings wanted = rules_key_names(&options->rules);
    struct reader *reader = reader_open(input_open(path), &options->source, &wanted);
    rules_require(&options->rules, &reader->columns);
    return reader;
}

struct join options_open_join(const struct options *options, const char *source, const char *target)
{
    struct input *inputs[] = {input_open(source), input_open(target)};
    struct strings wanted = rules_key_names(&options->rules);
    struct join join = {.type = options->join_type, .resources = &options->resources};
    join.source = side_new(reader_open(inputs[0], &options->source, &wanted), &options->rules,
                           options->duplicates);
    rules_require(&options->rules, &join.source.reader->columns);
    join.target = side_new(reader_open(inputs[1], &options->target, &wanted), &options->rules,
                           options->duplicates);
    return join;
}

struct output *options_open_table(const char *path, struct output **main)
{
    static bool standard_taken;
    struct output *out = path ? output_open(path) : NULL;
    if (!out || !output_is_standard(out))
        return out;
    if (standard_taken)
        fail_usage("only one output can be standard output");
    standard_taken = true;
    if (*main == out)
        *main = NULL;
    return out;
}

struct split_outputs options_open_split_outputs(const struct options *options)
{
    static const enum op order[] = {OP_INSERT, OP_UPDATE, OP_UNCHANGED, OP_DELETE};
    struct split_outputs outputs = {.delta = output_open(options->output_path)};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        outputs.tables[order[i]] =
            options_open_table(options->table_paths[order[i]], &outputs.delta);
    return outputs;
}

int options_exit_status(const struct options *options)
{
    enum { EXIT_DIFFERENT = 3 };
    for (enum op op = OP_INSERT; op <= OP_DELETE && options->exit_code; op++)
        if (*stats_counter(op_name(op)))
            return EXIT_DIFFERENT;
    return EXIT_SUCCESS;
}
