/* The options of the programs that load a table, each declared once. */
#ifndef DL_LOAD_OPTIONS_H
#define DL_LOAD_OPTIONS_H

#include "common/options.h"
#include "sync/sync.h"

enum { EXIT_WOULD_CHANGE = 3 };

struct load_options {
    struct load_settings settings;
    bool dry_run, by_whole_rows, create;
    enum new_columns new_columns;
    uint32_t lock_milliseconds;
    const char *reject_path, *state_folder;
    struct row_limit reject_limit;
};

/* These go with a struct load_options. */
extern const struct cli_option table_options[], scope_options[], change_options[],
    history_options[], brake_options[], fit_options[], dry_run_options[], lock_options[],
    check_options[], reject_options[], reject_limit_options[], state_options[], whole_row_options[],
    create_options[], new_column_options[];

/* Checks them, and ties them to the options that every program has. */
void load_options_settle(struct load_options *load, const struct options *options);

/* What they say of a sync. Both must last as long as it does. */
struct sync load_options_sync(const struct load_options *load, const struct options *options);

/* The part of that which an export needs. */
void load_options_check_scope(const struct load_options *load);

/* Says, even when nobody is watching, that deletes were left out. */
void notice_deletes_left_out(uint64_t count);

#endif
