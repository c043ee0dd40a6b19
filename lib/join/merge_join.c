/* Two cursors move down the inputs, and the one with the lower key goes next:
 *
 *   source  target
 *   1       1        both
 *   2                source
 *           3        target
 *
 * Both inputs are always read to the end, so that disorder or a cut anywhere is an error. */
#include "join/join.h"
#include "sort/runs.h"

struct merging {
    const struct router *router;
    struct lane *lane;
    struct ordered *source, *target;
    const char *temp_dir;
};

static inline void emit(const struct merging *merging, struct span source, struct span target)
{
    struct pair pair = {.source = source, .target = target};
    merging->router->route(merging->router, merging->lane, &pair);
    if (merging->lane->pending[0].size >= OUTPUT_CHUNK)
        lane_flush(merging->lane, merging->router);
}

static void emit_with_current_source(void *context, const char *item)
{
    const struct merging *merging = context;
    emit(merging, merging->source->row, item_payload(item));
}

/* The target's rows for the key are kept, on disk if there are many, and met by each source row. */
static void pair_all(struct merging *merging, struct run *group)
{
    struct spill spill = spill_new(merging->temp_dir);
    do {
        item_add(&group->tail, (struct span){merging->target->key.data, 0}, merging->target->row);
        if (group->tail.size > 4 * MIB)
            run_flush(group, &spill);
        ordered_step(merging->target);
    } while (merging->target->repeats);
    do {
        run_each(group, &spill, emit_with_current_source, merging);
        ordered_step(merging->source);
    } while (merging->source->repeats);
    group->extents.count = group->tail.size = 0;
    spill_free(&spill);
}

void merge_join(const struct join *join)
{
    const struct span absent = {0};
    struct ordered *source =
        ordered_open(join->source.reader, &join->source.key, join->source.duplicates);
    struct ordered *target =
        ordered_open(join->target.reader, &join->target.key, join->target.duplicates);
    struct merging merging = {join->router, lane_new(join->router), source, target,
                              join->resources->temp_dir};
    struct run group = {0};
    merging.lane->is_alone = true;
    while (source->row.data || target->row.data) {
        int order = !source->row.data   ? 1
                    : !target->row.data ? -1
                                        : encoding_order(source->key, target->key);
        if (order < 0) {
            if (join->type != JOIN_INNER)
                emit(&merging, source->row, absent);
            ordered_step(source);
        } else if (order > 0) {
            if (join->type == JOIN_FULL)
                emit(&merging, absent, target->row);
            ordered_step(target);
        } else if (join->target.duplicates == DUPLICATES_ALL) {
            pair_all(&merging, &group);
        } else {
            emit(&merging, source->row, target->row);
            ordered_step(source);
            ordered_step(target);
        }
    }
    lane_flush(merging.lane, join->router);
    lane_free(merging.lane);
    buf_free(&group.tail);
    free(group.extents.items);
}
