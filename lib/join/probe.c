#include "join/probe.h"

#include "base/location.h"
#include "join/new_keys.h"

/* A look-up misses the cache three times: slot, held row, text. Each is asked for this many rows
 * before the next is needed. */
enum { STEP = 24 };
#define MOST_PENDING (256 * KIB)
#define SKIPPED (NO_ROW - 1)

void join_worker_free(struct join_worker *worker)
{
    hashes_free(&worker->hashes);
    lane_free(worker->lane);
    free(worker->matches);
    free(worker->moments);
    batch_free(&worker->new_keys);
    buf_free(&worker->captured);
}

static void flush(const struct probe *probe, struct join_worker *worker)
{
    lane_flush(worker->lane, probe->join->router);
    if (probe->reorder)
        reorder_add(probe->reorder, &worker->captured);
}

/* Returns whether enough is pending that it should be flushed. */
static bool route(const struct probe *probe, struct join_worker *worker, struct pair *pair,
                  size_t id)
{
    probe->join->router->route(probe->join->router, worker->lane, pair);
    if (!probe->reorder)
        return lane_pending_bytes(worker->lane) > MOST_PENDING;
    reorder_capture(&worker->captured, worker->lane, !pair->source.data,
                    pair->source.data ? block_line(pair->block, pair->row)
                                      : held_line(probe->index.held, id));
    return worker->captured.size > MOST_PENDING;
}

static bool has_key(const struct probe *probe, struct join_worker *worker, struct pair *pair)
{
    const struct key *key = probe->index.key;
    const struct fields *target = pair_target_fields(pair, worker->lane);
    const struct slice *source = worker->hashes.keys.fields + pair->row;
    for (size_t part = 0; part < key->count; part++, source += block_rows(pair->block)) {
        struct span new = block_slice(pair->block, *source);
        struct span old = fields_get(target, key->columns[part]);
        if (!field_equal(new, old) &&
            !rule_equal(new, old, key->rules[part], &worker->lane->scratch))
            return false;
    }
    return true;
}

/* The first row with the source row's key, which becomes the pair's target, or else NO_ROW. */
static ALWAYS_INLINE uint32_t find_key(const struct probe *probe, struct join_worker *worker,
                                       struct pair *pair)
{
    const struct index *index = &probe->index;
    uint64_t mark = held_mark_of(worker->hashes.values[pair->row]);
    uint32_t first;
    for (size_t at = index_home(index, mark); (first = index_candidate(index, mark, &at)) != NO_ROW;
         at++) {
        pair->target = held_text(index->held, first);
        pair->target_is_split = false;
        if (has_key(probe, worker, pair))
            break;
    }
    return first;
}

/* The plain way, which serves every row. Returns the first match. Inlined, it would crowd the
 * registers of look_up_block's loop, which costs short rows a tenth of their time. */
__attribute__((noinline)) static uint32_t look_up(const struct probe *probe,
                                                  struct join_worker *worker,
                                                  const struct block *block, size_t row)
{
    const struct join *join = probe->join;
    const struct index *index = &probe->index;
    struct pair pair = {.source = block_row(block, row), .block = block, .row = row};
    uint32_t first = find_key(probe, worker, &pair);
    if (first == NO_ROW) {
        pair.target = (struct span){0};
        if (join->source.duplicates == DUPLICATES_ERROR)
            new_keys_add(&worker->new_keys, &join->source.key, &worker->hashes.keys, block, row,
                         &worker->lane->scratch);
        if (join->type != JOIN_INNER)
            route(probe, worker, &pair, NO_ROW);
    }
    for (uint32_t id = first; id != NO_ROW; id = index->next ? index->next[id] : NO_ROW) {
        pair.target = held_text(index->held, id);
        pair.target_is_split &= id == first;
        if (route(probe, worker, &pair, id)) {
            block_take_turn(block);
            flush(probe, worker);
        }
    }
    return first;
}

/* Whether rows with the same bytes have the same key, and need only be counted. */
static bool may_count_identical(const struct probe *probe)
{
    const struct join *join = probe->join;
    return join->router->only_counts_identical && !probe->index.next &&
           memcmp(join->source.key.columns, join->target.key.columns,
                  join->source.key.count * sizeof(size_t)) == 0;
}

static void look_up_block(const struct probe *probe, struct join_worker *worker,
                          const struct block *block)
{
    const struct index index = probe->index;
    const struct held held = *index.held;
    const struct scan scan = block->content.scan;
    const uint64_t *hashes = worker->hashes.values;
    const struct held *source = probe->held_source;
    size_t first_row = source ? source->blocks.items[block->number].first_row : 0, identical = 0;
    bool counts_identical = may_count_identical(probe);
    uint32_t *matches = worker->matches;
    for (size_t i = 0; i < scan.count + 3 * STEP; i++) {
        size_t row = i;
        if (row < scan.count)
            __builtin_prefetch((void *)&index.slots[index_home(&index, held_mark_of(hashes[row]))]);
        if ((row -= STEP) < scan.count) {
            uint64_t mark = held_mark_of(hashes[row]);
            size_t at = index_home(&index, mark);
            if ((matches[row] = index_candidate(&index, mark, &at)) != NO_ROW)
                __builtin_prefetch(held_row(&held, matches[row]), 1);
        }
        if ((row -= STEP) < scan.count && matches[row] != NO_ROW)
            prefetch_span(held_row(&held, matches[row])->data, MAX(scan.rows[row].size, 31));
        if ((row -= STEP) >= scan.count)
            continue;
        if (source && held_state(source, first_row + row).is_settled)
            matches[row] = SKIPPED;
        else if (counts_identical && matches[row] != NO_ROW &&
                 equal_padded(scan_row(&scan, row), held_text(&held, matches[row])))
            identical++;
        else
            matches[row] = look_up(probe, worker, block, row);
    }
    worker->lane->counts[0] += identical;
}

static void refuse_rival(const struct probe *probe, struct lane *lane, const struct pair *pair,
                         const struct version *version, struct moment at)
{
    const struct held *held = probe->index.held;
    const struct side *target = &probe->join->target;
    fields_split(&lane->target, held_text(held, version->rival));
    if (!moment_is_before(at, period_of(&target->times, &lane->target).to))
        return;
    uint64_t first = held_line(held, MIN(version->row, version->rival));
    uint64_t second = held_line(held, MAX(version->row, version->rival));
    block_fail(pair->block, pair->row,
               "%s fits two versions, on %s and %s\nend one of them before the other starts",
               period_describe(&probe->join->source, pair->source),
               location_phrase(target->reader->name, first),
               location_text_beside(target->reader->name, second, first));
}

/* The plain way to the row that was valid at the source row's time. */
static uint32_t find_version(const struct probe *probe, struct join_worker *worker,
                             struct pair pair)
{
    uint32_t first = find_key(probe, worker, &pair);
    struct moment at = worker->moments[pair.row];
    const struct version *version =
        first == NO_ROW ? NULL : versions_find(&probe->versions, first, at);
    if (version && version->rival != NO_ROW)
        refuse_rival(probe, worker->lane, &pair, version, at);
    return version ? version->row : NO_ROW;
}

/* `guess` is a row with no rival that was valid at the time, but may have another key; or NO_ROW.
 */
static uint32_t look_up_version(const struct probe *probe, struct join_worker *worker,
                                const struct block *block, size_t row, uint32_t guess)
{
    const struct held *held = probe->index.held;
    struct pair pair = {.source = block_row(block, row), .block = block, .row = row};
    uint32_t id = guess;
    if (id != NO_ROW)
        pair.target = held_text(held, id);
    if (id == NO_ROW || !has_key(probe, worker, &pair)) {
        id = find_version(probe, worker, pair);
        pair.target = id == NO_ROW ? (struct span){0} : held_text(held, id);
        pair.target_is_split = false;
    }
    if ((id != NO_ROW || probe->join->type != JOIN_INNER) && route(probe, worker, &pair, id)) {
        block_take_turn(block);
        flush(probe, worker);
    }
    return id;
}

/* As look_up_block, with two more misses of the cache: the key's history, and its versions. */
static void look_up_versions(const struct probe *probe, struct join_worker *worker,
                             const struct block *block)
{
    enum { NEAR = STEP / 3, MOST_FETCHED = 16 };
    const struct index index = probe->index;
    const struct versions versions = probe->versions;
    const uint64_t *hashes = worker->hashes.values;
    uint32_t *matches = worker->matches;
    for (size_t i = 0, rows = block_rows(block); i < rows + 5 * NEAR; i++) {
        size_t row = i;
        if (row < rows)
            __builtin_prefetch((void *)&index.slots[index_home(&index, held_mark_of(hashes[row]))]);
        if ((row -= NEAR) < rows) {
            uint64_t mark = held_mark_of(hashes[row]);
            size_t at = index_home(&index, mark);
            if ((matches[row] = index_candidate(&index, mark, &at)) != NO_ROW)
                __builtin_prefetch(&versions.histories[matches[row]]);
        }
        if ((row -= NEAR) < rows && matches[row] != NO_ROW) {
            struct history history = versions.histories[matches[row]];
            for (size_t n = 0; n < MIN(history.count, MOST_FETCHED); n++)
                __builtin_prefetch(&versions.items[history.first + n]);
        }
        if ((row -= NEAR) < rows && matches[row] != NO_ROW) {
            const struct version *version =
                versions_find(&versions, matches[row], worker->moments[row]);
            matches[row] = version && version->rival == NO_ROW ? version->row : NO_ROW;
            if (matches[row] != NO_ROW)
                __builtin_prefetch(held_row(index.held, matches[row]));
        }
        if ((row -= NEAR) < rows && matches[row] != NO_ROW)
            prefetch_span(held_row(index.held, matches[row])->data,
                          held_state(index.held, matches[row]).size);
        if ((row -= NEAR) < rows)
            matches[row] = look_up_version(probe, worker, block, row, matches[row]);
    }
}

/* In turn, so that of two source rows with one key it is always the later that is refused. */
static void settle_matches(const struct probe *probe, const uint32_t *matches,
                           const struct block *block)
{
    const struct side *source = &probe->join->source;
    const struct held held = *probe->index.held;
    const uint32_t *next = source->times.count ? NULL : probe->index.next;
    for (size_t row = 0, rows = block_rows(block); row < rows; row++) {
        if (row + STEP < rows && matches[row + STEP] < SKIPPED)
            __builtin_prefetch(held_row(&held, matches[row + STEP]), 1);
        if (matches[row] >= SKIPPED)
            continue;
        struct held_state target = held_state(&held, matches[row]);
        if (target.is_settled && source->duplicates == DUPLICATES_ERROR)
            key_refuse_repeated(&source->key, source->reader->name,
                                key_describe(&source->key, block_row(block, row)), target.mark,
                                block_line(block, row));
        if (target.is_settled)
            continue;
        held_set_state(held_row(&held, matches[row]),
                       (struct held_state){target.size, true, block_line(block, row)});
        for (uint32_t id = matches[row]; next && (id = next[id]) != NO_ROW;)
            held_settle(&held, id);
    }
}

static void probe_block(void *context, struct block *block)
{
    const struct probe *probe = context;
    const struct side *source = &probe->join->source;
    struct join_worker *worker = &probe->workers[block->worker];
    key_check_block(&source->typed, block, &worker->lane->scratch);
    /* Before the keys, whose fields last only until other columns are located. */
    if (source->times.count) {
        RESERVE(worker->moments, worker->moment_capacity, block_rows(block));
        period_read_moments(&source->times, block, worker->moments);
    }
    hashes_compute(&worker->hashes, &source->key, block, probe->seed);
    RESERVE(worker->matches, worker->capacity, block_rows(block));
    if (source->times.count)
        look_up_versions(probe, worker, block);
    else
        look_up_block(probe, worker, block);

    block_take_turn(block);
    if (probe->join->type == JOIN_FULL || source->duplicates == DUPLICATES_ERROR)
        settle_matches(probe, worker->matches, block);
    sorter_add(probe->new_keys, &worker->new_keys);
    flush(probe, worker);
}

static void route_unpaired(const struct probe *probe)
{
    const struct held *held = probe->index.held;
    struct join_worker *worker = &probe->workers[0];
    for (size_t id = 0; id < held->count; id++) {
        if (id + 1024 < held->count && !held_state(held, id + 1024).is_settled)
            prefetch_span(held_row(held, id + 1024)->data, held_state(held, id + 1024).size);
        if (held_state(held, id).is_settled)
            continue;
        struct pair pair = {.target = held_text(held, id)};
        if (route(probe, worker, &pair, id))
            flush(probe, worker);
    }
    flush(probe, worker);
}

void probe_run(const struct probe *probe)
{
    const struct join *join = probe->join;
    reader_each(join->source.reader, join->resources->threads, probe_block, (void *)probe);
    new_keys_check(probe->new_keys, &join->source);
    if (join->type == JOIN_FULL)
        route_unpaired(probe);
}
