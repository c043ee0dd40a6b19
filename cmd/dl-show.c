/* dl-show: shows any stream to a person. */
#include "common/options.h"
#include "show/show.h"

static const struct cli_command command = {
    "dl-show",
    "[OPTION]... [FILE]...",
    "Shows a table, a joined stream or a delta. A delta made with --old shows old and new values.",
    "  dl-diff -k id --old new.csv old.csv | dl-show -k id\n"
    "  dl-diff -k id --old new.csv old.csv | dl-show --summary\n"
    "  dl-show -k id --find 235170 delta.csv\n"
    "  dl-show --html -k id -o review.html delta.csv\n",
    0,
    SIZE_MAX};

enum { ROWS_ON_A_PAGE = 10000 };

struct own {
    bool summary, html, names;
    size_t rows, width;
    struct strings selected, ops, sought;
};

#define OWN(...) OPTION(struct own, __VA_ARGS__)

static const struct cli_option own_options[] = {
    OWN("summary", 0, NULL, set_flag, summary, "count the rows, and say why columns change"),
    OWN("html", 0, NULL, set_flag, html, "write one page with the summary and the changes"),
    OWN("names", 0, NULL, set_flag, names, "list the columns, one to a line"),
    OWN("select", 0, "COLS", set_names, selected, "show only the key and these columns"),
    OWN("op", 0, "OP,...", set_names, ops, "show only these operations, such as insert,delete"),
    OWN("find", 0, "VALUE", set_texts, sought, "show only this key; once for each key column"),
    OWN("rows", 'n', "ROWS", set_count, rows, "show only the first ROWS"),
    OWN("width", 0, "N", set_positive, width, "default: the terminal's"),
    {0},
};

int main(int argc, char **argv)
{
    struct options options = {0};
    struct own own = {.rows = SIZE_MAX};
    struct cli_group groups[] = {
        {key_options, &options, .heading = "What to show"},
        {own_options, &own},
        {affix_options, &options},
        {output_options, &options},
        {layout_options, &options.source, .heading = "Input format"},
        {0},
    };
    char **operands = cli_parse(&command, groups, argc, argv);
    options_settle(&options);
    if (options.rules.key.count && own.sought.count > options.rules.key.count)
        fail_usage("--find is given more often than the key has columns");

    struct output *out = output_open(options.output_path);
    struct screen screen = screen_new(out, own.width);
    struct strings key = rules_key_names(&options.rules);
    struct view *view = view_open(options_read(&options, options_input_of(operands)), &key,
                                  &own.selected, options.affix);
    struct pick *pick = pick_new(view, own.ops, own.sought, options.rules.key);
    if (own.html)
        show_page(view, pick, out, own.rows == SIZE_MAX ? ROWS_ON_A_PAGE : own.rows);
    else if (own.names)
        show_names(view, &screen);
    else if (own.summary)
        show_summary(view, pick, &screen);
    else
        show_rows(view, pick, &screen, own.rows);
    outputs_finish();
    if (view->reader->failure)
        fail("%s", view->reader->failure);
    pick_report(pick);
    return EXIT_SUCCESS;
}
