/* The options that several programs take, each declared once. */
#ifndef DL_OPTIONS_H
#define DL_OPTIONS_H

#include "common/cli.h"
#include "common/values.h"
#include "delta/split.h"
#include "join/join.h"

#define OPTION(type, name, letter, argument, set, field, help)                                     \
    {                                                                                              \
        name, letter, argument, set, offsetof(type, field), help                                   \
    }

struct options {
    struct rules rules;
    struct layout source, target; /* a program with one input uses `source` */
    struct resources resources;
    enum duplicates duplicates;
    enum join_type join_type;
    struct affix affix;
    struct split_settings split;
    const char *table_paths[OP_DELETE + 1];
    const char *output_path, *stats_path;
    bool exit_code;
    bool has_own_target_times; /* they are not twins of the source's, so no format is shared */
};

/* These go with a struct options. */
extern const struct cli_option key_options[], rule_options[], date_options[],
    target_spelling_options[], exit_code_options[], duplicate_options[], join_type_options[],
    affix_options[], compare_options[], partial_options[], table_output_options[],
    resource_options[], output_options[], stats_options[], expect_options[];
/* These go with a struct layout. */
extern const struct cli_option layout_options[];

/* Call once the command line is parsed. */
void options_settle(struct options *options);
/* The part of that which is about one table. */
void options_settle_table(struct options *options);
/* Gives columns that --map renames their new names. */
void options_map_names(const struct options *options, struct strings *names);
void options_require_key(const struct options *options);

/* All the operands, which end with NULL, as one input; standard input if there are none. */
struct input *options_input_of(char *const *operands);
/* The only input, with its header found by the key. */
struct reader *options_read(const struct options *options, struct input *input);
struct reader *options_open_input(const struct options *options, const char *path);
/* Likewise from all the operands, with its numbers and dates read as the rules say. */
struct reader *options_open_table_input(const struct options *options, char *const *operands);
/* Two inputs, as the sides of a join that lacks only its router. */
struct join options_open_join(const struct options *options, const char *source,
                              const char *target);
/* A further output, if `path` is not NULL. Given as "-", it takes the place of *main. */
struct output *options_open_table(const char *path, struct output **main);
struct split_outputs options_open_split_outputs(const struct options *options);

/* For a run that succeeded, and counted inserts, updates and deletes. */
int options_exit_status(const struct options *options);

#endif
