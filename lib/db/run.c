#include "db/run.h"

#include <inttypes.h>

#include "base/location.h"
#include "base/text.h"
#include "db/driver.h"
#include "db/trial.h"

#define MOST_CACHE_BYTES (256 * MIB)

/* The first value, or NULL. */
static const char *first_value(const struct answer *answer)
{
    return answer->values.count ? answer->values.items[0] : NULL;
}

static const char *value_of(const struct run *run, const char *expression)
{
    struct answer answer = connection_ask(run->connection, format("SELECT %s", expression));
    return first_value(&answer);
}

static const char *visible(const char *text)
{
    struct buf out = {0};
    text_add_visible(&out, span_of(location_restate(text)));
    return buf_string(&out);
}

static const char *find_reason(const struct run *run, const char *query)
{
    struct answer answer =
        connection_ask(run->connection, steps_first_reason(&run->steps, "message", query));
    if (!answer_rows(&answer))
        return NULL;
    return visible(first_value(&answer) ? first_value(&answer) : "the load was refused");
}

static void reject_rows(const struct run *run, const struct step *step)
{
    struct answer rows = connection_ask(run->connection, step->sql);
    for (size_t i = 0; i < answer_rows(&rows); i++) {
        const char *message = answer_value(&rows, i, "message");
        int64_t line = strtoll(answer_value(&rows, i, "dl_line"), NULL, 10);
        const char *reason = visible(message ? message : "the row was refused");
        if (line <= 0)
            fail("%s", reason);
        rejects_add(step->rejects, (uint64_t)line, REJECT_REFUSED, reason);
    }
    answer_free(&rows);
}

static const char *take_change(const struct run *run, const struct step *step)
{
    const char *sql = join_strings(STRINGS(step->sql, run->connection->driver->count_changes), "");
    return format("%" PRIu64, connection_ask(run->connection, sql).changed);
}

static const char *settle(const struct run *run, const struct step *step)
{
    struct connection *connection = run->connection;
    const struct driver *driver = connection->driver;
    if (!driver->settle || driver->settle(connection))
        return "1";
    struct error error = connection->error;
    if (error.kind == ERROR_IN_ROW && step->is_optional)
        return NULL;
    const char *reason = NULL;
    for (size_t i = 0; error.kind == ERROR_IN_ROW && i < step->explanations.count && !reason; i++)
        reason = find_reason(run, step->explanations.items[i]);
    connection->error = error;
    connection_fail(connection, reason);
}

static struct strings values(struct steps *steps, const char *query, bool is_optional)
{
    const struct run *run = (struct run *)steps;
    struct answer answer = {0};
    if (!is_optional)
        return connection_ask(run->connection, query).values;
    bool is_known = connection_probe(run->connection, steps->is_begun, query, &answer);
    return is_known ? answer.values : (struct strings){0};
}

static const char *run_trial(struct steps *steps, const struct trial *trial)
{
    struct run *run = (struct run *)steps;
    uint64_t counted = run->is_lost ? 0 : trial_run(run->connection, trial, &run->is_lost);
    for (size_t i = 0; i < trial->changes.count; i++)
        if (trial->changes.items[i].is_counted)
            return format("%" PRIu64, counted);
    return NULL;
}

static const char *take(struct steps *steps, const struct step *step)
{
    const struct run *run = (struct run *)steps;
    const char *value;
    if (run->is_lost)
        return "0";
    switch (step->kind) {
    case STEP_STATEMENT:
    case STEP_BEGIN:
        if (step->sql)
            connection_ask(run->connection, step->sql);
        return NULL;
    case STEP_CHANGE:
        return take_change(run, step);
    case STEP_SETTLE:
        return settle(run, step);
    case STEP_CHECK:
        if (step->rejects)
            reject_rows(run, step);
        else if ((value = find_reason(run, step->sql)))
            fail("%s", value);
        return NULL;
    case STEP_NUMBER:
        if (step->is_optional) {
            struct strings number = values(steps, format("SELECT %s", step->sql), true);
            return number.count ? *number.items : NULL;
        }
        value = value_of(run, step->sql);
        return value ? value : "NULL";
    case STEP_TEXT:
        value = value_of(run, step->sql);
        return value ? quote_literal(steps->dialect, value) : "NULL";
    case STEP_FRAGMENT:
        value = value_of(run, step->sql);
        return value ? value : "";
    default: /* conditions are known, a check has already refused, and the caller reports */
        return NULL;
    }
}

static void remember_lines(struct run *run, const struct rowset *batch)
{
    buf_add(&run->lines, batch->lines, batch->count * sizeof *batch->lines);
    if (run->lines.size >= MIB) {
        spill_write(&run->older_lines, buf_span(&run->lines));
        run->lines.size = 0;
    }
}

/* 0 if it is not known. */
static uint64_t line_of_row(const struct run *run, uint64_t row)
{
    size_t offset = (row - 1) * sizeof(uint64_t), older = run->older_lines.size;
    if (!row || row > (older + run->lines.size) / sizeof(uint64_t))
        return 0;
    if (offset >= older)
        return load_u64(run->lines.data + offset - older);
    struct buf line = {0};
    spill_read(&run->older_lines, (struct extent){offset, sizeof(uint64_t)}, &line);
    return load_u64(line.data);
}

static void add_rows(struct steps *steps, const struct destination *to, const struct rowset *batch)
{
    struct run *run = (struct run *)steps;
    struct connection *connection = run->connection;
    bool streams = connection->driver->streams_rows;
    run->destination = to;
    if (streams)
        remember_lines(run, batch);
    if (connection->driver->add_rows(connection, to, batch))
        return;
    uint64_t row = connection->error.row;
    connection_fail_at(connection, to->origin,
                       streams                      ? line_of_row(run, row)
                       : row && row <= batch->count ? batch->lines[row - 1]
                                                    : 0);
}

static void end_rows(struct steps *steps)
{
    struct run *run = (struct run *)steps;
    struct connection *connection = run->connection;
    if (connection->driver->end_rows && !connection->driver->end_rows(connection))
        connection_fail_at(connection, run->destination->origin,
                           line_of_row(run, connection->error.row));
    const char *temp_dir = run->older_lines.directory;
    spill_free(&run->older_lines);
    run->older_lines = spill_new(temp_dir);
    buf_free(&run->lines);
}

struct run *run_new(struct connection *connection, const struct resources *resources)
{
    size_t cache_bytes = MIN(resources->memory_bytes / 4, MOST_CACHE_BYTES);
    if (connection->driver->limit_cache)
        connection_ask(connection, FILL(connection->driver->limit_cache,
                                        {"kibibytes", format("%zu", cache_bytes / KIB)}));
    struct run *run = NEW(struct run);
    *run = (struct run){{connection->dialect, take, add_rows, end_rows, values, run_trial,
                         connection->database->lock_milliseconds, .is_run = true, .gate = ""},
                        connection,
                        .older_lines = spill_new(resources->temp_dir)};
    return run;
}

void run_take_turns(struct run *run, struct table_name *tables, size_t count)
{
    struct connection *connection = run->connection;
    loads_take_turns(&run->steps, tables, count);
    for (size_t i = 0; i < count && connection->driver->take_turn; i++)
        connection->driver->take_turn(connection, tables[i].name);
}

bool run_may_stage(struct run *run)
{
    const struct dialect *dialect = run->connection->dialect;
    const char *name = steps_temporary(&run->steps, "dl_probe");
    const char *create = FILL(dialect->statements->copy_rows, {"name", name}, {"columns", "one"},
                              {"rest", "(SELECT 1 AS one) x"});
    return values(&run->steps, format("%s;\nSELECT one FROM %s", create, name), true).count;
}

void run_mark_pass(struct run *run)
{
    if (!connection_mark(run->connection, "dl_pass"))
        connection_fail(run->connection, NULL);
}

bool run_undo_pass(struct run *run)
{
    bool is_lost = run->is_lost;
    run->connection->error.kind = ERROR_NONE;
    if (!is_lost && !connection_return_to(run->connection, "dl_pass"))
        connection_fail(run->connection, NULL);
    run->is_lost = false;
    run->steps.is_begun = !is_lost;
    return !is_lost;
}

void run_commit(struct run *run)
{
    struct connection *connection = run->connection;
    diag_commit_begins();
    if (connection->driver->commit(connection))
        return;
    if (connection->error.kind != ERROR_LOST)
        diag_commit_refused();
    connection_fail(connection, NULL);
}

void run_rollback(struct run *run)
{
    connection_ask(run->connection, "ROLLBACK");
}
