#include "join/held.h"

#include "base/invariant.h"

/* A row, its slots in the index, and its link to the next row with the same key. */
#define ROW_BYTES (sizeof(struct held_row) + (HELD_SLOTS_PER_ROW + 1) * sizeof(uint32_t))
#define MOST_ROWS ((size_t)1 << 30)

void held_reset(struct held *held, const struct reader *from, size_t memory_bytes)
{
    if (memory_bytes != held->memory_bytes)
        arena_free(&held->arena);
    held->memory_bytes = memory_bytes;
    held->count = held->blocks.count = held->arena.used = 0;
    held->from = from;
}

void held_free(struct held *held)
{
    arena_free(&held->arena);
    free(held->blocks.items);
    *held = (struct held){0};
}

bool held_add(struct held *held, const struct block *block, const uint64_t *hashes)
{
    const struct scan scan = block->content.scan;
    struct held_block kept = {block_text(block), held->count, block->first_line, NULL};
    size_t lines_bytes = block->lines ? scan.count * sizeof *block->lines : 0;
    size_t needed = (block->is_mapped ? 0 : kept.text.size) + lines_bytes + PADDING +
                    (held->count + scan.count + 4) * (ROW_BYTES + held->spare_row_bytes);
    if (needed > arena_left(&held->arena) || held->count > MOST_ROWS) {
        if (held->count)
            return false;
        arena_free(&held->arena);
        held->arena = arena_new(held->memory_bytes, needed);
        held->first =
            (struct held_row *)held->arena.base + held->arena.size / sizeof *held->first - 1;
    }
    if (!block->is_mapped)
        kept.text.data = arena_copy(&held->arena, kept.text.data, kept.text.size);
    if (block->lines)
        kept.lines = arena_copy(&held->arena, block->lines, lines_bytes);
    APPEND(&held->blocks, kept);

    struct held_row *row = held_row(held, held->count);
    for (size_t i = 0; i < scan.count; i++, row--) {
        row->data = kept.text.data + scan.rows[i].start;
        held_set_state(row, (struct held_state){scan.rows[i].size, false, held_mark_of(hashes[i])});
    }
    held->count += scan.count;
    return true;
}

void *held_take(struct held *held, size_t bytes)
{
    char *taken = arena_take(&held->arena, bytes);
    INVARIANT(taken + bytes <= (char *)held_row(held, held->count - 1));
    return taken;
}

uint64_t held_line(const struct held *held, size_t id)
{
    size_t low = 0;
    for (size_t high = held->blocks.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(held->blocks.items[middle].first_row <= id ? &low : &high) = middle;
    }
    const struct held_block *block = &held->blocks.items[low];
    if (block->lines)
        return block->lines[id - block->first_row];
    return block->first_line +
           span_count(span_between(block->text.data, held_row(held, id)->data), '\n');
}

static bool take_held(struct reader *reader, struct block *block)
{
    const struct held *held = reader->context;
    if (reader->blocks == held->blocks.count)
        return false;
    const struct held_block *kept = &held->blocks.items[reader->blocks];
    block->taken = kept->text;
    block->first_line = kept->first_line;
    block->lines = kept->lines;
    return true;
}

struct reader held_replay(struct held *held)
{
    struct reader reader = reader_replay(held->from->name, held->from->columns, take_held, held);
    reader.syntax.skip_empty_rows = held->from->syntax.skip_empty_rows;
    return reader;
}
