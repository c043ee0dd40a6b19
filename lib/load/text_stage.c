#include "load/text_stage.h"

#include "load/expressions.h"
#include "load/judge.h"
#include "load/order.h"
#include "load/stage.h"
#include "load/temporary.h"

static const char *compose(const struct load *load, const char *question, const char *prefix)
{
    struct pairings pairings = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *both[] = {each->staged, each->staged_old};
        for (size_t i = 0; i < COUNT_OF(both); i++)
            if (both[i])
                APPEND(&pairings,
                       (struct pairing){each->name, format("%s%s", prefix, both[i]), both[i],
                                        each->type.kind == TYPE_BINARY ? "bytes" : "text"});
    }
    return facts_compose(load->steps, load->parts, with_allowances(load, question), &pairings,
                         strlen(", "));
}

void text_stage_create(struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct statements *statements = dialect->statements;
    const char *text =
        statements->text_stage_type ? statements->text_stage_type : dialect->declarations->text;
    struct strings columns = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *both[] = {each->staged, each->staged_old};
        const char *type = each->type.kind == TYPE_BINARY ? dialect->declarations->binary : text;
        for (size_t i = 0; i < COUNT_OF(both); i++)
            if (both[i])
                APPEND(&columns, format("%s %s NULL", both[i], type));
    }
    APPEND(&columns,
           judge_given_columns(load, format("{staged} %s NULL", dialect->declarations->text)));
    load->text_stage = load_temporary(load, "text");
    steps_statement(load->steps,
                    SQL(load, statements->create_text_stage, {"name", load->text_stage},
                        {"line_index", stage_line_index(load)},
                        {"columns", join_strings(&columns, ",\n  ")}));
    if (!dialect->takes_rows_as_text)
        return;
    steps_statement(load->steps, SQL(load, statements->create_stage,
                                     {"columns", column_list(load, "x.{column}", NULL)}));
    steps_statement(load->steps, compose(load, dialect->questions->typed_declaration,
                                         fill_template(statements->add_to_stage, load->parts)));
}

/* Finding the line takes savepoints, and so a transaction. */
static void convert_or_name_lines(struct load *load, const char *statement)
{
    struct steps *steps = load->steps;
    bool is_outside = !steps->is_begun && load->dialect->statements->begin_briefly;
    steps_statement(steps, is_outside ? load->dialect->statements->begin_briefly : NULL);
    steps_change(steps, &(struct trial){{&(struct change){statement}, 1},
                                        .arrange = order_of_conversions,
                                        .load = load,
                                        .origin = load->origin,
                                        .rejects = load->settings->rejects,
                                        .kind = bad_value_kind(load),
                                        .only_converts = true});
    steps_statement(steps, is_outside ? "COMMIT" : NULL);
}

void text_stage_convert(struct load *load)
{
    const char *converted = compose(load, load->dialect->questions->typed_conversion, "s.");
    const char *given = judge_given_columns(load, "{staged}");
    const char *statement =
        SQL(load,
            "INSERT INTO {stage} (dl_op, dl_line, {names})\n  SELECT dl_op, dl_line, {names} FROM\n"
            "  (SELECT dl_op, dl_line, {converted} FROM {text} s WHERE 1 = 1{more_tests}) s",
            {"more_tests", load->steps->is_run ? STEP_MORE_TESTS : ""},
            {"names", LIST_OF(stage_column_list(load, "{staged}", "{staged}"), given)},
            {"converted", LIST_OF(converted, given)}, {"text", load->text_stage});
    if (load->steps->is_run)
        convert_or_name_lines(load, statement);
    else
        steps_statement(load->steps, statement);
    if (load->settings->witnesses) /* more rows may come */
        steps_statement(load->steps, format("DELETE FROM %s", load->text_stage));
}
