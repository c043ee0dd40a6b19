#include "join/index.h"

#include "base/invariant.h"
#include "sort/radix.h"

enum { PREFETCH_AHEAD = 32, ROWS_PER_TASK = (1 << 15) / DL_SHRINK };

struct building {
    struct index index;
    atomic_bool found_repeat;
};

struct key_comparer {
    struct fields a, b;
    struct buf scratch;
};

static struct key_comparer comparer_new(const struct index *index)
{
    size_t columns = index->key->table->names.count;
    return (struct key_comparer){fields_new(columns), fields_new(columns)};
}

static void comparer_free(struct key_comparer *comparer)
{
    fields_free(&comparer->a);
    fields_free(&comparer->b);
    buf_free(&comparer->scratch);
}

static bool have_same_key(const struct index *index, size_t a, size_t b,
                          struct key_comparer *comparer)
{
    const struct key *key = index->key;
    if (held_state(index->held, a).mark != held_state(index->held, b).mark)
        return false;
    fields_split(&comparer->a, held_text(index->held, a));
    fields_split(&comparer->b, held_text(index->held, b));
    for (size_t part = 0; part < key->count; part++)
        if (!rule_equal(fields_get(&comparer->a, key->columns[part]),
                        fields_get(&comparer->b, key->columns[part]), key->rules[part],
                        &comparer->scratch))
            return false;
    return true;
}

/* Returns the row that already has the key, with *at on its slot, or else NO_ROW. */
static inline uint32_t insert(const struct index *index, size_t id, size_t *at,
                              struct key_comparer *comparer)
{
    uint64_t mark = held_state(index->held, id).mark;
    for (*at = index_home(index, mark);;) {
        uint32_t other = index_candidate(index, mark, at), empty = 0;
        if (other == NO_ROW) {
            if (atomic_compare_exchange_strong(&index->slots[*at], &empty,
                                               index_tag(index, mark) | (uint32_t)(id + 1)))
                return NO_ROW;
        } else if (have_same_key(index, id, other, comparer)) {
            return other;
        } else {
            ++*at;
        }
    }
}

static ALWAYS_INLINE void prefetch_home(const struct index *index, size_t id)
{
    if (id < index->held->count)
        __builtin_prefetch(
            (void *)&index->slots[index_home(index, held_state(index->held, id).mark)], 1);
}

static void insert_some(void *context, size_t task, size_t worker)
{
    (void)worker;
    struct building *building = context;
    const struct index index = building->index;
    struct key_comparer comparer = comparer_new(&index);
    size_t at,
        end = building->found_repeat ? 0 : MIN((task + 1) * ROWS_PER_TASK, index.held->count);
    for (size_t id = task * ROWS_PER_TASK; id < end; id++) {
        prefetch_home(&index, id + PREFETCH_AHEAD);
        if (insert(&index, id, &at, &comparer) != NO_ROW)
            building->found_repeat = true;
    }
    comparer_free(&comparer);
}

static void clear_some(void *context, size_t task, size_t worker)
{
    (void)worker;
    const struct index *index = context;
    size_t per_task = (size_t)ROWS_PER_TASK * HELD_SLOTS_PER_ROW, start = task * per_task;
    memset((void *)(index->slots + start), 0,
           MIN(per_task, index->size - start) * sizeof(uint32_t));
}

/* One row at a time, so that the outcome never depends on threads. Rows go in from the last when
 * they are to be linked, which leaves each chain in the table's order. */
static void insert_in_order(const struct index *index, const struct side *side)
{
    struct held *held = index->held;
    struct key_comparer comparer = comparer_new(index);
    for (size_t i = 0, at; i < held->count; i++) {
        size_t id = index->next ? held->count - 1 - i : i;
        prefetch_home(index, index->next ? id - PREFETCH_AHEAD : id + PREFETCH_AHEAD);
        uint32_t other = insert(index, id, &at, &comparer);
        if (index->next)
            index->next[id] = other;
        if (other == NO_ROW)
            continue;
        if (side->duplicates == DUPLICATES_ERROR)
            key_fail_repeated(side->reader->name, key_describe(index->key, held_text(held, id)),
                              held_line(held, other), held_line(held, id));
        if (side->duplicates != DUPLICATES_FIRST)
            index->slots[at] ^= (other + 1) ^ (uint32_t)(id + 1);
        if (side->duplicates != DUPLICATES_ALL)
            held_settle(held, side->duplicates == DUPLICATES_FIRST ? id : other);
    }
    comparer_free(&comparer);
}

/* Whether each row's key is found from its home, and each chain is of one key, in order. */
static bool finds_every_key(const struct index *index)
{
    struct key_comparer comparer = comparer_new(index);
    bool holds = true;
    for (size_t id = 0; holds && id < index->held->count; id++) {
        uint64_t mark = held_state(index->held, id).mark;
        size_t at = index_home(index, mark);
        uint32_t found, next = index->next ? index->next[id] : NO_ROW;
        while ((found = index_candidate(index, mark, &at)) != NO_ROW &&
               !have_same_key(index, id, found, &comparer))
            at++;
        holds = found != NO_ROW && !held_state(index->held, found).is_settled &&
                (found == id || index->next || held_state(index->held, id).is_settled) &&
                (next == NO_ROW || (next > id && have_same_key(index, id, next, &comparer)));
    }
    comparer_free(&comparer);
    return holds;
}

struct index index_build(struct held *held, const struct side *side, size_t threads)
{
    static _Atomic uint32_t no_slots[1];
    struct building building = {{held, &side->key, no_slots, 1, bits_to_hold(held->count)}};
    struct index *index = &building.index;
    if (!held->count)
        return *index;
    size_t tasks = howmany(held->count, ROWS_PER_TASK);
    index->size = held->count * HELD_SLOTS_PER_ROW;
    held_take(held, PADDING); /* the last row is read past its end while slots change */
    index->slots = held_take(held, index->size * sizeof(uint32_t));
    parallel_for(threads, tasks, clear_some, index);
    parallel_for(threads, tasks, insert_some, &building);
    if (building.found_repeat) {
        if (side->duplicates == DUPLICATES_ALL)
            index->next = held_take(held, held->count * sizeof(uint32_t));
        parallel_for(threads, tasks, clear_some, index);
        insert_in_order(index, side);
    }
    INVARIANT(finds_every_key(index));
    return *index;
}
