#include "db/trial.h"

#include <inttypes.h>

#include "db/driver.h"

#define SAVEPOINT "dl_try"

enum { MOST_AT_ONCE = 2000, MOST_WAITING = 1000, MOST_NAMED = 10 };

enum outcome { OUTCOME_KEPT, OUTCOME_REFUSED, OUTCOME_LOST /* with the transaction */ };

struct failure {
    int64_t line;
    struct error error;
};

struct trying {
    struct connection *connection;
    const struct trial *trial;
    struct changes changes;
    struct turns turns;
    struct error original; /* of all the rows at once */
    bool is_lost;          /* so each try has a transaction of its own, and keeps nothing */
    uint64_t counted, kept, alike;
    struct {
        struct failure *items;
        size_t count, capacity;
    } failures;
};

static bool run_change(struct connection *connection, const struct change *change,
                       const char *tests, uint64_t *counted)
{
    const char *counting = connection->driver->count_changes;
    char *whole = change->with ? format("%sSELECT %s", change->with, change->statement)
                               : format("%s%s", change->statement, counting ? counting : "");
    char *sql = step_with_tests(whole, tests);
    struct answer answer = {0};
    bool is_done =
        (!change->before || !*change->before || connection_try(connection, change->before, NULL)) &&
        connection_try(connection, sql, &answer);
    if (is_done && change->is_counted)
        *counted += change->with ? strtoull(*answer.values.items, NULL, 10) : answer.changed;
    answer_free(&answer);
    free(whole);
    free(sql);
    /* What `before` set belongs to the session, and no rollback undoes it. */
    struct error error = connection->error;
    bool is_restored =
        !change->after || !*change->after || connection_try(connection, change->after, NULL);
    if (!is_done)
        connection->error = error;
    return is_done && is_restored;
}

static bool is_in_row(const struct trying *it, const struct error *error)
{
    return error->kind == ERROR_IN_ROW || (it->trial->only_converts && error->kind == ERROR_OTHER);
}

/* `roles` are those of the rows that meet the tests, or NULL for any. */
static enum outcome attempt(struct trying *it, const char *tests, const char *roles)
{
    struct connection *connection = it->connection;
    if (it->is_lost)
        connection_ask(connection, connection->dialect->statements->begin);
    if (!connection_mark(connection, SAVEPOINT))
        connection_fail(connection, NULL);
    uint64_t counted = 0;
    bool is_done = true;
    for (const struct change *each = it->changes.items;
         each < it->changes.items + it->changes.count && is_done; each++)
        if (!roles || !each->roles || strpbrk(roles, each->roles))
            is_done = run_change(connection, each, tests, &counted);
    if (is_done && it->trial->settles_each && connection->driver->settle)
        is_done = connection->driver->settle(connection);
    if (!is_done && !is_in_row(it, &connection->error))
        connection_fail(connection, NULL);
    if (is_done) {
        connection_forget(connection, SAVEPOINT);
        it->counted += counted;
    }
    bool is_alive = is_done || connection_return_to(connection, SAVEPOINT);
    if (it->is_lost || !is_alive) {
        struct error error = connection->error;
        connection_try(connection, "ROLLBACK", NULL);
        connection->error = error;
    }
    return is_done ? OUTCOME_KEPT : is_alive ? OUTCOME_REFUSED : OUTCOME_LOST;
}

static void lose_transaction(struct trying *it)
{
    if (!it->trial->stands_alone)
        connection_fail(it->connection, NULL);
    it->is_lost = true;
    it->original = it->connection->error;
    it->failures.count = 0;
}

/* Once the transaction is lost, only the rows that would end it again are looked for. */
static bool goes_in(struct trying *it, const int64_t *lines, size_t count)
{
    struct buf tests = {0}, roles = {0};
    for (size_t i = 0; i < count; i++) {
        char role = it->turns.roles[lines_find(&it->turns.all, lines[i]) - it->turns.all.items];
        buf_add(&roles, &role, !span_has(buf_span(&roles), role));
        buf_printf(&tests, "%s%" PRId64, i ? "," : " AND s.dl_line IN (", lines[i]);
    }
    buf_add_byte(&tests, ')');
    enum outcome outcome = attempt(it, buf_string(&tests), buf_string(&roles));
    buf_free(&tests);
    buf_free(&roles);
    if (outcome == OUTCOME_LOST && !it->is_lost)
        lose_transaction(it);
    bool is_in = it->is_lost ? outcome != OUTCOME_LOST : outcome == OUTCOME_KEPT;
    it->kept += is_in ? count : 0;
    return is_in;
}

static noreturn void fail_with(const struct trying *it, struct failure failure)
{
    it->connection->error = failure.error;
    connection_fail_at(it->connection, it->trial->origin, (uint64_t)MAX(failure.line, 0));
}

/* Later lines of the message may show columns that the source lacks. */
static void give_up_on(const struct trying *it, struct failure failure)
{
    const char *message = failure.error.message;
    if (!rejects_keep_rows(it->trial->rejects) || failure.line <= 0)
        fail_with(it, failure);
    rejects_add(it->trial->rejects, (uint64_t)failure.line, it->trial->kind,
                format("%.*s", (int)strcspn(message, "\n"), message));
}

static bool is_like_original(const struct trying *it, const struct error *error)
{
    return it->original.code && strcmp(error->code, it->original.code) == 0 &&
           (!it->trial->rows_are_linked || strcmp(error->message, it->original.message) == 0);
}

static void note_failure(struct trying *it, int64_t line)
{
    struct failure failure = {line, it->connection->error};
    if (!it->trial->may_wait || it->is_lost) {
        give_up_on(it, failure);
        return;
    }
    APPEND(&it->failures, failure);
    it->alike += is_like_original(it, &failure.error);
    /* One row is all that is wanted, and so many are not just waiting. */
    if (it->alike > MOST_WAITING && !rejects_keep_rows(it->trial->rejects))
        for (size_t i = 0;; i++)
            if (is_like_original(it, &it->failures.items[i].error))
                fail_with(it, it->failures.items[i]);
}

/* The rows have failed together. Gets at least one of them in or out, and returns how many. */
static size_t find_first_failure(struct trying *it, const int64_t *lines, size_t count)
{
    size_t done = 0;
    bool is_tried = true; /* the `count` rows that follow those that are done */
    while (count > 1) {
        size_t half = count / 2;
        is_tried = !goes_in(it, lines + done, half);
        done += is_tried ? 0 : half;
        count = is_tried ? half : count - half;
    }
    if (is_tried || !goes_in(it, lines + done, 1))
        note_failure(it, lines[done]);
    return done + 1;
}

/* Tries about as many at once as have lately stood between two failures. */
static void sweep(struct trying *it, struct lines lines, size_t at_once)
{
    it->failures.count = it->alike = 0;
    for (size_t done = 0, streak = 0; done < lines.count;) {
        size_t count = 1;
        while (count < MIN(at_once, lines.count - done) &&
               !bitset_has(&it->turns.waiting, (uint64_t)lines.items[done + count]))
            count++;
        if (goes_in(it, lines.items + done, count)) {
            streak += count;
            at_once = MIN(MAX(at_once, streak), MOST_AT_ONCE);
        } else {
            count = find_first_failure(it, lines.items + done, count);
            at_once = MAX(MIN((at_once + streak + count) / 3, MOST_AT_ONCE), 1);
            streak = 0;
        }
        done += count;
    }
}

static struct error explain_cycle(struct error error, struct lines cycle, const char *origin)
{
    struct buf text = {0};
    buf_add_text(&text, "the rows on lines ");
    for (size_t i = 0; i < MIN(cycle.count, MOST_NAMED); i++)
        buf_printf(&text, "%s%" PRId64,
                   !i                    ? ""
                   : i + 1 < cycle.count ? ", "
                                         : " and ",
                   cycle.items[i]);
    if (cycle.count > MOST_NAMED)
        buf_printf(&text, " and %zu more", cycle.count - MOST_NAMED);
    buf_printf(&text,
               " of %s pass a unique value round in a cycle, so none can change first: %s\n"
               "make the constraint deferrable, or load a spare value into one of them first",
               origin, error.message);
    error.message = buf_string(&text);
    return error;
}

/* Each goes in whole, or not at all. Those that do are emptied. */
static void try_cycles(struct trying *it, struct turns *turns, bool is_last_time)
{
    for (struct lines *cycle = turns->cycles.items;
         cycle < turns->cycles.items + turns->cycles.count; cycle++) {
        if (!cycle->count || goes_in(it, cycle->items, cycle->count)) {
            cycle->count = 0;
        } else if (is_last_time) {
            struct error error = explain_cycle(it->connection->error, *cycle, it->trial->origin);
            if (!rejects_keep_rows(it->trial->rejects))
                fail_with(it, (struct failure){0, error});
            for (size_t i = 0; i < cycle->count; i++)
                give_up_on(it, (struct failure){cycle->items[i], error});
        }
    }
}

/* A change that `goes_first` is made for all rows, or else joins the others. If a row is then
 * rejected, the next pass finds those that had counted on it. */
static void make_room(struct trying *it, struct change change)
{
    struct changes others = it->changes;
    it->changes = (struct changes){&change, 1};
    enum outcome outcome =
        change.goes_first && !it->is_lost ? attempt(it, "", NULL) : OUTCOME_REFUSED;
    it->changes = others;
    if (outcome == OUTCOME_LOST)
        lose_transaction(it);
    if (outcome != OUTCOME_KEPT)
        APPEND(&it->changes, change);
}

static bool is_orphan(const struct trying *it, const struct failure *failure)
{
    const char *code = it->connection->driver->reference_error;
    return it->trial->rows_are_linked && code && strcmp(failure->error.code, code) == 0;
}

/* Rows that refer to each other go in only together, so they get another pass without the others.
 */
static void give_up(struct trying *it)
{
    size_t orphans = 0;
    if (it->failures.count)
        qsort(it->failures.items, it->failures.count, sizeof(struct failure), lines_compare);
    for (size_t i = 0; i < it->failures.count; i++)
        orphans += is_orphan(it, &it->failures.items[i]);
    for (size_t i = 0; i < it->failures.count; i++)
        if (orphans == it->failures.count || !is_orphan(it, &it->failures.items[i]))
            give_up_on(it, it->failures.items[i]);
}

static void try_in_turn(struct trying *it)
{
    const struct trial *trial = it->trial;
    struct turns *turns = &it->turns;
    *turns = trial->arrange(trial);
    it->changes = (struct changes){0};
    for (size_t i = 0; i < trial->early.count; i++)
        APPEND(&it->changes, trial->early.items[i]);
    for (size_t i = 0; i < trial->changes.count; i++)
        make_room(it, trial->changes.items[i]);
    for (size_t at_once = MOST_AT_ONCE;; at_once = 1) {
        uint64_t kept = it->kept;
        try_cycles(it, turns, false);
        sweep(it, turns->lines, at_once);
        if (!it->failures.count || it->kept == kept)
            break;
        /* Backwards, so that a chain of rows that wait for each other takes two sweeps. */
        turns->lines.count = it->failures.count;
        for (size_t i = 0; i < turns->lines.count; i++)
            turns->lines.items[i] = it->failures.items[turns->lines.count - 1 - i].line;
    }
    give_up(it);
    try_cycles(it, turns, true);
    free(turns->lines.items);
    free(turns->all.items);
    free((char *)turns->roles);
    free(it->failures.items);
}

uint64_t trial_run(struct connection *connection, const struct trial *trial, bool *is_lost)
{
    struct trying it = {connection, trial, trial->changes};
    uint64_t rejected = rejects_tally(trial->rejects).rows;
    enum outcome outcome = trial->has_suspects ? OUTCOME_REFUSED : attempt(&it, "", NULL);
    if (outcome == OUTCOME_KEPT)
        return it.counted;
    if (!trial->has_suspects)
        it.original = connection->error;
    if (outcome == OUTCOME_LOST)
        lose_transaction(&it);
    try_in_turn(&it);
    if (it.is_lost && rejects_tally(trial->rejects).rows == rejected)
        fail_with(&it, (struct failure){0, it.original});
    *is_lost = it.is_lost;
    return it.counted;
}
