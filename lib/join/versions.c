#include "join/versions.h"

#include "base/invariant.h"

enum { FEW = 16, PREFETCH_AHEAD = 16, ROWS_PER_TASK = (1 << 14) / DL_SHRINK };

struct building {
    struct versions versions;
    const struct held *held;
    const struct key *times;
};

/* Gives each row a place, with a key's rows side by side. A chain only ever leads forwards. */
static void place_rows(struct history *histories, const uint32_t *next, size_t count)
{
    for (size_t id = count; id--;) {
        bool is_last = !next || next[id] == NO_ROW;
        histories[id] = (struct history){NO_ROW, is_last ? 1 : 1 + histories[next[id]].count};
    }
    uint32_t placed = 0;
    for (size_t id = 0; id < count; id++) {
        if (histories[id].first == NO_ROW) {
            histories[id].first = placed;
            placed += histories[id].count;
        }
        if (next && next[id] != NO_ROW)
            histories[next[id]] = (struct history){histories[id].first + 1, 0};
    }
    INVARIANT(placed == count);
}

static void read_some(void *context, size_t task, size_t worker)
{
    (void)worker;
    const struct building *it = context;
    const struct versions versions = it->versions;
    struct fields fields = fields_new(it->times->table->names.count);
    size_t end = MIN((task + 1) * ROWS_PER_TASK, it->held->count);
    for (size_t id = task * ROWS_PER_TASK; id < end; id++) {
        if (id + PREFETCH_AHEAD < end)
            __builtin_prefetch(&versions.items[versions.histories[id + PREFETCH_AHEAD].first], 1);
        fields_split(&fields, held_text(it->held, id));
        versions.items[versions.histories[id].first] =
            (struct version){period_of(it->times, &fields), (uint32_t)id, NO_ROW};
    }
    fields_free(&fields);
}

static int compare_starts(const void *first, const void *second)
{
    const struct version *a = first, *b = second;
    int order = moment_is_before(b->period.from, a->period.from) -
                moment_is_before(a->period.from, b->period.from);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static void sort_by_start(struct version *items, size_t count)
{
    if (count > FEW) {
        qsort(items, count, sizeof *items, compare_starts);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        struct version item = items[i];
        size_t at = i;
        for (; at && compare_starts(&item, &items[at - 1]) < 0; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void carry_longest(struct version *items, size_t count)
{
    struct version longest = items[0], runner_up = {.period.to = items[0].period.from};
    for (struct version *each = items + 1; each < items + count; each++) {
        INVARIANT(!moment_is_before(each->period.from, each[-1].period.from));
        if (moment_is_before(longest.period.to, each->period.to)) {
            runner_up = longest;
            longest = *each;
        } else if (moment_is_before(runner_up.period.to, each->period.to)) {
            runner_up = *each;
        }
        each->period.to = longest.period.to;
        each->row = longest.row;
        if (moment_is_before(each->period.from, runner_up.period.to))
            each->rival = runner_up.row;
    }
}

static void order_some(void *context, size_t task, size_t worker)
{
    (void)worker;
    const struct building *it = context;
    size_t end = MIN((task + 1) * ROWS_PER_TASK, it->held->count);
    for (size_t id = task * ROWS_PER_TASK; id < end; id++) {
        struct history history = it->versions.histories[id];
        if (history.count < 2)
            continue;
        sort_by_start(it->versions.items + history.first, history.count);
        carry_longest(it->versions.items + history.first, history.count);
    }
}

struct versions versions_build(const struct index *index, const struct key *times, size_t threads)
{
    struct held *held = index->held;
    struct building it = {.held = held, .times = times};
    if (!held->count)
        return it.versions;
    it.versions.items = held_take(held, held->count * sizeof(struct version));
    it.versions.histories = held_take(held, held->count * sizeof(struct history));
    place_rows(it.versions.histories, index->next, held->count);
    parallel_for(threads, howmany(held->count, ROWS_PER_TASK), read_some, &it);
    parallel_for(threads, howmany(held->count, ROWS_PER_TASK), order_some, &it);
    return it.versions;
}
