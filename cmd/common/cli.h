/* Command lines. An option is one line in a table, which gives both its parsing and its help. */
#ifndef DL_CLI_H
#define DL_CLI_H

#include "base/diag.h"

struct cli_option {
    const char *name;
    char letter;
    const char *argument; /* NULL if it takes none */
    /* Stores `value` in the field at `offset`; `option` is for messages. */
    void (*set)(void *field, const char *value, const char *option);
    size_t offset;
    const char *help;
};

struct cli_group {
    const struct cli_option *options; /* ends with a NULL name */
    void *settings;
    /* If set, each option applies to both, and has --source- and --target- forms for one. If it is
     * the same as `settings`, there is only a source, and no --target- form. */
    void *target_settings;
    const char *heading; /* in --help, of this group and those after it that have none */
};

struct cli_command {
    const char *name, *synopsis, *purpose, *examples;
    size_t fewest_operands, most_operands;
};

/* Starts the program and returns its operands, followed by NULL. `groups` ends with NULL options.
 * Handles --help and --version, and exits on bad usage. */
char **cli_parse(const struct cli_command *command, const struct cli_group *groups, int argc,
                 char **argv);
/* For options that come in a file, as in a plan's row. Those of the command line that `groups` have
 * are set first, and then those in `text`, which is split as a shell would, with no expansion.
 * `where` starts any message. */
void cli_parse_more(const struct cli_group *groups, const char *text, const char *where);
/* A usage failure if any of these options was given. The reason follows its name. */
void cli_refuse(const struct cli_option *options, const char *reason);
/* Every operand, and every option's value. */
const struct strings *cli_arguments(void);

/* Declares the outputs whole, and reports the counts. */
void cli_finish(void);
/* Likewise, for a program that has printed its counts itself. */
void cli_finish_quietly(void);

#endif
