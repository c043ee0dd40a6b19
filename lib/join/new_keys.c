/* An item's payload is the row's line and then its key's fields, as a CSV row: enough for the
 * message. */
#include "join/new_keys.h"

void new_keys_add(struct batch *batch, const struct key *key, const struct keys *keys,
                  const struct block *block, size_t row, struct buf *scratch)
{
    uint64_t line = block_line(block, row);
    scratch->size = 0;
    buf_add(scratch, &line, sizeof line);
    for (size_t part = 0; part < key->count; part++) {
        if (part)
            buf_add_byte(scratch, ',');
        buf_add_padded(scratch, block_slice(block, keys->fields[part * block_rows(block) + row]));
    }
    batch_add(batch, keys_get(keys, row), buf_span(scratch));
}

struct neighbours {
    const struct side *source;
    struct buf last_key;
    uint64_t last_line;
};

static void refuse_repeated(const struct neighbours *neighbours, struct span payload)
{
    const struct key *key = &neighbours->source->key;
    struct fields fields = fields_new(key->count);
    struct span *parts = NEW_ARRAY(struct span, key->count);
    fields_split(&fields, span_from(payload, sizeof(uint64_t)));
    for (size_t part = 0; part < key->count; part++)
        parts[part] = fields_get(&fields, part);
    key_refuse_repeated(key, neighbours->source->reader->name, key_describe_fields(key, parts),
                        neighbours->last_line, load_u64(payload.data));
    free(parts);
    fields_free(&fields);
}

static void compare_with_last(void *context, const char *item)
{
    struct neighbours *neighbours = context;
    if (equal_padded(buf_span(&neighbours->last_key), item_key(item))) {
        refuse_repeated(neighbours, item_payload(item));
        return;
    }
    neighbours->last_key.size = 0;
    buf_add_padded(&neighbours->last_key, item_key(item));
    neighbours->last_line = load_u64(item_payload(item).data);
}

void new_keys_check(struct sorter *sorter, const struct side *source)
{
    struct neighbours neighbours = {.source = source};
    sorter_each(sorter, compare_with_last, &neighbours);
    buf_free(&neighbours.last_key);
}
