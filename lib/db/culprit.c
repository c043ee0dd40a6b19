/* The lines are halved. A first half that goes in is kept, so all the tries together cost about as
 * much as the change did, and of two rows that clash the later one is found. */
#include "db/culprit.h"

#include <inttypes.h>

#include "db/driver.h"

enum attempt { ATTEMPT_KEPT, ATTEMPT_FAILED_ALIKE, ATTEMPT_FAILED_OTHERWISE, ATTEMPT_ENDED };

static bool is_in_row(const struct step *step, const struct error *error)
{
    return error->kind == ERROR_IN_ROW || (step->only_converts && error->kind == ERROR_OTHER);
}

static enum attempt attempt(struct connection *connection, const char *sql, const struct step *step,
                            const struct error *original, uint64_t first, uint64_t last)
{
    const struct driver *driver = connection->driver;
    const char *lines = format(" AND s.dl_line BETWEEN %" PRId64 " AND %" PRIu64,
                               first ? (int64_t)first : -INT64_MAX, last);
    if (!connection_try(connection, driver->savepoint, NULL))
        return ATTEMPT_ENDED;
    if (connection_try(connection, step_with_tests(sql, lines), NULL))
        return ATTEMPT_KEPT;
    struct error error = connection->error;
    if (!is_in_row(step, &error))
        return ATTEMPT_ENDED;
    bool is_alike = strcmp(error.code, original->code) == 0 &&
                    (!step->rows_are_linked || strcmp(error.message, original->message) == 0);
    /* This fails if the error took the whole transaction with it. */
    if (!connection_try(connection, driver->rollback_to_savepoint, NULL))
        return ATTEMPT_ENDED;
    connection->error = error;
    return is_alike ? ATTEMPT_FAILED_ALIKE : ATTEMPT_FAILED_OTHERWISE;
}

uint64_t culprit_of_change(struct connection *connection, const char *sql, const struct step *step)
{
    struct error original = connection->error;
    uint64_t first = 1, last = step->last_line;
    bool goes_on = is_in_row(step, &original) &&
                   connection_try(connection, connection->driver->rollback_to_savepoint, NULL);
    /* Deletes that we found ourselves are on no line, and may free what another row needs. */
    goes_on = goes_on && attempt(connection, sql, step, &original, 0, 0) == ATTEMPT_KEPT;
    while (goes_on && first <= last) {
        uint64_t middle = first + (last - first) / 2;
        enum attempt result = attempt(connection, sql, step, &original, first, middle);
        if (result == ATTEMPT_FAILED_ALIKE && first == middle)
            return first;
        goes_on = result != ATTEMPT_ENDED;
        if (result == ATTEMPT_FAILED_ALIKE)
            last = middle;
        else
            first = middle + 1;
    }
    connection->error = original;
    return 0;
}
