#include "common/options.h"

#include <ctype.h>

#include "io/stats.h"
#include "key/date_format.h"
#include "key/instant.h"
#include "spelling/spelling.h"
#include "spelling/zone.h"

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

static const char *last_value(const struct stated_list *list)
{
    return list->items[list->count - 1].value;
}

static void set_date_format(void *field, const char *value, const char *option)
{
    set_stated(field, value, option);
    const char *flaw = date_format_flaw(last_value(field));
    if (flaw)
        fail_usage("%s %s: %s", option, quoted(value), flaw);
}

static void set_decimal(void *field, const char *value, const char *option)
{
    set_stated(field, value, option);
    if (strcmp(last_value(field), ".") != 0 && strcmp(last_value(field), ",") != 0)
        fail_usage("%s needs a point or a comma, not %s", option, quoted(last_value(field)));
}

static void set_zone(void *field, const char *value, const char *option)
{
    if (!(*(const struct zone **)field = zone_load(value)))
        fail_usage(
            "%s needs the name of a zone that this system has, such as Europe/Berlin, not %s",
            option, quoted(value));
}

static void set_escape(void *field, const char *value, const char *option)
{
    value += strcmp(value, "\\\\") == 0; /* as --delimiter spells it */
    if (!ispunct((unsigned char)*value) || value[1] || *value == '"')
        fail_usage("%s needs one mark other than a double quote, such as '\\', not %s", option,
                   quoted(value));
    *(char *)field = *value;
}

static void set_trailer(void *field, const char *value, const char *option)
{
    if (!*value)
        fail_usage("%s cannot be empty, since any row would pass for it", option);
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

#define SPELLING                                                                                   \
    SHARED("date-format", 0, "[COL=]FMT", set_date_format, source.spelling.date_formats,           \
           "how dates are written, if the file leaves it open: %d/%m/%Y"),                         \
        SHARED("decimal", 0, "[COL=]CHAR", set_decimal, source.spelling.decimals,                  \
               "likewise the source's decimal separator"),                                         \
        SHARED("timezone", 0, "ZONE", set_zone, source.spelling.zone,                              \
               "the zone of the source's times that have no offset")

const struct cli_option rule_options[] = {
    SHARED("as", 0, "COL:RULE,...", set_rules, rules.as,
           "num, bool, time, uuid, hex, ci, trim, pad, desc"),
    SPELLING,
    SHARED("map", 0, "SRC=DEST,...", set_renames, source.renames,
           "give columns the target's names"),
    {0},
};

const struct cli_option date_options[] = {SPELLING, {0}};

const struct cli_option target_spelling_options[] = {
    SHARED("target-decimal", 0, "CHAR", set_decimal, target.spelling.decimals,
           "as --decimal, for the target"),
    SHARED("target-date-format", 0, "[COL=]FMT", set_date_format, target.spelling.date_formats,
           "as --date-format, for the target alone"),
    SHARED("target-timezone", 0, "ZONE", set_zone, target.spelling.zone,
           "as --timezone, for the target"),
    {0},
};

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
    LAYOUT("escape", 0, "CHAR", set_escape, escape,
           "as in \\\" and \\n, which MySQL and Spark write"),
    LAYOUT("widths", 0, "N,N,...", set_widths, widths,
           "the fields have these widths, and no delimiter"),
    LAYOUT("null", 0, "STR", set_text, null_marker, "this is NULL, and an empty field is not"),
    LAYOUT("empty-is-null", 0, NULL, set_flag, empty_is_null, "every empty value is NULL"),
    LAYOUT("encoding", 0, "NAME", set_text, encoding,
           "default: UTF-8, or as a byte-order mark says"),
    LAYOUT("columns", 0, "A,B,...", set_columns, columns, "the names, for a file with no header"),
    LAYOUT("skip", 0, "N", set_count, skip, "pass over N lines at the top"),
    LAYOUT("skip-last", 0, "N", set_count, skip_last, "pass over N rows at the end"),
    LAYOUT("trailer", 0, "TEXT", set_trailer, trailer,
           "the last line must start so, and is not a row"),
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
    struct stated_list *stated[] = {&options->source.spelling.decimals,
                                    &options->source.spelling.date_formats};
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        for (struct stated *each = stated[i]->items;
             each && each < stated[i]->items + stated[i]->count; each++)
            each->column = each->column ? mapped(&options->source.renames, each->column) : NULL;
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
    size_t widths = layout->widths.count, names = layout->columns.count;
    if (widths && (layout->delimiter || layout->escape))
        fail_usage("--widths takes neither --delimiter nor --escape");
    if (widths && names && names != widths && names != widths + 1)
        fail_usage(
            "--widths has %zu widths, but --columns has %zu names\n"
            "only the last column may go without a width",
            widths, names);
    if (layout->escape && (strchr(layout->delimiter ? delimiter : ",;|", layout->escape) ||
                           (layout->record_end && strchr(layout->record_end, layout->escape))))
        fail_usage("--escape cannot be part of a delimiter, or of what ends a row");
    if (layout->escape &&
        (strlen(delimiter) > 1 || (layout->record_end && strlen(layout->record_end) > 1)))
        fail_usage("--escape needs a delimiter and a row end of one byte each");
}

/* One format for every column is applied by the rules, which leave the values as they are. With
 * more to go by, the reader respells them, and a rule needs a format only for a cast. */
static void settle_spelling(struct options *options)
{
    struct stated_spelling *source = &options->source.spelling, *target = &options->target.spelling;
    struct strings general = {0};
    for (size_t i = 0; i < source->date_formats.count; i++)
        if (!source->date_formats.items[i].column)
            APPEND(&general, source->date_formats.items[i].value);
    bool are_shared = !target->date_formats.count && !options->has_own_target_times;
    source->rules_read_dates = target->rules_read_dates = are_shared && general.count == 1 &&
                                                          source->date_formats.count == 1 &&
                                                          !source->zone && !target->zone;
    if (are_shared && general.count == 1 &&
        (source->rules_read_dates || !instant_format_misreads_iso(*general.items)))
        options->rules.date_format = *general.items;
    source->rules = &options->rules;
    if ((target->borrows_formats = are_shared))
        target->date_formats = source->date_formats;
    target->is_target = true;
}

void options_settle(struct options *options)
{
    stats_open(options->stats_path, cli_arguments());
    resources_settle(&options->resources);
    options_settle_table(options);
}

void options_settle_table(struct options *options)
{
    check_layout(&options->source);
    check_layout(&options->target);
    options->source.temp_dir = options->target.temp_dir = options->resources.temp_dir;
    map_names(options);
    settle_spelling(options);
}

void options_require_key(const struct options *options)
{
    if (!options->rules.key.count)
        fail_usage("name the key columns with --key");
}

struct input *options_input_of(char *const *operands)
{
    size_t count = 0;
    while (operands[count])
        count++;
    return input_open_all(operands, count);
}

struct reader *options_read(const struct options *options, struct input *input)
{
    struct strings wanted = rules_key_names(&options->rules);
    struct reader *reader = reader_open(input, &options->source, &wanted);
    rules_require(&options->rules, &reader->columns);
    return reader;
}

struct reader *options_open_input(const struct options *options, const char *path)
{
    return options_read(options, input_open(path));
}

struct reader *options_open_table_input(const struct options *options, char *const *operands)
{
    struct reader *reader = options_read(options, options_input_of(operands));
    spelling_require_use(reader, &options->rules);
    spelling_watch(reader, &options->rules, false);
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
    spelling_require_use(join.source.reader, &options->rules);
    spelling_require_use(join.target.reader, &options->rules);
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
