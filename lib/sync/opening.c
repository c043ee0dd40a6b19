#include "sync/opening.h"

#include <unistd.h>

struct run *opening_connect(const struct database *database, struct purpose purpose,
                            const struct resources *resources)
{
    bool is_missing = database->path && access(database->path, F_OK) != 0;
    if (is_missing && !purpose.may_create)
        fail("there is no SQLite file %s\nto make one, give --create", quoted(database->path));
    if (is_missing && (purpose.writes_script || purpose.is_dry_run || purpose.only_compares))
        return NULL;
    enum access access = purpose.writes_script   ? ACCESS_READ
                         : purpose.only_compares ? ACCESS_COMPARE
                         : purpose.may_create    ? ACCESS_CREATE
                                                 : ACCESS_WRITE;
    return run_new(connection_open(database, access), resources);
}
