/* Holds the target in memory and streams the source past it. If the target does not fit, both are
 * spilled into partitions by key, and each pair of partitions is joined in the same way, under
 * another hash.
 *
 *   line  source  target     partition  source  target  results, under their lines
 *   2     b,new   a,old      0          3: c    4: d    source 3: c alone; target 4: d alone
 *   3     c,new   b,old      1          2: b    2: a    source 2: b with b
 *   4     a,new   d,old                 4: a    3: b    source 4: a with a
 *
 * In memory, a, b and d are indexed (index.h), and b, c and a are looked up in turn (probe.h). A
 * row that is found is settled, so d is what is left. Spilled, each partition's results are a run
 * in order of line, and merging the runs (reorder.h) gives the same b, c, a, d.
 *
 * The invariants: rows with one key are in the same partition; a partition keeps its table's
 * order; and the index leads to every held row's key, before it comes to an empty slot. A hash only
 * proposes a row, whose key is then compared in full. */
#include "base/invariant.h"
#include "join/partitions.h"
#include "join/probe.h"

/* A partition of this size is joined within the CPU's cache. */
#define IDEAL_PARTITION (6 * MIB)

/* Each level divides by at least four, so rows still together after this many share their key. */
enum { MOST_LEVELS = 12 };

enum { TARGET, SOURCE };

/* What every level shares. */
struct workspace {
    size_t held_bytes, buffer_bytes;
    struct held held[2];
    struct join_worker *workers;
    struct sorter *new_keys;
    struct reorder reorder;
};

/* One side's rows on their way into memory, or past it onto disk. */
struct intake {
    const struct join *join;
    const struct side *side;
    struct workspace *space;
    struct held *held;
    struct partitions *partitions;
    size_t level, threads;
    struct hashes *hashes; /* per thread */
    bool is_read;
};

static bool picks_one_source_row(const struct join *join)
{
    return join->source.duplicates == DUPLICATES_FIRST ||
           join->source.duplicates == DUPLICATES_LAST;
}

/* A side's buffers may grow to this once it holds no rows. */
static size_t wide_buffer_bytes(const struct workspace *space)
{
    return space->held_bytes / 3;
}

/* `wanted` would each fit the CPU's cache, as far as chunks stay large. `needed` would each fit in
 * memory, which is worth smaller chunks, since it saves a pass over the disk. */
static size_t count_partitions(const struct join *join, const struct workspace *space)
{
    size_t most = partitions_most(space->buffer_bytes), bytes = join->target.known_bytes;
    if (!bytes || picks_one_source_row(join))
        return most;
    size_t wanted = MIN(bytes / MIN(IDEAL_PARTITION, space->held_bytes / 8), most);
    size_t needed = MIN(bytes / (space->held_bytes / 3), partitions_most(wide_buffer_bytes(space)));
    return MAX(MAX(wanted, needed), partitions_most(0));
}

static void take_in(struct intake *intake, struct reader *reader);

/* Starts the partitions, and moves whatever is held into them. */
static void start_spilling(struct intake *intake)
{
    /* A key that is not one is the likeliest reason that a partition does not shrink. */
    if (intake->level > 1 && intake->side->duplicates == DUPLICATES_ERROR)
        index_build(intake->held, intake->side, 1);
    if (intake->level == MOST_LEVELS)
        fail(
            "%s has more rows with one key than fit in memory\nraise --memory, or add a column to "
            "--key",
            intake->side->reader->name);
    intake->partitions =
        partitions_new(count_partitions(intake->join, intake->space), intake->space->buffer_bytes,
                       intake->join->resources->temp_dir);
    struct reader replay = held_replay(intake->held);
    struct intake again = *intake;
    again.threads = 1;
    take_in(&again, &replay);
    held_free(intake->held);
    partitions_widen(intake->partitions, wide_buffer_bytes(intake->space));
}

static void take_in_block(void *context, struct block *block)
{
    struct intake *intake = context;
    struct hashes hashes = intake->hashes[block->worker];
    key_check_block(&intake->side->typed, block, &hashes.keys.bytes);
    if (!intake->level)
        period_check_block(&intake->side->times, block);
    hashes_compute(&hashes, &intake->side->key, block, intake->level);
    intake->hashes[block->worker] = hashes;
    block_take_turn(block);
    if (!intake->partitions && !held_add(intake->held, block, hashes.values))
        start_spilling(intake);
    if (intake->partitions)
        partitions_add(intake->partitions, block, hashes.values);
}

static void take_in(struct intake *intake, struct reader *reader)
{
    intake->hashes = NEW_ARRAY(struct hashes, intake->threads);
    reader_each(reader, intake->threads, take_in_block, intake);
    for (size_t i = 0; i < intake->threads; i++)
        hashes_free(&intake->hashes[i]);
    free(intake->hashes);
    intake->is_read = true;
}

static void spill_side(void *context, size_t side, size_t worker)
{
    (void)worker;
    struct intake *intake = (struct intake *)context + side;
    if (!intake->partitions)
        start_spilling(intake);
    if (!intake->is_read)
        take_in(intake, intake->side->reader);
    partitions_seal(intake->partitions);
    reader_unmap(intake->side->reader, intake->threads);
}

/* Giving gigabytes back to the file system takes a while. */
static void free_side(void *intakes, size_t side, size_t worker)
{
    (void)worker;
    partitions_free(((struct intake *)intakes)[side].partitions);
}

static void join_level(const struct join *join, struct workspace *space, size_t level);

static void join_partitions(const struct join *join, struct intake intakes[2])
{
    struct workspace *space = intakes->space;
    size_t threads = join->resources->threads;
    if (!intakes[TARGET].is_read)
        intakes[TARGET].threads = intakes[SOURCE].threads = MAX(threads / 2, 1);
    parallel_for(intakes[TARGET].is_read ? 1 : threads, 2, spill_side, intakes);

    /* Both sides hash under the level's seed, so this is what keeps a key's rows together. */
    INVARIANT(intakes[TARGET].partitions->count == intakes[SOURCE].partitions->count);
    for (size_t i = 0; i < intakes->partitions->count; i++) {
        struct join part = *join;
        struct side *sides[] = {[TARGET] = &part.target, [SOURCE] = &part.source};
        struct reader readers[2];
        for (size_t side = 0; side < 2; side++) {
            struct partition *partition = &intakes[side].partitions->items[i];
            readers[side] = partition_replay(partition, sides[side]->reader);
            sides[side]->reader = &readers[side];
            sides[side]->known_bytes = partition->bytes;
            sides[side]->typed.count = 0; /* already checked */
        }
        join_level(&part, space, intakes->level + 1);
    }
    parallel_for(threads, 2, free_side, intakes);
}

static void join_held(const struct join *given, struct workspace *space, size_t level)
{
    struct join join = *given;
    struct reader replay = held_replay(&space->held[SOURCE]);
    struct probe probe = {
        .join = &join,
        .index = index_build(&space->held[TARGET], &join.target, join.resources->threads),
        .seed = level,
        .new_keys = space->new_keys,
        .reorder = level ? &space->reorder : NULL,
        .workers = space->workers};
    if (join.target.times.count)
        probe.versions = versions_build(&probe.index, &join.target.times, join.resources->threads);
    if (picks_one_source_row(&join)) {
        index_build(&space->held[SOURCE], &join.source, join.resources->threads);
        probe.held_source = &space->held[SOURCE];
        join.source.reader = &replay;
    }
    probe_run(&probe);
    reorder_end_partition(&space->reorder);
    reader_unmap(given->source.reader, join.resources->threads);
    reader_unmap(given->target.reader, join.resources->threads);
}

static void join_level(const struct join *join, struct workspace *space, size_t level)
{
    /* To keep a key's first or last source row, the source must be held as well. */
    size_t held_sides = picks_one_source_row(join) ? 2 : 1, share = space->held_bytes / held_sides;
    struct intake intakes[2];
    bool fits = true;
    for (size_t side = 0; side < 2; side++) {
        const struct side *own = side == TARGET ? &join->target : &join->source;
        intakes[side] = (struct intake){join,           own,
                                        space,          &space->held[side],
                                        .level = level, .threads = join->resources->threads};
        bool holds = fits && side < held_sides;
        fits &= !holds || own->known_bytes < share || level > 1;
        holds &= fits;
        size_t mapped = holds ? reader_map(own->reader, share - share / 16) : 0;
        held_reset(&space->held[side], own->reader, share - mapped);
        space->held[side].spare_row_bytes = own->times.count ? VERSION_BYTES : 0;
        if (holds)
            take_in(&intakes[side], own->reader);
        fits &= !intakes[side].partitions;
    }
    if (fits)
        join_held(join, space, level);
    else
        join_partitions(join, intakes);
}

void hash_join(const struct join *join)
{
    size_t memory_bytes = resources_holding_bytes(join->resources),
           threads = join->resources->threads;
    struct workspace space = {.held_bytes = memory_bytes / 4 * 3,
                              .buffer_bytes = memory_bytes / 16,
                              .workers = parallel_alloc(threads * sizeof *space.workers),
                              .new_keys = sorter_new(memory_bytes / 8, join->resources),
                              .reorder.runs.spill = spill_new_bulk(join->resources->temp_dir)};
    for (size_t i = 0; i < threads; i++)
        space.workers[i].lane = lane_new(join->router);

    join_level(join, &space, 0);

    for (size_t i = 0; i < threads; i++)
        join_worker_free(&space.workers[i]);
    free(space.workers);
    held_free(&space.held[TARGET]);
    held_free(&space.held[SOURCE]);
    sorter_free(space.new_keys);
    reorder_write(&space.reorder, join->router, space.held_bytes);
}
