#include "common/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "common/values.h"
#include "csv/scan.h"
#include "io/claim.h"
#include "io/fd.h"
#include "io/output.h"
#include "io/stats.h"

enum { FIRST_CODE = 256, HELP_COLUMN = 28 };

/* One spelling of an option, and the one or two settings that it goes to. */
struct binding {
    const struct cli_option *option;
    const char *name;
    void *settings[2];
    bool is_one_sided;
};

struct bindings {
    struct binding *items;
    size_t count, capacity;
};

struct use {
    const struct binding *binding;
    const char *value;
};

struct uses {
    struct use *items;
    size_t count, capacity;
};

static struct strings arguments;
static struct uses command_line;

static bool has_target(const struct cli_group *group)
{
    return group->target_settings && group->target_settings != group->settings;
}

static struct bindings bind_options(const struct cli_group *groups)
{
    struct bindings all = {0};
    for (const struct cli_group *group = groups; group->options; group++)
        for (const struct cli_option *option = group->options; option->name; option++) {
            APPEND(&all, (struct binding){
                             option,
                             option->name,
                             {group->settings, has_target(group) ? group->target_settings : NULL},
                             false});
            if (!group->target_settings)
                continue;
            APPEND(&all, (struct binding){
                             option, format("source-%s", option->name), {group->settings}, true});
            if (has_target(group))
                APPEND(&all, (struct binding){option,
                                              format("target-%s", option->name),
                                              {group->target_settings},
                                              true});
        }
    return all;
}

static void add_option_help(struct buf *out, const struct cli_option *option)
{
    size_t start = out->size;
    buf_add_text(out, option->letter ? format("  -%c, ", option->letter) : "  ");
    buf_printf(out, "--%s %s", option->name, option->argument ? option->argument : "");
    size_t width = out->size - start;
    buf_add_repeated(out, ' ', width < HELP_COLUMN ? HELP_COLUMN - width : 2);
    buf_printf(out, "%s\n", option->help);
}

static const char *help_text(const struct cli_command *command, const struct cli_group *groups)
{
    struct buf out = {0};
    buf_printf(&out, "usage: %s %s\n%s\n%s", command->name, command->synopsis, command->purpose,
               groups->heading ? "" : "\n");
    for (const struct cli_group *group = groups; group->options; group++) {
        if (group->heading)
            buf_printf(&out, "\n%s:\n", group->heading);
        if (has_target(group))
            buf_add_text(&out, "\nFor both inputs, or as --source-... or --target-... for one:\n");
        for (const struct cli_option *option = group->options; option->name; option++)
            add_option_help(&out, option);
    }
    buf_printf(&out, "\nExamples:\n%s", command->examples);
    return buf_string(&out);
}

static noreturn void print_and_exit(const char *text)
{
    struct output *out = output_open(NULL);
    out->ending = NULL;
    buf_add_text(&out->pending, text);
    outputs_finish();
    exit(EXIT_SUCCESS);
}

static const struct binding *find_binding(const struct bindings *all, int code)
{
    for (size_t i = 0; i < all->count; i++)
        if (code == FIRST_CODE + (int)i || (code && code == all->items[i].option->letter))
            return &all->items[i];
    return NULL;
}

static noreturn void fail_option(const struct bindings *all, int code, const char *word)
{
    word = alloc_string((struct span){word, strcspn(word, "=")}); /* its value may be a secret */
    const struct binding *binding = find_binding(all, optopt);
    if (binding)
        fail_usage("--%s %s", binding->name, code == ':' ? "needs a value" : "takes no value");
    fail_usage("unknown option %s",
               quoted(optopt && optopt < FIRST_CODE ? format("-%c", optopt) : word));
}

static void apply(struct use use)
{
    const struct binding *binding = use.binding;
    for (size_t i = 0; i < COUNT_OF(binding->settings) && binding->settings[i]; i++)
        binding->option->set((char *)binding->settings[i] + binding->option->offset, use.value,
                             format("--%s", binding->name));
}

/* Falling back in silence would let a test or a timing pass for one of another scanner. */
static void check_scanner(void)
{
    const char *wanted = getenv(SCANNER_VARIABLE);
    if (!wanted || !*wanted || strcmp(wanted, scanner->name) == 0)
        return;
    struct strings names = {0};
    for (const struct scanner *const *each = scanners; *each; each++)
        if ((*each)->is_supported())
            APPEND(&names, (*each)->name);
    fail_usage(SCANNER_VARIABLE " is %s, but this CPU's scanners are: %s", quoted(wanted),
               join_strings(&names, ", "));
}

/* Leaves optind at the operands. `command` is NULL where there is no --help. */
static struct uses read_options(const struct cli_command *command, const struct cli_group *groups,
                                const struct bindings *all, int argc, char **argv)
{
    struct option *longs = NEW_ARRAY(struct option, all->count + 3);
    struct buf shorts = {0};
    buf_add_text(&shorts, command ? ":h" : ":");
    for (size_t i = 0; i < all->count; i++) {
        const struct cli_option *option = all->items[i].option;
        longs[i] =
            (struct option){all->items[i].name, !!option->argument, NULL, FIRST_CODE + (int)i};
        if (option->letter && !all->items[i].is_one_sided)
            buf_printf(&shorts, "%c%s", option->letter, option->argument ? ":" : "");
    }
    if (command) {
        longs[all->count] = (struct option){"help", no_argument, NULL, 'h'};
        longs[all->count + 1] = (struct option){"version", no_argument, NULL, 'V'};
    }
    struct uses uses = {0};
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, buf_string(&shorts), longs, NULL)) != -1;) {
        if (command && code == 'h')
            print_and_exit(help_text(command, groups));
        if (command && code == 'V')
            print_and_exit(format("%s (deltaload) " DL_VERSION "\n", command->name));
        struct use use = {find_binding(all, code), optarg};
        if (!use.binding)
            fail_option(all, code, argv[optind - 1]);
        APPEND(&uses, use);
    }
    free(longs);
    return uses;
}

/* An option for one side overrides the same for both, wherever it stands. */
static void apply_all(struct uses uses)
{
    for (int is_one_sided = 0; is_one_sided <= 1; is_one_sided++)
        for (size_t i = 0; i < uses.count; i++)
            if (uses.items[i].binding->is_one_sided == is_one_sided)
                apply(uses.items[i]);
}

void cli_parse_more(const struct cli_group *groups, const char *text, const char *where)
{
    const char *program = diag_program();
    struct bindings all = bind_options(groups);
    for (const struct use *use = command_line.items; use < command_line.items + command_line.count;
         use++)
        for (size_t i = 0; i < all.count; i++)
            if (strcmp(all.items[i].name, use->binding->name) == 0)
                apply((struct use){&all.items[i], use->value});
    diag_start(format("%s: %s", program, where));
    struct strings words = {0};
    APPEND(&words, program);
    strings_add_all(&words, words_of(text));
    apply_all(read_options(NULL, groups, &all, (int)words.count, (char **)words.items));
    if ((size_t)optind < words.count)
        fail_usage("%s is not an option, nor the value of one", quoted(words.items[optind]));
    diag_start(program);
}

char **cli_parse(const struct cli_command *command, const struct cli_group *groups, int argc,
                 char **argv)
{
    fd_reserve_standard();
    diag_start(command->name);
    check_scanner();
    struct bindings all = bind_options(groups);
    command_line = read_options(command, groups, &all, argc, argv);
    for (size_t i = 0; i < command_line.count; i++)
        if (command_line.items[i].value)
            APPEND(&arguments, command_line.items[i].value);
    apply_all(command_line);

    size_t operands = (size_t)(argc - optind);
    if (operands < command->fewest_operands || operands > command->most_operands)
        fail_usage("too %s arguments\nusage: %s %s",
                   operands > command->most_operands ? "many" : "few", command->name,
                   command->synopsis);
    claim_descriptor(STDIN_FILENO, "standard input", CLAIM_INPUT);
    for (char **operand = argv + optind; *operand; operand++) {
        APPEND(&arguments, *operand);
        claim_path(*operand, CLAIM_INPUT);
    }
    return argv + optind;
}

void cli_refuse(const struct cli_option *options, const char *reason)
{
    for (size_t i = 0; i < command_line.count; i++)
        for (const struct cli_option *option = options; option->name; option++)
            if (command_line.items[i].binding->option == option)
                fail_usage("--%s %s", option->name, reason);
}

const struct strings *cli_arguments(void)
{
    return &arguments;
}

void cli_finish_quietly(void)
{
    outputs_finish();
    stats_finish();
}

void cli_finish(void)
{
    cli_finish_quietly();
    const char *counts = stats_summary();
    if (*counts && isatty(STDERR_FILENO))
        notice("%s", counts);
}
