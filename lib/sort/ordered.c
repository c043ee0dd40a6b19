#include "sort/ordered.h"

#include "base/location.h"

struct place {
    const struct keyed_block *in;
    size_t row;
};

static struct span key_at(struct place place)
{
    return keys_get(&place.in->keys, place.row);
}

static struct span row_at(struct place place)
{
    return block_row(&place.in->block, place.row);
}

/* The rule under which the two rows would have been in order, as in "id:num", or NULL. */
static const char *rule_that_orders(const struct key *key, struct span before, struct span after)
{
    static const unsigned likely[] = {RULE_NUM, RULE_CI};
    struct fields a = fields_new(key->table->names.count), b = fields_new(a.count);
    struct buf x = {0}, y = {0};
    fields_split(&a, before);
    fields_split(&b, after);
    for (size_t part = 0; part < key->count; part++) {
        struct span first = fields_get(&a, key->columns[part]);
        struct span second = fields_get(&b, key->columns[part]);
        if (rule_equal(first, second, key->rules[part], &x))
            continue;
        for (size_t i = 0; i < COUNT_OF(likely) && !(key->rules[part].flags & RULE_TYPES); i++) {
            struct rule rule = {key->rules[part].flags | likely[i], NULL};
            x.size = y.size = 0;
            if (rule_encode(&x, first, rule) && rule_encode(&y, second, rule) &&
                encoding_order(buf_span(&x), buf_span(&y)) < 0)
                return format("%s%s", key->table->names.items[key->columns[part]],
                              rule_names(rule.flags));
        }
        break;
    }
    return NULL;
}

static noreturn void fail_order(const struct ordered *ordered, struct place before,
                                struct place after, int order)
{
    const struct key *key = ordered->sort_key;
    const char *name = ordered->reader->name, *described = key_describe(key, row_at(after));
    uint64_t earlier = block_line(&before.in->block, before.row);
    uint64_t line = block_line(&after.in->block, after.row);
    if (!order)
        key_fail_repeated(name, described, earlier, line);
    const char *rule = rule_that_orders(key, row_at(before), row_at(after));
    fail_at(name, line,
            "not in key order: %s comes after %s on %s\n%ssort it with dl-sort and the same --key",
            described, key_describe(key, row_at(before)), location_text_beside(name, earlier, line),
            rule ? format("if it is sorted as %s, put that in --key; else ", quoted(rule)) : "");
}

static inline bool check_order(const struct ordered *ordered, struct place before,
                               struct place after)
{
    int order = encoding_order(key_at(before), key_at(after));
    if (__builtin_expect(order > 0 || (!order && ordered->duplicates == DUPLICATES_ERROR), 0))
        fail_order(ordered, before, after, order);
    return !order;
}

/* Reads the block after `last`, which may be empty. At the end the new one is empty. */
static void read_block(const struct ordered *ordered, const struct keyed_block *last,
                       struct keyed_block *next)
{
    if (!reader_next(ordered->reader, &next->block)) {
        next->block.content.scan.count = 0;
        return;
    }
    size_t rows = block_rows(&next->block);
    keys_encode(&next->keys, ordered->sort_key, &next->block);
    RESERVE(next->repeats, next->capacity, rows);

    size_t last_rows = block_rows(&last->block);
    next->repeats[0] = last_rows && check_order(ordered, (struct place){last, last_rows - 1},
                                                (struct place){next, 0});
    const struct keyed_block fixed = *next;
    for (size_t row = 1; row < rows; row++)
        fixed.repeats[row] =
            check_order(ordered, (struct place){&fixed, row - 1}, (struct place){&fixed, row});
}

void ordered_next_block(struct ordered *ordered)
{
    struct keyed_block *spent = ordered->current;
    ordered->current = ordered->ahead;
    ordered->ahead = spent;
    ordered->index = 0;
    if ((ordered->rows = block_rows(&ordered->current->block))) {
        read_block(ordered, ordered->current, ordered->ahead);
    } else {
        ordered->row = (struct span){0};
        ordered->repeats = false;
    }
}

static bool next_repeats(const struct ordered *ordered)
{
    if (ordered->index + 1 < ordered->rows)
        return ordered->current->repeats[ordered->index + 1];
    return ordered->rows && block_rows(&ordered->ahead->block) && ordered->ahead->repeats[0];
}

void ordered_skip_duplicates(struct ordered *ordered)
{
    while (ordered->duplicates == DUPLICATES_FIRST ? ordered->repeats : next_repeats(ordered))
        ordered_step_once(ordered);
}

struct ordered *ordered_open(struct reader *reader, const struct key *key,
                             enum duplicates duplicates)
{
    struct ordered *ordered = NEW(struct ordered);
    ordered->reader = reader;
    ordered->sort_key = key;
    ordered->duplicates = duplicates;
    ordered->current = &ordered->blocks[0];
    ordered->ahead = &ordered->blocks[1];
    read_block(ordered, ordered->current, ordered->ahead);
    ordered_step(ordered);
    return ordered;
}
