#include "delta/split.h"
#include "key/dates.h"

/* More threads than this gain nothing on one stream, and each costs memory. */
enum { MOST_THREADS = 4 };

struct splitting {
    struct joined joined;
    struct key typed_source, typed_target;
    const struct router *router;
    struct lane *lanes[MOST_THREADS];
};

static void split_block(void *context, struct block *block)
{
    const struct splitting *splitting = context;
    const struct router *router = splitting->router;
    struct lane *lane = splitting->lanes[block->worker];
    key_check_block(&splitting->typed_source, block, &lane->scratch);
    key_check_block(&splitting->typed_target, block, &lane->scratch);
    const struct slice *marks = block_columns(block, &splitting->joined.mark, 1);
    for (size_t row = 0; row < block_rows(block); row++) {
        struct pair pair = joined_pair(block, row, marks[row]);
        if (router->only_counts_identical && pair.source.data && pair.target.data &&
            equal_padded(pair.source, pair.target))
            lane->counts[0]++;
        else if (!pair.source.data && !router->target_columns)
            block_fail(block, row,
                       "a row to delete has no values, since the target's columns were "
                       "left out of the join");
        else
            router->route(router, lane, &pair);
    }
    block_take_turn(block);
    lane_flush(lane, router);
}

void split_joined(struct reader *reader, struct affix affix, const struct rules *rules,
                  struct split_settings settings, const struct split_outputs *outputs,
                  size_t threads)
{
    struct splitting splitting = {.joined = joined_open(reader, affix)};
    const struct columns *source = &splitting.joined.source, *target = &splitting.joined.target;
    settings.target_is_narrowed = settings.compare.count || !target->names.count;
    splitting.router = split_router(source, target, rules, &settings, outputs);
    splitting.typed_source = key_of_typed_columns(rules, source);
    splitting.typed_target = key_of_typed_columns(rules, target);
    splitting.typed_target.table = &reader->columns;
    for (size_t i = 0; i < splitting.typed_target.count; i++)
        splitting.typed_target.columns[i] += splitting.joined.mark + 1;

    threads = MIN(threads, MOST_THREADS);
    for (size_t i = 0; i < threads; i++)
        splitting.lanes[i] = lane_new(splitting.router);
    reader_each(dates_kept_from_format(reader, target, rules), threads, split_block, &splitting);
    for (size_t i = 0; i < threads; i++)
        lane_free(splitting.lanes[i]);
}
