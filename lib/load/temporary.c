#include "load/temporary.h"

#include "load/expressions.h"

const char *load_temporary(struct load *load, const char *purpose)
{
    const char *name = steps_temporary(
        load->steps, format("dl_%s%zu_%zu", purpose, load->part, load->temporaries.count));
    APPEND(&load->temporaries, name);
    return name;
}

const char *load_copy_rows(struct load *load, const char *purpose, const char *columns,
                           const char *rest)
{
    const char *name = load_temporary(load, purpose);
    steps_statement(load->steps, SQL(load, load->dialect->statements->copy_rows, {"name", name},
                                     {"columns", columns}, {"rest", rest}));
    return name;
}

void load_index(struct load *load, const char *table, const char *columns)
{
    const char *dot = strchr(table, '.');
    const char *name = format("dl_index%zu_%zu", load->part, ++load->indexes_made);
    steps_statement(load->steps,
                    FILL(load->dialect->statements->create_index, {"rows", table},
                         {"columns", columns}, {"bare", dot ? dot + 1 : table}, {"name", name}));
}
