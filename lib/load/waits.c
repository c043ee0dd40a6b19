#include "load/waits.h"

#include "base/location.h"

void waits_ask(const struct load *load, const char *query, struct waits *pairs)
{
    query = join_strings(STRINGS(load->dialect->phrases->join_unindexed, query), "");
    struct strings values = load->steps->values(load->steps, query, true);
    for (size_t i = 0; i < values.count; i += 2) {
        APPEND(pairs, (struct wait){strtoll(values.items[i], NULL, 10),
                                    strtoll(values.items[i + 1], NULL, 10)});
    }
    strings_free(values);
}

int waits_compare(const void *left, const void *right)
{
    const struct wait *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->holder > b->holder) - (a->holder < b->holder);
}

void waits_sort(struct waits *waits)
{
    if (waits->count)
        qsort(waits->items, waits->count, sizeof *waits->items, waits_compare);
}

const struct wait *waits_from(const struct waits *waits, int64_t line)
{
    size_t low = 0;
    for (size_t high = waits->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (waits->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return waits->items + low;
}

void waits_reject(struct load *load, struct waits waits, const char *reason)
{
    struct rejects *rejects = load->settings->rejects;
    struct wait *end = waits.items + waits.count;
    for (struct wait *each = waits.items; each < end; each++)
        *each = (struct wait){each->holder, each->line};
    waits_sort(&waits);
    for (size_t i = load->withdrawn; waits.count && i < rejects_tally(rejects).rows; i++) {
        int64_t line = (int64_t)rejects_line(rejects, i);
        for (const struct wait *each = waits_from(&waits, line); each < end && each->line == line;
             each++)
            rejects_add(rejects, (uint64_t)each->holder, REJECT_REFUSED,
                        FILL(reason, {"line", location_text_beside(load->origin, (uint64_t)line,
                                                                   (uint64_t)each->holder)}));
    }
    free(waits.items);
}
