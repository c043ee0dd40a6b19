/* Items fill an arena from the front, and their entries from the back. When the two would meet,
 * with room for the radix sort's scratch between them, the items are sorted and spilled. */
#include "sort/sorter.h"

#include "base/arena.h"
#include "sort/gather.h"
#include "sort/runs.h"

struct sorter {
    size_t memory_bytes, threads;
    struct arena arena;
    size_t count;
    const char *last_item;
    bool is_out_of_order;
    struct runs runs;
    struct run run; /* being spilled */
};

void batch_free(struct batch *batch)
{
    buf_free(&batch->items);
    free(batch->starts);
    *batch = (struct batch){0};
}

struct sorter *sorter_new(size_t memory_bytes, const struct resources *resources)
{
    struct sorter *sorter = NEW(struct sorter);
    sorter->memory_bytes = memory_bytes;
    sorter->threads = resources->threads;
    sorter->runs.spill = spill_new_bulk(resources->temp_dir);
    return sorter;
}

void sorter_free(struct sorter *sorter)
{
    arena_free(&sorter->arena);
    free(sorter);
}

static uint64_t *entries_end(const struct sorter *sorter)
{
    return (uint64_t *)sorter->arena.base + sorter->arena.size / sizeof(uint64_t);
}

/* Sorts what is held and forgets it; the result lasts until the next sorter_add. */
static struct entries take_sorted(struct sorter *sorter)
{
    if (!sorter->count)
        return (struct entries){0};
    struct entries entries = {sorter->arena.base, entries_end(sorter) - sorter->count,
                              sorter->count, bits_to_hold(sorter->arena.used)};
    for (uint64_t *low = entries.items, *high = entries_end(sorter) - 1; low < high;
         low++, high--) {
        uint64_t entry = *low;
        *low = *high;
        *high = entry;
    }
    if (sorter->is_out_of_order)
        radix_sort(&entries, entries.items - entries.count, sorter->threads);
    sorter->count = sorter->arena.used = 0;
    sorter->is_out_of_order = false;
    return entries;
}

static void write_to_run(void *context, struct span items)
{
    struct sorter *sorter = context;
    APPEND(&sorter->run.extents, spill_write(&sorter->runs.spill, items));
}

static void spill_run(struct sorter *sorter)
{
    struct entries entries = take_sorted(sorter);
    gather(&entries, GATHER_ITEMS, sorter->threads, write_to_run, sorter);
    runs_add(&sorter->runs, &sorter->run);
}

void sorter_add(struct sorter *sorter, struct batch *batch)
{
    if (!batch->count)
        return;
    size_t needed = batch->items.size + 2 * sizeof(uint64_t) * (batch->count + 1);
    if (needed + 2 * sizeof(uint64_t) * sorter->count > arena_left(&sorter->arena)) {
        spill_run(sorter);
        if (needed > sorter->arena.size) {
            arena_free(&sorter->arena);
            sorter->arena = arena_new(sorter->memory_bytes, needed);
        }
    }
    const char *items = arena_copy(&sorter->arena, batch->items.data, batch->items.size);
    sorter->is_out_of_order |=
        !batch->is_in_order ||
        (sorter->count && encoding_order(item_key(sorter->last_item), item_key(items)) > 0);
    uint64_t *entry = entries_end(sorter) - sorter->count, offset = items - sorter->arena.base;
    for (size_t i = 0; i < batch->count; i++)
        *--entry = offset + batch->starts[i];
    sorter->last_item = sorter->arena.base + *entry;
    sorter->count += batch->count;
    batch->count = batch->items.size = 0;
}

void sorter_each(struct sorter *sorter, item_visitor *visit, void *context)
{
    if (sorter->runs.count) {
        spill_run(sorter);
        arena_free(&sorter->arena);
        runs_merge(&sorter->runs, sorter->memory_bytes, visit, context);
        return;
    }
    struct entries entries = take_sorted(sorter);
    for (size_t i = 0; i < entries.count; i++) {
        __builtin_prefetch(entry_item(&entries, entries.items[MIN(i + 16, entries.count - 1)]));
        visit(context, entry_item(&entries, entries.items[i]));
    }
}

struct line_writer {
    struct output *out;
    bool unique;
    struct buf last_key;
};

static void write_line(void *context, const char *item)
{
    struct line_writer *writer = context;
    if (writer->unique) {
        if (span_equal(buf_span(&writer->last_key), item_key(item)))
            return;
        writer->last_key.size = 0;
        buf_add_padded(&writer->last_key, item_key(item));
    }
    buf_add_padded(&writer->out->pending, item_payload(item));
    buf_add_byte(&writer->out->pending, '\n');
    output_drain(writer->out);
}

static void write_lines(void *out, struct span lines)
{
    output_write(out, lines);
}

void sorter_write(struct sorter *sorter, struct output *out, bool unique)
{
    if (sorter->runs.count || unique) {
        struct line_writer writer = {.out = out, .unique = unique};
        sorter_each(sorter, write_line, &writer);
        buf_free(&writer.last_key);
    } else {
        struct entries entries = take_sorted(sorter);
        gather(&entries, GATHER_LINES, sorter->threads, write_lines, out);
    }
}
