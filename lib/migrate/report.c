#include <inttypes.h>

#include "base/text.h"
#include "migrate/migrate.h"

static const char *const tally_names[] = {"inserted",  "updated",          "deleted",
                                          "unchanged", "ignored",          "reject",
                                          "cascaded",  "source_rows_read", "target_rows_read"};

/* The others are in --stats, and rejects and cascades are told on standard error. */
enum { TALLIES_SHOWN = TALLY_REJECTED };

bool report_has_changes(const struct migration *migration)
{
    for (size_t index = 0; index < migration->targets.count; index++) {
        const struct outcome *outcome = migration->targets.items[index].outcome;
        for (size_t i = 0; i < migration->plan.count; i++)
            for (enum tally tally = TALLY_INSERTED; tally <= TALLY_DELETED; tally++)
                if (outcome->tallies[i][tally])
                    return true;
    }
    return false;
}

static void add_cell(struct buf *out, const char *text, size_t width)
{
    size_t start = out->size;
    text_add_visible(out, span_of(text));
    size_t used = text_width(span_from(buf_span(out), start));
    buf_add_repeated(out, ' ', MAX(width, used) - used + 2);
}

static size_t widest_target(const struct migration *migration)
{
    size_t width = strlen("target");
    for (size_t i = 0; i < migration->targets.count; i++)
        width = MAX(width, text_width(span_of(migration->targets.items[i].database->label)));
    return width;
}

static size_t widest_table(const struct plan *plan)
{
    size_t width = strlen("table");
    for (size_t i = 0; i < plan->count; i++)
        width = MAX(width, text_width(span_of(table_name_text(plan->items[i].target))));
    return width;
}

void report_heading(const struct migration *migration, struct buf *out)
{
    add_cell(out, "target", widest_target(migration));
    add_cell(out, "table", widest_table(&migration->plan));
    for (size_t tally = 0; tally < TALLIES_SHOWN; tally++)
        buf_printf(out, "%10s%c", tally_names[tally], tally + 1 < TALLIES_SHOWN ? ' ' : '\n');
}

void report_as_table(const struct migration *migration, struct buf *out)
{
    const struct plan *plan = &migration->plan;
    size_t target_width = widest_target(migration), table_width = widest_table(plan);
    for (const struct target *target = migration->targets.items;
         target < migration->targets.items + migration->targets.count; target++) {
        enum verdict verdict = target->outcome->verdict;
        if (verdict != VERDICT_DONE) {
            add_cell(out, target->database->label, target_width);
            buf_add_text(out, verdict == VERDICT_FAILED
                                  ? "failed, and is left as it was\n"
                                  : "was lost during the commit, so the outcome is unknown\n");
        }
        for (size_t i = 0; i < plan->count && verdict == VERDICT_DONE; i++) {
            add_cell(out, target->database->label, target_width);
            add_cell(out, table_name_text(plan->items[i].target), table_width);
            for (size_t tally = 0; tally < TALLIES_SHOWN; tally++)
                buf_printf(out, "%10" PRIu64 "%c", target->outcome->tallies[i][tally],
                           tally + 1 < TALLIES_SHOWN ? ' ' : '\n');
        }
    }
    if (migration->only_compares)
        buf_add_text(out, "this was a check, so nothing was changed\n");
    else if (migration->dry_run || migration->script_folder)
        buf_printf(out, "%s, so nothing was changed\n",
                   migration->script_folder ? "the scripts were saved" : "this was a dry run");
}

const char *report_as_json(const struct migration *migration)
{
    static const char *const statuses[] = {"failed", "unknown", "ok"};
    struct buf out = {0};
    buf_add_text(&out, ", \"targets\": [");
    for (size_t index = 0; index < migration->targets.count; index++) {
        const struct target *target = &migration->targets.items[index];
        const struct outcome *outcome = target->outcome;
        buf_printf(&out, "%s{\"target\": ", index ? ", " : "");
        text_add_json(&out, span_of(target->database->label));
        bool is_done = outcome->verdict == VERDICT_DONE;
        buf_printf(&out, ", \"status\": \"%s\", \"error\": %s", statuses[outcome->verdict],
                   is_done ? "null" : "");
        if (!is_done)
            text_add_json(&out, span_of(outcome->error));
        buf_add_text(&out, ", \"tables\": [");
        for (size_t i = 0; i < migration->plan.count && is_done; i++) {
            buf_printf(&out, "%s{\"table\": ", i ? ", " : "");
            text_add_json(&out, span_of(table_name_text(migration->plan.items[i].target)));
            for (enum tally tally = 0; tally < TALLIES; tally++)
                buf_printf(&out, ", \"%s\": %" PRIu64, tally_names[tally],
                           outcome->tallies[i][tally]);
            buf_add_byte(&out, '}');
        }
        buf_add_text(&out, "]}");
    }
    buf_add_byte(&out, ']');
    return buf_string(&out);
}
