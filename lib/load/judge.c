#include "load/judge.h"

#include <inttypes.h>

#include "base/location.h"
#include "base/text.h"
#include "load/expressions.h"
#include "load/refusal.h"

/* A value is found by splitting its column from the start, and a table has only so many columns. */
enum { FEWEST_PER_COLUMN = 16, MOST_COLUMNS = 12 };

static bool needs_judging(const struct load *load, const struct load_column *column)
{
    const struct type *type = &column->type;
    return !load->settings->catalog ||
           (!column->is_trusted && (type->kind == TYPE_OTHER || type->traits & TYPE_JUDGED));
}

static size_t per_given_column(const struct load *load)
{
    return MAX(FEWEST_PER_COLUMN, load->judged_count / MOST_COLUMNS + 1);
}

size_t judge_given_index(const struct load *load, const struct load_column *column)
{
    return (column->judged_as - 1) / per_given_column(load);
}

static const char *given_value(const struct load *load, const struct load_column *column)
{
    const char *template = load->dialect->phrases->given_value;
    if (!template)
        return format("s.%s", column->staged);
    return FILL(template, {"given", format("s.dl_given%zu", judge_given_index(load, column))},
                {"position", format("%zu", (column->judged_as - 1) % per_given_column(load) + 1)});
}

/* " WHEN ... THEN" the column and its value, for each way to lose one. */
static const char *ask_losses(const struct load *load, const char *question)
{
    const struct dialect *dialect = load->dialect;
    struct pairings pairings = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++) {
        if (!each->judged_as)
            continue;
        const char *given = given_value(load, each);
        bool is_bytes = each->type.kind == TYPE_BINARY && dialect->takes_rows_as_text;
        const char *shown =
            is_bytes ? "'its bytes'"
                     : FILL(dialect->phrases->prefix, {"value", given}, {"length", "60"});
        const char *found = concatenate(
            dialect,
            STRINGS(quote_literal(dialect, format("column %s has \"", quoted(each->name))), shown));
        const char *unwritten =
            each->is_key ? NULL
                         : staged_as(each->is_kept ? STAGED_DELETE STAGED_UPDATE : STAGED_DELETE);
        APPEND(&pairings,
               (struct pairing){each->name, given, is_bytes ? "" : format("s.%s", each->staged),
                                format("%s%s THEN %s", unwritten ? " AND NOT " : "",
                                       unwritten ? unwritten : "", found)});
    }
    return facts_compose(load->steps, load->parts, question, &pairings, 0);
}

/* Without --round and --truncate, since the text is needed to round or cut it too. */
static bool may_lose_values(const struct load *load)
{
    return *ask_losses(load, FILL(load->dialect->questions->typed_loss, {"may_round", "0"},
                                  {"may_truncate", "0"}));
}

void judge_choose_columns(struct load *load)
{
    if (load->settings->reload == RELOAD_REMOVES)
        return;
    if (!load->dialect->questions->typed_loss) {
        if (!load->settings->catalog)
            load->losses = NEW_ARRAY(const char *, load->column_count *MOST_CANDIDATES);
        return;
    }
    for (size_t i = 0; i < load->column_count; i++)
        if (needs_judging(load, &load->columns[i]))
            load->columns[i].judged_as = ++load->judged_count;
    /* Many types lose nothing, and then the text need not be sent twice. */
    if (load->judged_count && load->steps->is_run && !may_lose_values(load)) {
        for (size_t i = 0; i < load->column_count; i++)
            load->columns[i].judged_as = 0;
        load->judged_count = 0;
    }
    if (load->judged_count && load->dialect->phrases->given_value)
        load->given_columns = (load->judged_count - 1) / per_given_column(load) + 1;
}

const char *judge_given_columns(const struct load *load, const char *template)
{
    struct strings list = {0};
    for (size_t i = 0; i < load->given_columns; i++)
        APPEND(&list, FILL(template, {"staged", format("dl_given%zu", i)}));
    return join_strings(&list, ", ");
}

void judge_try_candidates(struct load *load, size_t column, struct span value, uint64_t line)
{
    const struct candidate *candidates = load->dialect->candidates;
    const struct fit_settings *settings = &load->settings->fit;
    for (size_t i = 0; candidates[i].kind; i++) {
        const char **loss = &load->losses[column * MOST_CANDIDATES + i];
        struct span fitted = value;
        if (*loss)
            continue;
        /* It goes as it is spelled, so a whole number with a point is read as a double. */
        struct type type = candidates[i].type;
        if (span_has(value, '.') || span_has(value, 'e') || span_has(value, 'E'))
            type.traits &= ~(unsigned)TYPE_LOOSE;
        enum fit fit = fit_value(&fitted, &type, load->dialect, settings, &load->candidate_scratch);
        /* Text that is no number is stored as it is. */
        if (fit && fit != FIT_WRONG_KIND)
            *loss = format("%s: column %s has %s", location_text(load->origin, line),
                           quoted(load->columns[column].name), quoted_span(value));
    }
}

#define LOSS ", which it would not keep as it is"
#define REMEDY "correct the value or the column, or allow that with --round or --truncate"
#define ADVICE LOSS "; " REMEDY

static void reject_losses(const struct load *load, const char *lost)
{
    struct strings rows = load->steps->values(
        load->steps, format("SELECT s.dl_line, s.dl_lost FROM %s", lost), false);
    for (size_t i = 0; i < rows.count; i += 2) {
        int64_t line = strtoll(rows.items[i], NULL, 10);
        struct buf reason = {0};
        text_add_visible(&reason, span_of(rows.items[i + 1]));
        buf_add_text(&reason, "\"" LOSS "\n" REMEDY);
        if (line <= 0)
            fail("a row that is to be deleted cannot be matched: %s", buf_string(&reason));
        rejects_add(load->settings->rejects, (uint64_t)line, bad_value_kind(load),
                    buf_string(&reason));
    }
    strings_free(rows);
}

static void check_candidates(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    for (size_t i = 0; i < load->column_count * MOST_CANDIDATES; i++) {
        if (!load->losses[i])
            continue;
        const char *is_so =
            ALL_OF(facts_is_among(dialect, STRINGS(load->columns[i / MOST_CANDIDATES].name)),
                   format("c.affinity = '%s'", dialect->candidates[i % MOST_CANDIDATES].kind));
        refuse_if(load, format("%s > 0", facts_select(load->parts, "COUNT(*)", is_so)),
                  "{found}" ADVICE,
                  PARTS(NULL, {"found", quote_literal(dialect, load->losses[i])}));
    }
}

void judge_check(const struct load *load)
{
    const struct dialect *dialect = load->dialect;
    if (load->losses)
        check_candidates(load);
    if (!load->judged_count)
        return;
    const char *lost = FILL(
        "(SELECT s.dl_line, CASE WHEN s.dl_op NOT IN ({roles}) THEN NULL{losses} END AS dl_lost\n"
        "  FROM {stage} s) s WHERE s.dl_lost IS NOT NULL",
        {"roles", roles_as_literals(STAGED_INSERT STAGED_UPDATE STAGED_DELETE STAGED_UPSERT)},
        {"losses", ask_losses(load, with_allowances(load, dialect->questions->typed_loss))},
        {"stage", load->given_columns ? load->stage : load->text_stage});
    if (load->settings->rejects && load->steps->is_run) {
        reject_losses(load, lost);
        return;
    }
    const struct parts *parts =
        PARTS(NULL, {"origin", quote_literal(dialect, load->origin)},
              {"line", refusal_number(load, "s.dl_line")}, {"found", "s.dl_lost"});
    steps_check(load->steps,
                refusal_query(load, "{origin}, line {line}: {found}\"" ADVICE, parts, lost));
    steps_refuse(load->steps);
}
