#include "sort/runs.h"

void run_flush(struct run *run, struct spill *spill)
{
    if (run->tail.size)
        APPEND(&run->extents, spill_write(spill, buf_span(&run->tail)));
    run->tail.size = 0;
}

void runs_add(struct runs *runs, struct run *run)
{
    run_flush(run, &runs->spill);
    buf_free(&run->tail);
    if (run->extents.count)
        APPEND(runs, *run);
    *run = (struct run){0};
}

struct cursor {
    const char *item, *end; /* `item` is NULL once the run is used up */
    const struct run *run;
    size_t extent;
    struct buf buffer;
    struct fetch next;
};

static void fetch_ahead(struct cursor *cursor, const struct spill *spill, size_t extent)
{
    if (extent < cursor->run->extents.count)
        spill_start_fetch(spill, cursor->run->extents.items[extent], &cursor->next);
}

static void enter_next_extent(struct cursor *cursor, const struct spill *spill)
{
    struct span items = {0};
    if (cursor->extent < cursor->run->extents.count)
        items = spill_finish_fetch(spill, &cursor->next, &cursor->buffer);
    else if (cursor->extent == cursor->run->extents.count)
        items = buf_span(&cursor->run->tail);
    fetch_ahead(cursor, spill, ++cursor->extent);
    cursor->item = items.size ? items.data : NULL;
    cursor->end = items.size ? items.data + items.size : NULL;
}

static inline void advance(struct cursor *cursor, const struct spill *spill)
{
    if ((cursor->item += item_size(cursor->item)) >= cursor->end)
        enter_next_extent(cursor, spill);
}

static void cursor_open(struct cursor *cursor, const struct run *run, const struct spill *spill)
{
    *cursor = (struct cursor){.run = run};
    fetch_ahead(cursor, spill, 0);
    enter_next_extent(cursor, spill);
}

static void cursor_close(struct cursor *cursor)
{
    buf_free(&cursor->buffer);
    buf_free(&cursor->next.transfer.memory);
}

void run_each(const struct run *run, const struct spill *spill, item_visitor *visit, void *context)
{
    struct cursor cursor;
    for (cursor_open(&cursor, run, spill); cursor.item; advance(&cursor, spill))
        visit(context, cursor.item);
    cursor_close(&cursor);
}

static inline bool comes_first(const struct cursor *cursors, size_t a, size_t b)
{
    if (!cursors[a].item || !cursors[b].item)
        return cursors[a].item;
    int order = encoding_order(item_key(cursors[a].item), item_key(cursors[b].item));
    return order < (a < b);
}

/* A loser tree: leaves are at count + i, and each node keeps the run that lost its match, so a new
 * item plays only the matches on its own path to the root. */
static size_t play(const struct cursor *cursors, size_t *losers, size_t count, size_t node)
{
    if (node >= count)
        return node - count;
    size_t left = play(cursors, losers, count, 2 * node);
    size_t right = play(cursors, losers, count, 2 * node + 1);
    bool left_wins = comes_first(cursors, left, right);
    losers[node] = left_wins ? right : left;
    return left_wins ? left : right;
}

static void merge(struct run *runs, size_t count, const struct spill *spill, item_visitor *visit,
                  void *context)
{
    struct cursor *cursors = NEW_ARRAY(struct cursor, count);
    size_t *losers = NEW_ARRAY(size_t, count);
    for (size_t i = 0; i < count; i++)
        cursor_open(&cursors[i], &runs[i], spill);
    for (size_t winner = play(cursors, losers, count, 1); cursors[winner].item;) {
        visit(context, cursors[winner].item);
        advance(&cursors[winner], spill);
        for (size_t node = (count + winner) / 2; node; node /= 2) {
            size_t rival = losers[node];
            bool rival_wins = comes_first(cursors, rival, winner);
            losers[node] = rival_wins ? winner : rival;
            winner = rival_wins ? rival : winner;
        }
    }
    for (size_t i = 0; i < count; i++) {
        cursor_close(&cursors[i]);
        free(runs[i].extents.items);
    }
    free(cursors);
    free(losers);
}

/* How many of the runs can be merged at once; at least two. */
static size_t fan_in(const struct runs *all, size_t first, size_t memory_bytes)
{
    const struct run *runs = all->items + first;
    size_t count = all->count - first, buffers = all->spill.direct ? 2 : 1, bytes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t largest = 0;
        for (size_t j = 0; j < runs[i].extents.count; j++)
            largest = MAX(largest, runs[i].extents.items[j].size);
        if ((bytes += buffers * (largest + largest / 2)) > memory_bytes && i >= 2)
            return i;
    }
    return count;
}

struct longer_run {
    struct run run;
    struct spill *spill;
};

static void add_to_longer(void *context, const char *item)
{
    struct longer_run *longer = context;
    buf_add_padded(&longer->run.tail, (struct span){item, item_size(item)});
    run_drain(&longer->run, longer->spill);
}

void runs_merge(struct runs *runs, size_t memory_bytes, item_visitor *visit, void *context)
{
    while (fan_in(runs, 0, memory_bytes) < runs->count) {
        struct runs fewer = {.spill = spill_new_bulk(runs->spill.directory)};
        for (size_t done = 0, count; done < runs->count; done += count) {
            struct longer_run longer = {.spill = &fewer.spill};
            count = fan_in(runs, done, memory_bytes);
            merge(runs->items + done, count, &runs->spill, add_to_longer, &longer);
            runs_add(&fewer, &longer.run);
        }
        spill_free(&runs->spill);
        free(runs->items);
        *runs = fewer;
    }
    if (runs->count)
        merge(runs->items, runs->count, &runs->spill, visit, context);
    spill_free(&runs->spill);
    free(runs->items);
    *runs = (struct runs){.spill = runs->spill};
}
