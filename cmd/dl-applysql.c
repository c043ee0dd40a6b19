/* dl-applysql: turns a delta into a SQL script. */
#include "common/load_options.h"
#include "delta/folder.h"
#include "io/stats.h"
#include "script/client.h"

static const struct cli_command command = {
    "dl-applysql",
    "-t TABLE [-k KEY] [OPTION]... [FILE]",
    "Prints a script that applies a delta in one checked transaction, or changes nothing.",
    "  dl-diff -k id new.csv old.csv | dl-applysql -t customer -k id | psql mydb\n"
    "  dl-applysql --dialect sqlite -t customer -k id --apply-deletes delta.csv | sqlite3 "
    "shop.db\n",
    0,
    1};

/* An error to each of the four clients. */
static const char failure_in_any_dialect[] =
    "\\set ON_ERROR_STOP on\n:on error exit\ndeltaload failed;\nROLLBACK;\nGO\n";

struct own {
    const struct engine *engine;
    enum op op;
};

static void set_dialect(void *field, const char *value, const char *option)
{
    if (!(*(const struct engine **)field = engine_named(value)))
        fail_usage("%s must be postgres, sqlite, mysql or sqlserver, not %s", option,
                   quoted(value));
}

static void set_op(void *field, const char *value, const char *option)
{
    static const char *const words[] = {"insert", "update", "delete", "upsert", NULL};
    *(enum op *)field = OP_INSERT + choose(value, words, option);
}

static const struct cli_option own_options[] = {
    OPTION(struct own, "dialect", 0, "NAME", set_dialect, engine,
           "postgres (default), sqlite, mysql or sqlserver"),
    OPTION(struct own, "op", 0, "OP", set_op, op,
           "for a plain table: insert, update, delete, upsert"),
    {0},
};

/* Bad usage must fail the client too, so the dialect is needed before the options are parsed. */
static const char *failure_script(char **argv)
{
    const struct engine *engine = *engines;
    for (; *argv; argv++) {
        const char *equals = strchr(*argv, '=');
        if (strncmp(*argv, "--dia", strlen("--dia")) == 0)
            engine = equals ? engine_named(equals + 1) : argv[1] ? engine_named(argv[1]) : NULL;
    }
    return engine ? engine->client->failure : failure_in_any_dialect;
}

static void count(const struct load *load)
{
    uint64_t left_out = 0;
    for (enum op op = OP_INSERT; op < OP_COUNT; op++) {
        if (op != OP_UPSERT || load->staged[op])
            *stats_counter(op_name(op)) = load->staged[op];
        left_out += load->left_out[op];
    }
    *stats_counter("ignored") = left_out;
    notice_deletes_left_out(load->left_out[OP_DELETE]);
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct load_options load_options = {0};
    struct own own = {.engine = *engines};
    struct cli_group groups[] = {
        {table_options, &load_options, .heading = "The load"},
        {key_options, &options},
        {own_options, &own},
        {change_options, &load_options},
        {dry_run_options, &load_options, .heading = "Safety"},
        {brake_options, &load_options},
        {expect_options, &options},
        {lock_options, &load_options},
        {scope_options, &load_options, .heading = "Part of a table, and history"},
        {history_options, &load_options},
        {rule_options, &options, .heading = "Columns and values"},
        {fit_options, &load_options},
        {layout_options, &options.source, .heading = "Input format"},
        {output_options, &options, .heading = "Output"},
        {stats_options, &options},
        {0},
    };
    struct output *standard = output_open(NULL);
    standard->ending = failure_script(argv);
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    load_options_settle(&load_options, &options);
    struct load_settings *settings = &load_options.settings;
    settings->op = own.op;
    if (!settings->table.name)
        fail_usage("name the table with --table");
    if (own.op != OP_INSERT || scope_has_history(&settings->scope))
        options_require_key(&options);

    struct output *out = output_open(options.output_path);
    standard->ending = NULL;
    struct script *script = script_open(own.engine, out, load_options.lock_milliseconds);
    struct strings wanted = rules_key_names(&options.rules);
    struct reader *delta = delta_open(operands[0], &options.source, &wanted);
    struct load *load = load_begin(&script->steps, 0, settings, &delta->columns);
    if (!own.op) {
        delta->needs_final_newline = true;
        delta->max_record_bytes = MAX_PAIR_BYTES;
    }
    load_stage_all(load, delta);
    count(load);
    loads_apply(&script->steps, &load, 1, load_options.dry_run);
    /* Once the script is whole its client may commit, so nothing after that may fail. */
    stats_prepare();
    script_close(script, !load_options.dry_run);
    cli_finish();
    return EXIT_SUCCESS;
}
