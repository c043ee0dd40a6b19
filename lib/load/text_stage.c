#include "load/text_stage.h"

#include "load/expressions.h"

static const char *compose(const struct load *load, const char *question, const char *prefix)
{
    struct pairings pairings = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *both[] = {each->staged, each->staged_old};
        for (size_t i = 0; i < COUNT_OF(both); i++)
            if (both[i])
                APPEND(&pairings,
                       (struct pairing){each->name, format("%s%s", prefix, both[i]), both[i]});
    }
    return facts_compose(load->steps, load->parts, question, &pairings, strlen(", "));
}

void text_stage_create(struct load *load)
{
    const struct dialect *dialect = load->dialect;
    const struct statements *statements = dialect->statements;
    struct strings columns = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *both[] = {each->staged, each->staged_old};
        const char *type = each->type.kind == TYPE_BINARY ? dialect->declarations->binary
                                                          : dialect->declarations->text;
        for (size_t i = 0; i < COUNT_OF(both); i++)
            if (both[i])
                APPEND(&columns, format("%s %s NULL", both[i], type));
    }
    load->text_stage = load_temporary(load, "text");
    steps_statement(load->steps,
                    SQL(load, statements->create_text_stage, {"name", load->text_stage},
                        {"columns", join_strings(&columns, ",\n  ")}));
    steps_statement(load->steps, SQL(load, statements->create_stage,
                                     {"columns", column_list(load, "x.{column}", NULL)}));
    steps_statement(load->steps, compose(load, dialect->questions->typed_declaration,
                                         fill_template(statements->add_to_stage, load->parts)));
}

void text_stage_convert(const struct load *load)
{
    const char *converted = compose(load, load->dialect->questions->typed_conversion, "s.");
    const char *statement =
        SQL(load,
            "INSERT INTO {stage} (dl_op, dl_line, {names})\n  SELECT dl_op, dl_line, {names} FROM\n"
            "  (SELECT dl_op, dl_line, {converted} FROM {text} s) s",
            {"names", stage_column_list(load, "{staged}", "{staged}")}, {"converted", converted},
            {"text", load->text_stage});
    steps_statement(load->steps, statement);
}
