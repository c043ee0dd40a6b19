#include "sort/sort_table.h"

#include "csv/table_header.h"
#include "sort/sorter.h"

struct sort_worker {
    _Alignas(CACHE_LINE) struct keys keys;
    struct batch batch;
};

struct table_sort {
    const struct key *key;
    struct sorter *sorter;
    struct sort_worker *workers;
};

static bool keys_are_in_order(const struct keys *keys, size_t rows)
{
    for (size_t row = 1; row < rows; row++)
        if (encoding_order(keys_get(keys, row - 1), keys_get(keys, row)) > 0)
            return false;
    return true;
}

static void add_block(void *context, struct block *block)
{
    const struct table_sort *sort = context;
    struct sort_worker *worker = &sort->workers[block->worker];
    struct batch *batch = &worker->batch;
    keys_encode(&worker->keys, sort->key, block);

    /* Copies, since a compiler must assume that writing bytes can change the originals. */
    const struct keys keys = worker->keys;
    const struct scan scan = block->content.scan;
    const bool borrow = block->is_mapped;
    RESERVE(batch->starts, batch->capacity, scan.count);
    uint32_t *starts = batch->starts;
    size_t most = keys.bytes.size + scan.count * ITEM_OVERHEAD + (borrow ? 0 : scan.vouched_bytes);
    char *base = buf_room(&batch->items, most), *to = base;
    for (size_t row = 0; row < scan.count; row++) {
        starts[row] = (uint32_t)(to - base);
        to = item_put(to, keys_get(&keys, row), scan_row(&scan, row), borrow);
    }
    buf_end_at(&batch->items, to);
    batch->count = scan.count;
    batch->is_in_order = keys_are_in_order(&keys, scan.count);
    block_take_turn(block);
    sorter_add(sort->sorter, batch);
}

void sort_table(struct reader *reader, const struct key *key, bool unique,
                const struct resources *resources, struct output *out)
{
    size_t memory_bytes = resources_holding_bytes(resources);
    memory_bytes -= reader_map(reader, memory_bytes / 2);
    struct table_sort sort = {key, sorter_new(memory_bytes, resources),
                              parallel_alloc(resources->threads * sizeof *sort.workers)};
    reader_each(reader, resources->threads, add_block, &sort);
    for (size_t i = 0; i < resources->threads; i++) {
        keys_free(&sort.workers[i].keys);
        batch_free(&sort.workers[i].batch);
    }
    free(sort.workers);

    table_header_write(out, &reader->columns.names);
    sorter_write(sort.sorter, out, unique);
    sorter_free(sort.sorter);
    reader_unmap(reader, resources->threads);
}
