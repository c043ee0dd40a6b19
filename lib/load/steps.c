#include "load/steps.h"

#include <inttypes.h>

#include "base/invariant.h"

static const char *take(struct steps *steps, enum step_kind kind, const char *sql)
{
    return steps->take(steps, &(struct step){kind, sql});
}

const struct parts *steps_wait_parts(uint32_t lock_milliseconds, const struct parts *more)
{
    enum { YEAR_SECONDS = 31536000 };
    uint32_t seconds = lock_milliseconds ? (lock_milliseconds + 999) / 1000 : YEAR_SECONDS;
    return parts_keep(
        PARTS(more, {"seconds", format("%" PRIu32, seconds)},
              {"milliseconds", lock_milliseconds ? format("%" PRIu32, lock_milliseconds) : "-1"}));
}

const char *steps_session(const struct dialect *dialect, uint32_t lock_milliseconds)
{
    const char *limit = lock_milliseconds ? dialect->statements->limit_waits : NULL;
    return join_strings(STRINGS(fill_template(limit, steps_wait_parts(lock_milliseconds, NULL)),
                                dialect->statements->session),
                        ";\n");
}

const char *steps_change(struct steps *steps, const struct trial *trial)
{
    const struct changes *changes = &trial->changes;
    const char *counted = NULL;
    if (steps->is_run && changes->count)
        return steps->run_trial(steps, trial);
    for (const struct change *each = changes->items; each < changes->items + changes->count;
         each++) {
        steps_statement(steps, each->before);
        const char *rows =
            steps->take(steps, &(struct step){STEP_CHANGE, each->statement, each->with});
        counted = each->is_counted ? rows : counted;
        steps_statement(steps, each->after);
    }
    return counted;
}

void steps_statement(struct steps *steps, const char *sql)
{
    if (sql && *sql)
        take(steps, STEP_STATEMENT, sql);
}

void steps_begin(struct steps *steps)
{
    INVARIANT(!steps->open_conditions);
    if (!steps->is_begun)
        take(steps, STEP_BEGIN, steps->dialect->statements->begin);
    steps->is_begun = true;
}

void steps_check(struct steps *steps, const char *query)
{
    if (*query)
        take(steps, STEP_CHECK, query);
}

void steps_refuse(struct steps *steps)
{
    take(steps, STEP_REFUSE, NULL);
}

const char *steps_number(struct steps *steps, const char *expression)
{
    return take(steps, STEP_NUMBER, expression);
}

const char *steps_count(struct steps *steps, const char *rest)
{
    return steps_number(steps, format("(SELECT COUNT(*) FROM %s)", rest));
}

const char *steps_text(struct steps *steps, const char *expression)
{
    return take(steps, STEP_TEXT, expression);
}

const char *steps_whether(struct steps *steps, const char *condition)
{
    return *condition ? steps_number(steps, format("CASE WHEN %s THEN 1 ELSE 0 END", condition))
                      : "0";
}

const char *steps_sum(const struct strings *numbers)
{
    uint64_t known = 0;
    struct strings unknown = {0};
    for (size_t i = 0; i < numbers->count; i++) {
        const char *number = numbers->items[i] ? numbers->items[i] : "0";
        if (strspn(number, "0123456789") == strlen(number))
            known += strtoull(number, NULL, 10);
        else
            APPEND(&unknown, number);
    }
    if (known || !unknown.count)
        APPEND(&unknown, format("%" PRIu64, known));
    return unknown.count > 1 ? format("(%s)", join_strings(&unknown, " + ")) : *unknown.items;
}

const char *steps_not(const char *answer)
{
    return strcmp(answer, "0") == 0   ? "1"
           : strcmp(answer, "1") == 0 ? "0"
                                      : format("(1 - %s)", answer);
}

bool steps_when(struct steps *steps, const struct strings *numbers)
{
    const char *sum = steps_sum(numbers);
    if (strcmp(sum, "0") == 0)
        return false;
    steps->open_conditions++;
    take(steps, STEP_WHEN, format("%s > 0", sum));
    return true;
}

void steps_end_when(struct steps *steps)
{
    INVARIANT(steps->open_conditions);
    steps->open_conditions--;
    take(steps, STEP_END_WHEN, NULL);
}

const char *steps_temporary(const struct steps *steps, const char *name)
{
    return FILL(steps->dialect->temporary, {"name", name});
}

const char *steps_first_reason(const struct steps *steps, const char *columns, const char *query)
{
    /* Unsorted, a limit of one makes planners bet on an early match, with a join that is quadratic
     * in the usual case of none. */
    return FILL(steps->dialect->phrases->first_rows, {"count", "1"},
                {"rest", format("%s FROM (\n  %s) dl_found ORDER BY message", columns, query)});
}

char *step_with_tests(const char *sql, const char *tests)
{
    struct buf out = {0};
    for (const char *mark; (mark = strchr(sql, *STEP_MORE_TESTS)); sql = mark + 1) {
        buf_add_span(&out, span_between(sql, mark));
        buf_add_text(&out, tests);
    }
    buf_add_text(&out, sql);
    return buf_string(&out);
}
