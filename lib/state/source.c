#include "state/source.h"

#include <regex.h>

#include "db/catalog.h"

static bool is_ordered(const char *query)
{
    regex_t order_by;
    if (!query)
        return false;
    if (regcomp(&order_by, "order[[:space:]]+by", REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return true;
    bool is_found = regexec(&order_by, query, 0, NULL, 0) == 0;
    regfree(&order_by);
    return is_found;
}

struct input *source_read(struct connection *connection, const struct export *export,
                          const struct table *table, const char *folder, struct state **state)
{
    *state = NULL;
    if (folder && is_ordered(export->query))
        notice("%s is read in full, since a state does not keep the order of its rows",
               export->name);
    else if (folder)
        *state =
            state_new(connection, export,
                      &(struct state_request){folder, format("source %s", export->from), table,
                                              table ? table_choose_key(table, &table->columns, NULL)
                                                    : (struct strings){0}});
    if (!*state)
        return export_input(connection, export);
    struct input *rows = state_read(*state);
    state_save(*state);
    return rows;
}
