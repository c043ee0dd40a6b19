#include "show/tally.h"

#include <inttypes.h>

#include "base/text.h"
#include "key/rule.h"

enum { MOST_ADVICE = 3 };

/* The narrowest come first, and win a tie. */
static const struct cause {
    struct rule rule;
    const char *words;
} causes[TALLY_CAUSES] = {
    {{RULE_TRIM}, "padding"},
    {{RULE_CI}, "letter case"},
    {{RULE_CI | RULE_TRIM}, "letter case or padding"},
    {{RULE_NUM}, "how a number is spelled"},
    {{RULE_NUM | RULE_TRIM}, "how a number is spelled or padded"},
    {{RULE_BOOL}, "how true and false are spelled"},
    {{RULE_UUID}, "how a UUID is spelled"},
    {{RULE_TIME}, "how a date is spelled"},
    {{RULE_TIME, "%d/%m/%Y"}, "how a date is spelled"},
    {{RULE_TIME, "%m/%d/%Y"}, "how a date is spelled"},
    {{RULE_TIME, "%d.%m.%Y"}, "how a date is spelled"},
};

static void add_usual_label(struct tally *tally, enum op op)
{
    tally->labels[tally->label_count++] = (struct label_tally){op_name(op), op};
}

struct tally *tally_new(const struct view *view)
{
    struct tally *tally = NEW(struct tally);
    tally->view = view;
    tally->columns = NEW_ARRAY(struct column_tally, view->count);
    if (view->kind != STREAM_TABLE) {
        add_usual_label(tally, OP_INSERT);
        add_usual_label(tally, OP_UPDATE);
        add_usual_label(tally, OP_DELETE);
    }
    if (view->kind == STREAM_JOINED)
        add_usual_label(tally, OP_UNCHANGED);
    return tally;
}

static size_t count_label(struct tally *tally)
{
    const struct view *view = tally->view;
    struct span name = view->op != OP_COUNT         ? span_of(op_name(view->op))
                       : view->kind != STREAM_TABLE ? view->label
                                                    : span_of("rows");
    size_t found = 0;
    while (found < tally->label_count && !span_is(name, tally->labels[found].name) &&
           found < TALLY_LABELS - 1)
        found++;
    if (found == tally->label_count)
        tally->labels[tally->label_count++] = (struct label_tally){
            found < TALLY_LABELS - 1 ? alloc_string(name) : "(others)", view->op};
    tally->labels[found].rows++;
    return found;
}

static void count_change(struct column_tally *column, struct span old, struct span new,
                         struct buf *scratch)
{
    column->changed++;
    if (!field_text(old).size && !field_text(new).size) {
        column->null_against_empty++;
        return;
    }
    for (size_t i = 0; i < TALLY_CAUSES; i++) {
        scratch->size = 0;
        if (column->misfits[i] || !rule_encode(scratch, old, causes[i].rule) ||
            !rule_encode(scratch, new, causes[i].rule))
            column->misfits[i] = true;
        else
            column->explained[i] += rule_equal(old, new, causes[i].rule, scratch);
    }
}

size_t tally_row(struct tally *tally)
{
    const struct view *view = tally->view;
    tally->rows++;
    tally->updates += view->op == OP_UPDATE;
    for (size_t i = 0; i < view->count; i++) {
        tally->columns[i].nulls += !view_value(view, i).size;
        if (view->items[i].is_changed)
            count_change(&tally->columns[i], view_old_value(view, i), view_value(view, i),
                         &tally->scratch);
    }
    return count_label(tally);
}

/* The cause that explains the most changes, or NULL. */
static const struct cause *likeliest(const struct column_tally *column, uint64_t *explained)
{
    const struct cause *best = NULL;
    *explained = 0;
    for (size_t i = 0; i < TALLY_CAUSES; i++)
        if (!column->misfits[i] && column->explained[i] > *explained) {
            best = &causes[i];
            *explained = column->explained[i];
        }
    return best;
}

/* As a load's time stamp would. */
static bool always_changes(const struct tally *tally, const struct column_tally *column)
{
    uint64_t explained;
    likeliest(column, &explained);
    return tally->updates > 2 &&
           column->changed - explained - column->null_against_empty == tally->updates;
}

static const char *share(uint64_t some, uint64_t all)
{
    return some == all ? "differs" : format("%" PRIu64 " of them differ", some);
}

const char *tally_explain(const struct tally *tally, size_t index)
{
    const struct column_tally *column = &tally->columns[index];
    uint64_t explained;
    const struct cause *cause = likeliest(column, &explained);
    const char *words = join_strings(
        STRINGS(
            cause ? format("%s only in %s", share(explained, column->changed), cause->words) : NULL,
            column->null_against_empty ? format("%s only as NULL against \"\"",
                                                share(column->null_against_empty, column->changed))
                                       : NULL,
            always_changes(tally, column) ? "changes in every update" : NULL),
        "; ");
    return *words ? words : NULL;
}

/* The name as an option's list of columns must have it. */
static const char *as_listed(const char *name)
{
    struct buf text = {0};
    if (!strpbrk(name, ",:\"") && span_trim(span_of(name)).size == strlen(name))
        return name;
    field_add_quoted(&text, span_of(name));
    return buf_string(&text);
}

static const char *shell_option(const char *option, const struct strings *list)
{
    const char *value = join_strings(list, ",");
    if (!list->count)
        return NULL;
    struct buf text = {0};
    buf_printf(&text, "%s ", option);
    text_add_shell_word(&text, value);
    return buf_string(&text);
}

const struct advice *tally_advise(const struct tally *tally)
{
    struct strings ruled = {0}, stamps = {0}, formats = {0};
    bool has_empties = false;
    for (size_t i = 0; i < tally->view->count; i++) {
        uint64_t explained;
        const struct cause *cause = likeliest(&tally->columns[i], &explained);
        const char *name = as_listed(tally->view->items[i].name),
                   *date_format = cause ? cause->rule.date_format : NULL;
        if (date_format && !formats.count)
            APPEND(&formats, date_format);
        if (cause && (!date_format || date_format == formats.items[0]))
            APPEND(&ruled, format("%s%s", name, rule_names(cause->rule.flags)));
        if (always_changes(tally, &tally->columns[i]))
            APPEND(&stamps, name);
        has_empties |= tally->columns[i].null_against_empty > 0;
    }
    struct advice *advice = NEW_ARRAY(struct advice, MOST_ADVICE + 1), *next = advice;
    const char *settling =
        join_strings(STRINGS(shell_option("--as", &ruled), shell_option("--date-format", &formats),
                             has_empties ? "--empty-is-null" : NULL),
                     " ");
    if (*settling)
        *next++ =
            (struct advice){"To settle what differs only in spelling, compare with:", settling};
    if (stamps.count)
        *next++ = (struct advice){"If what changes in every update does not matter, add:",
                                  shell_option("--ignore", &stamps)};
    if (tally->updates && !tally->view->has_old)
        *next = (struct advice){"To see which columns change, make the delta with:", "--old"};
    return advice;
}
