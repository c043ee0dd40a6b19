/* dl-migrate: moves many tables to many databases, as a plan says. */
#include "base/location.h"
#include "common/load_options.h"
#include "io/decode.h"
#include "io/stats.h"
#include "migrate/snapshot.h"
#include "state/state.h"

static const struct cli_command command = {
    "dl-migrate",
    "PLAN --from DATABASE|DIR --to DATABASE... [OPTION]... | --init DATABASE",
    "Sends the tables in PLAN to each target, in one transaction per target.",
    "  dl-migrate --init central.db > plan.csv\n"
    "  dl-migrate plan.csv --from central.db --to north.db south.db --stats report.json\n"
    "  dl-migrate move.csv --from \"$OLD\" --to \"$NEW\" --param 1234\n",
    0,
    SIZE_MAX};

enum { DEFAULT_JOBS = 4 };

struct own {
    struct migration migration;
    char *from, *init;
    struct strings to;
    const char *targets_path, *parameter;
    uint32_t lock_milliseconds;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("from", 0, "DATABASE|DIR", set_text, from, "the source, or a folder of TABLE.csv files"),
    OWN("to", 0, "DATABASE...", set_texts, to, "the targets"),
    OWN("targets", 0, "FILE", set_text, targets_path, "more targets, one to a line"),
    OWN("param", 0, "VALUE", set_text, parameter, "the value of each ? in the plan"),
    OWN("jobs", 0, "N", set_positive, migration.jobs, "targets at once; default: 4"),
    OWN("no-delete", 0, NULL, set_flag, migration.no_delete, "delete nothing"),
    OWN("no-load", 0, NULL, set_flag, migration.no_load, "insert and update nothing"),
    OWN("script", 0, "DIR", set_text, migration.script_folder,
        "save each target's SQL in place of running it"),
    OWN("init", 0, "DATABASE", set_text, init, "write a plan for this database's tables"),
    {0},
};

static void add_target(struct own *own, char *text)
{
    struct migration *migration = &own->migration;
    struct database *database = database_parse(text);
    database->lock_milliseconds = own->lock_milliseconds;
    for (size_t i = 0; i < migration->targets.count; i++)
        if (strcmp(migration->targets.items[i].database->label, database->label) == 0)
            fail_usage("%s is a target twice", quoted(database->label));
    APPEND(&migration->targets, (struct target){database});
}

static void add_listed_targets(struct own *own, const char *path)
{
    struct input *input = input_open(path);
    struct stream *text = decode_text(&input->stream, input->name, NULL);
    struct span all = stream_peek(text, 16 * MIB);
    if (!text->ended)
        fail("%s is too long to be a list of databases", input->name);
    char *rest = alloc_string(all);
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        struct span name = span_trim(span_of(line));
        if (name.size && *name.data != '#')
            add_target(own, alloc_string(name));
    }
}

static void migrate_and_report(struct migration *migration, struct output *out)
{
    size_t verdicts[VERDICTS] = {0}, count = migration->targets.count;
    bool commits = !migration->dry_run && !migration->script_folder && !migration->only_compares;
    /* A report that cannot be written must stop the run before any target is changed. */
    report_heading(migration, &out->pending);
    output_flush(out);
    stats_prepare();
    if (commits)
        diag_commit_begins();
    migrate(migration, verdicts);
    if (commits && verdicts[VERDICT_DONE] == count)
        diag_commit_done(EXIT_SUCCESS);
    else if (!verdicts[VERDICT_UNKNOWN])
        diag_commit_refused();
    stats_add_json(report_as_json(migration));
    report_as_table(migration, &out->pending);
    outputs_finish();
    if (verdicts[VERDICT_DONE] < count)
        fail("%zu of %zu targets failed\nfix the cause, and run again to finish the job",
             count - verdicts[VERDICT_DONE], count);
}

/* The command line's options, and then the row's own. */
static struct sync sync_of_row(const struct plan *plan, const struct entry *entry,
                               const struct options *of_run)
{
    struct options *options = NEW(struct options);
    struct load_options *load = NEW(struct load_options);
    *options = (struct options){.resources = of_run->resources, .join_type = JOIN_FULL};
    struct cli_group of_table[] = {
        {key_options, options},
        {change_options, load},
        {partial_options, options},
        {new_column_options, load},
        {whole_row_options, load},
        {brake_options, load},
        {reject_limit_options, load},
        {expect_options, options},
        {scope_options, load},
        {history_options, load},
        {compare_options, options},
        {rule_options, options},
        {fit_options, load},
        {duplicate_options, options},
        {layout_options, &options->source, &options->source},
        {0},
    };
    struct cli_group of_all[] = {
        {check_options, load}, {reject_options, load}, {state_options, load}, {0}};
    const char *where = location_text(plan->name, entry->line);
    cli_parse_more(of_all, "", where);
    cli_parse_more(of_table, entry->options ? entry->options : "", where);
    options_settle_table(options);
    load_options_settle(load, options);
    struct sync sync = load_options_sync(load, options);
    sync.extract = NEW(struct extract);
    sync.extract->layout = &options->source;
    return sync;
}

static void run(struct own *own, char **operands, const struct options *options, struct output *out)
{
    struct migration *migration = &own->migration;
    for (size_t i = 0; i < own->to.count; i++)
        add_target(own, (char *)own->to.items[i]);
    for (char **more = operands + 1; *more; more++)
        add_target(own, *more);
    struct stat status;
    migration->source =
        stat(own->from, &status) == 0 && S_ISDIR(status.st_mode) ? NULL : database_parse(own->from);
    if (own->targets_path)
        add_listed_targets(own, own->targets_path);
    if (!migration->targets.count)
        fail_usage("name the targets with --to or --targets");

    migration->resources = options->resources;
    migration->plan = plan_read(operands[0], own->parameter);
    migration->syncs = NEW_ARRAY(struct sync, migration->plan.count);
    for (size_t i = 0; i < migration->plan.count; i++) {
        migration->syncs[i] = sync_of_row(&migration->plan, &migration->plan.items[i], options);
        migrate_check_entry(migration, i);
    }
    state_make_folder(migration->syncs->state_folder);
    migration->is_live = migrate_may_be_live(migration);
    if (!migration->source)
        snapshot_of_folder(migration, own->from);
    else if (!migration->is_live)
        snapshot_of_database(migration);
    migrate_and_report(migration, out);
}

int main(int argc, char **argv)
{
    struct options options = {0};
    struct load_options load = {0};
    struct own own = {.migration.jobs = DEFAULT_JOBS};
    struct cli_group groups[] = {
        {own_options, &own, .heading = "The run"},
        {create_options, &load},
        {new_column_options, &load},
        {state_options, &load},
        {dry_run_options, &load, .heading = "Review and safety"},
        {check_options, &load},
        {brake_options, &load},
        {reject_options, &load},
        {reject_limit_options, &load},
        {lock_options, &load},
        {fit_options, &load, .heading = "Values, and input format"},
        {date_options, &options},
        {layout_options, &options.source},
        {output_options, &options, .heading = "Output and resources"},
        {stats_options, &options},
        {resource_options, &options},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    load_options_settle(&load, &options);
    own.migration.only_compares = load.settings.only_compares;
    own.migration.create = load.create;
    own.migration.dry_run = load.dry_run;
    own.migration.reject_folder = load.reject_path;
    own.lock_milliseconds = load.lock_milliseconds;
    if (own.migration.script_folder && (load.reject_path || load.settings.only_compares))
        fail_usage(
            "--script cannot go with --check or --reject, which need the database's answers");
    if (own.init ? operands[0] || own.from || own.to.count || own.targets_path
                 : !operands[0] || !own.from || (operands[1] && !own.to.count))
        fail_usage("give a plan with --from and --to, or else --init alone");

    struct output *out = output_open(options.output_path);
    if (own.init) {
        plan_write_initial(connection_open(database_parse(own.init), ACCESS_READ), out);
    } else {
        out->ending = NULL;
        run(&own, operands, &options, out);
    }
    cli_finish_quietly();
    return load.settings.only_compares && report_has_changes(&own.migration) ? EXIT_WOULD_CHANGE
                                                                             : EXIT_SUCCESS;
}
