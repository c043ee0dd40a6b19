#include "common/load_options.h"

#include <inttypes.h>

#include "load/moment.h"

#define LOAD(name, letter, argument, set, field, help)                                             \
    OPTION(struct load_options, name, letter, argument, set, settings.field, help)

static void set_table(void *field, const char *value, const char *option)
{
    (void)option;
    *(struct table_name *)field = table_name_parse(value);
}

static void set_row_limit(void *field, const char *value, const char *option)
{
    char *rest;
    struct row_limit limit = {.most = strtod(value, &rest)};
    limit.in_percent = strcmp(rest, "%") == 0;
    limit.in_rows = strspn(value, "0123456789") == strlen(value);
    if (rest == value || !(limit.most >= 0) ||
        !(limit.in_rows || (limit.in_percent && limit.most <= 100)))
        fail_usage("%s needs a number of rows or a share such as 30%%, not %s", option,
                   quoted(value));
    *(struct row_limit *)field = limit;
}

static void set_lock_timeout(void *field, const char *value, const char *option)
{
    enum { MOST_SECONDS = 2000000 };
    char *rest;
    double seconds = strtod(value, &rest);
    if (rest == value || *rest || !(seconds >= 0 && seconds <= MOST_SECONDS))
        fail_usage("%s needs a number of seconds, such as 30 or 0.5, not %s", option,
                   quoted(value));
    /* To a database, 0 may mean for ever. */
    *(uint32_t *)field = MAX((uint32_t)(seconds * 1000), 1);
}

static void set_history(void *field, const char *value, const char *option)
{
    struct strings names = {0};
    set_names(&names, value + (strncmp(value, ",,", 2) == 0 ? 2 : 0), option);
    if (names.count > 3)
        fail_usage("%s takes FROM,TO or FROM,TO,CURRENT or CURRENT alone", option);
    *(struct history *)field = (struct history){
        names.count > 1 ? names.items[0] : NULL, names.count > 1 ? names.items[1] : NULL,
        names.count % 2 ? names.items[names.count - 1] : NULL};
}

static void set_time(void *field, const char *value, const char *option)
{
    struct instant instant;
    if (!instant_parse(span_of(value), NULL, &instant) || !instant.has_date ||
        !instant_is_in_range(&instant))
        fail_usage("%s needs an ISO 8601 date or time, such as 2024-03-31, not %s", option,
                   quoted(value));
    set_text(field, value, option);
}

static void set_open_end(void *field, const char *value, const char *option)
{
    if (strcasecmp(value, "infinity") == 0)
        set_text(field, value, option);
    else
        set_time(field, value, option);
}

/* Only words that the tests for a live row know. */
static void set_flag_values(void *field, const char *value, const char *option)
{
    static const char *const pairs[] = {
        "1,0", "T,F", "True,False", "Y,N", "Yes,No", "Current,Expired",
        "0,1", "F,T", "False,True", "N,Y", "No,Yes", NULL};
    choose(value, pairs, option);
    *(struct strings *)field = (struct strings){0};
    set_names(field, value, option);
}

static void set_new_columns(void *field, const char *value, const char *option)
{
    static const char *const words[] = {"error", "ignore", "add", NULL};
    *(enum new_columns *)field = choose(value, words, option);
}

const struct cli_option table_options[] = {
    LOAD("table", 't', "[SCHEMA.]TABLE", set_table, table, "the table"),
    {0},
};

const struct cli_option scope_options[] = {
    LOAD("where", 0, "SQL", set_text, scope.where, "only the table's rows that meet this"),
    LOAD("soft-delete", 0, "COL", set_text, scope.soft_delete,
         "this flag or time marks a row as deleted"),
    LOAD("history", 0, "FROM,TO[,CURRENT]", set_history, scope.history,
         "these columns keep type 2 history"),
    LOAD("inferred", 0, "COL", set_text, scope.inferred,
         "with --history, this flag marks a placeholder"),
    LOAD("as-of", 0, "TIME", set_time, scope.as_of,
         "when the changes happened; default: now, in UTC"),
    LOAD("flag-values", 0, "SET,CLEAR", set_flag_values, scope.flag_values,
         "for a flag column; default: 1,0"),
    {0},
};

const struct cli_option change_options[] = {
    LOAD("apply-deletes", 0, NULL, set_flag, apply_deletes,
         "else deletes are reported and left out"),
    LOAD("no-insert", 0, NULL, set_flag, no_insert, "leave out the inserts"),
    LOAD("no-update", 0, NULL, set_flag, no_update, "leave out the updates"),
    LOAD("keep", 0, "COLS", set_names, keep, "insert these, but never update them"),
    {0},
};

const struct cli_option history_options[] = {
    LOAD("overwrite", 0, "COLS", set_names, overwrite,
         "with --history, update these in place (type 1)"),
    LOAD("fixed", 0, "COLS", set_names, fixed, "refuse a change to these"),
    LOAD("open-end", 0, "TIME", set_open_end, scope.open_end,
         "a current row's TO, such as 9999-12-31"),
    {0},
};

const struct cli_option brake_options[] = {
    LOAD("max-delete", 0, "N|P%", set_row_limit, delete_limit,
         "default: the greater of 10 and 20%, but not all"),
    {0},
};

const struct cli_option fit_options[] = {
    LOAD("round", 0, NULL, set_flag, fit.may_round, "let a column round a number or a time"),
    LOAD("truncate", 0, NULL, set_flag, fit.may_truncate, "cut text to its column's length"),
    {0},
};

const struct cli_option dry_run_options[] = {
    OPTION(struct load_options, "dry-run", 0, NULL, set_flag, dry_run,
           "do everything, then roll back"),
    {0},
};

const struct cli_option lock_options[] = {
    OPTION(struct load_options, "lock-timeout", 0, "SECONDS", set_lock_timeout, lock_milliseconds,
           "give up if a lock takes longer"),
    {0},
};

const struct cli_option check_options[] = {
    LOAD("check", 0, NULL, set_flag, only_compares, "only compare; exit with 3 if it would change"),
    {0},
};

const struct cli_option reject_options[] = {
    OPTION(struct load_options, "reject", 0, "PATH", set_text, reject_path,
           "set bad rows aside here, and load the rest"),
    {0},
};

const struct cli_option reject_limit_options[] = {
    OPTION(struct load_options, "max-reject", 0, "N|P%", set_row_limit, reject_limit,
           "default: the greater of 10 and 20%, but not all"),
    {0},
};

const struct cli_option whole_row_options[] = {
    OPTION(struct load_options, "whole-rows", 0, NULL, set_flag, by_whole_rows,
           "there is no key: match rows by all their values"),
    {0},
};

const struct cli_option create_options[] = {
    OPTION(struct load_options, "create", 0, NULL, set_flag, create,
           "make a table, or SQLite file, that is missing"),
    {0},
};

const struct cli_option new_column_options[] = {
    OPTION(struct load_options, "new-columns", 0, "WHAT", set_new_columns, new_columns,
           "that the table lacks: error (default), ignore, add"),
    {0},
};

const struct cli_option state_options[] = {
    OPTION(struct load_options, "state", 0, "DIR", set_text, state_folder,
           "remember the rows here, and read only changes"),
    {0},
};

void load_options_check_scope(const struct load_options *load)
{
    const struct scope *scope = &load->settings.scope;
    struct instant end;
    int64_t latest = MAX(scope->as_of ? moment_as_of(scope).seconds : 0, time(NULL));
    if (scope->open_end && instant_parse(span_of(scope->open_end), NULL, &end) &&
        end.seconds < latest + DAY_SECONDS)
        fail_usage("--open-end must be well in the future, as 9999-12-31 is");
    if (scope->inferred && !scope_has_history(scope))
        fail_usage("--inferred needs --history");
    if (scope->soft_delete && scope->flag_values.count && !scope_has_history(scope) &&
        rule_read_bool(span_of(scope->flag_values.items[1])) < 0)
        fail_usage("Current,Expired are --flag-values for --history");
}

void load_options_settle(struct load_options *load, const struct options *options)
{
    struct load_settings *settings = &load->settings;
    settings->rules = &options->rules;
    settings->fit.date_format = options->rules.date_format;
    options_map_names(options, &settings->keep);
    options_map_names(options, &settings->overwrite);
    options_map_names(options, &settings->fixed);
    if (!scope_has_history(&settings->scope) &&
        (settings->overwrite.count || settings->scope.open_end))
        fail_usage("--overwrite and --open-end need --history");
    if (load->by_whole_rows && (options->rules.key.count || scope_columns(&settings->scope).count ||
                                options->split.ignore.count || options->split.compare.count ||
                                options->split.with_old || options->duplicates))
        fail_usage(
            "--whole-rows matches rows by every column, so it takes no --key, --ignore, --compare, "
            "--old, --duplicates, --history or --soft-delete");
    if (!load->reject_path && row_limit_is_given(load->reject_limit))
        fail_usage("--max-reject needs --reject");
    load_options_check_scope(load);
}

struct sync load_options_sync(const struct load_options *load, const struct options *options)
{
    return (struct sync){.settings = load->settings,
                         .split = options->split,
                         .join_type = options->join_type,
                         .duplicates = options->duplicates,
                         .resources = &options->resources,
                         .by_whole_rows = load->by_whole_rows,
                         .new_columns = load->new_columns,
                         .reject_limit = load->reject_limit,
                         .state_folder = load->state_folder};
}

void notice_deletes_left_out(uint64_t count)
{
    if (count)
        notice("%" PRIu64 " delete%s left out; --apply-deletes or --soft-delete applies %s", count,
               count == 1 ? " was" : "s were", count == 1 ? "it" : "them");
}
