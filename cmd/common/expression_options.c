#include "common/expression_options.h"

#include "spelling/spelling.h"

#define OWN(...) OPTION(struct expression_options, __VA_ARGS__)

const struct cli_option expression_options[] = {
    OWN("var", 0, "NAME=VALUE", set_bindings, settings.variables, "sets @[User::NAME]"),
    OWN("reject", 0, "FILE", set_text, reject_path, "takes the rows that fail, with the reason"),
    OWN("unmarked", 0, NULL, set_flag, settings.is_unmarked,
        "add no _partial column when rows are set aside"),
    {0},
};

void set_named_expression(void *field, const char *value, const char *option)
{
    struct renames binding = {0};
    set_bindings(&binding, value, option);
    named_exprs_add(field, option, binding.items->from, binding.items->to);
}

void set_expression(void *field, const char *value, const char *option)
{
    named_exprs_add(field, option, NULL, value);
}

void expression_options_settle(struct expression_options *own, const struct options *options,
                               struct output **main)
{
    own->settings.rules = &options->rules;
    own->settings.temp_dir = options->resources.temp_dir;
    own->settings.threads = options->resources.threads;
    own->settings.rejects = options_open_table(own->reject_path, main);
}

struct reader *expression_options_open_input(const struct options *options, char *const *operands,
                                             const struct strings *used)
{
    struct reader *reader = reader_open(options_input_of(operands), &options->source, used);
    reader->syntax.skip_empty_rows = false; /* with no key, a row of NULLs is a row */
    spelling_require_use(reader, &options->rules);
    return reader;
}
