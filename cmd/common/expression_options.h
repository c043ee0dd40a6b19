/* The options of the programs that take expressions, each declared once. */
#ifndef DL_EXPRESSION_OPTIONS_H
#define DL_EXPRESSION_OPTIONS_H

#include "common/options.h"
#include "flow/rowwise.h"

struct expression_options {
    struct rowwise_settings settings;
    const char *reject_path;
};

/* These go with a struct expression_options. */
extern const struct cli_option expression_options[];

/* For a struct named_exprs: NAME=EXPR, and EXPR alone. */
setter set_named_expression, set_expression;

/* Opens the file of rejects, which may take the place of *main. */
void expression_options_settle(struct expression_options *own, const struct options *options,
                               struct output **main);
/* The only input, with its header found by the columns that are used. */
struct reader *expression_options_open_input(const struct options *options, char *const *operands,
                                             const struct strings *used);

#endif
