#include "engines/engine.h"

#define ENGINES(each) each(postgres) each(sqlite) each(mysql) each(sqlserver)

#define DECLARE(name) extern const struct engine name##_engine;
#define LIST(name) &name##_engine,

ENGINES(DECLARE)
const struct engine *const engines[] = {ENGINES(LIST) NULL};

const struct engine *engine_named(const char *name)
{
    for (const struct engine *const *each = engines; *each; each++)
        for (const char *const *known = (*each)->names; *known; known++)
            if (strcasecmp(name, *known) == 0)
                return *each;
    return NULL;
}

const struct engine *engine_of_files(void)
{
    const struct engine *const *each = engines;
    while (!(*each)->is_in_a_file)
        each++;
    return *each;
}
