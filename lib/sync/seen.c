#include "sync/seen.h"

#include "load/expressions.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HASHES = OP_UNCHANGED }; /* an output that the split leaves free */

struct seen {
    struct router router;
    const struct router *split;
    struct buf hashes;
    uint64_t *slots; /* open addressing, with 0 for a free one */
    size_t count, mask;
    bool are_all_staged;
    struct fields saved_fields; /* has none unless the rows are from a saved delta */
    struct bitset verified;     /* by slot */
};

static uint64_t hash_of(struct span row)
{
    return XXH3_64bits(row.data, row.size) | 1;
}

/* By its values. */
static uint64_t hash_of_saved(struct seen *seen, struct span row)
{
    uint64_t hash = 0;
    fields_split(&seen->saved_fields, row);
    for (size_t i = 0; i < seen->saved_fields.count; i++) {
        struct span field = fields_get(&seen->saved_fields, i), text = field_text(field);
        hash = XXH3_64bits_withSeed(text.data, text.size, hash + !field.size);
    }
    return hash | 1;
}

void seen_add_saved(struct seen *seen, struct span row, size_t columns)
{
    if (!seen->saved_fields.count)
        seen->saved_fields = fields_new(columns);
    buf_add(&seen->hashes, &(uint64_t){hash_of_saved(seen, row)}, sizeof(uint64_t));
}

static void route(const struct router *router, struct lane *lane, struct pair *pair)
{
    const struct router *split = ((const struct seen *)router)->split;
    uint64_t before = lane->counts[OP_UPDATE] + lane->counts[OP_DELETE];
    split->route(split, lane, pair);
    if (lane->counts[OP_UPDATE] + lane->counts[OP_DELETE] > before)
        buf_add(&lane->pending[HASHES], &(uint64_t){hash_of(pair->target)}, sizeof(uint64_t));
}

static void add_hashes(void *context, struct span hashes)
{
    buf_add_span(context, hashes);
}

struct seen *seen_new(void)
{
    return NEW(struct seen);
}

const struct router *seen_router(struct seen *seen, const struct router *split)
{
    seen->split = split;
    seen->router = *split;
    seen->router.route = route;
    seen->router.outputs[HASHES] = output_to(add_hashes, &seen->hashes);
    return &seen->router;
}

static uint64_t *slot_of(const struct seen *seen, uint64_t hash)
{
    size_t at = hash >> 1 & seen->mask;
    while (seen->slots[at] && seen->slots[at] != hash)
        at = (at + 1) & seen->mask;
    return &seen->slots[at];
}

static void fill_slots(struct seen *seen)
{
    if (seen->split)
        output_finish(seen->router.outputs[HASHES]);
    size_t count = seen->count = seen->hashes.size / sizeof(uint64_t);
    while (seen->mask < count + count / 2 + 1)
        seen->mask = 2 * seen->mask + 1;
    seen->slots = NEW_ARRAY(uint64_t, seen->mask + 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = load_u64(seen->hashes.data + i * sizeof hash);
        *slot_of(seen, hash) = hash;
    }
    buf_free(&seen->hashes);
}

void seen_verify(struct seen *seen, struct connection *connection, const struct load *load,
                 struct export fetched, bool must_know_which)
{
    if (!seen || !(load->staged[OP_UPDATE] + load->staged[OP_DELETE]))
        return;
    if (!seen->slots)
        fill_slots(seen);
    /* The rows are then read only to learn which of those seen are staged. */
    seen->are_all_staged = seen->count == load->staged[OP_UPDATE] + load->staged[OP_DELETE];
    if (load->is_as_read && (seen->are_all_staged || !must_know_which))
        return;
    fetched.from = joined_on(load, row_matches(load, STAGED_UPDATE STAGED_DELETE));
    fetched.large_table = NULL;
    struct reader *rows = export_open(connection, &fetched);
    rows->max_record_bytes = MAX_PAIR_BYTES;
    struct block block = {0};
    while (reader_next(rows, &block))
        for (size_t row = 0; row < block_rows(&block); row++) {
            struct span text = block_row(&block, row);
            const uint64_t *slot =
                slot_of(seen, seen->split ? hash_of(text) : hash_of_saved(seen, text));
            bitset_add(&seen->verified, (uint64_t)(slot - seen->slots));
            if (*slot)
                continue;
            struct key key = key_bind(load->settings->rules, &rows->columns, false);
            fail("%s: the row with %s was changed since %s", rows->name, key_describe(&key, text),
                 seen->split ? "it was read\nrun the load again" : "the delta was saved");
        }
    block_free(&block);
    reader_close(rows);
}

bool seen_is_staged(const struct seen *seen, struct span row)
{
    const uint64_t *slot = seen->slots ? slot_of(seen, hash_of(row)) : NULL;
    return slot && *slot &&
           (seen->are_all_staged || bitset_has(&seen->verified, (uint64_t)(slot - seen->slots)));
}
