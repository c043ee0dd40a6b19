#include "join/partitions.h"

#include <malloc.h>

#include "base/invariant.h"
#include "join/hashes.h"

#define LEAST_CHUNK (48 * KIB)
#define LARGEST_CHUNK (256 * KIB)

enum { FEWEST = 4, MOST = 1024, BUFFER_SLACK = 2 };

size_t partitions_most(size_t memory_bytes)
{
    return MIN(MAX(memory_bytes / BUFFER_SLACK / LEAST_CHUNK, FEWEST), MOST);
}

void partitions_widen(struct partitions *partitions, size_t memory_bytes)
{
    partitions->chunk_bytes = MIN(memory_bytes / BUFFER_SLACK / partitions->count, LARGEST_CHUNK);
}

struct partitions *partitions_new(size_t count, size_t memory_bytes, const char *temp_dir)
{
    struct partitions *partitions = NEW(struct partitions);
    *partitions = (struct partitions){
        NEW_ARRAY(struct partition, count), count, .spill = spill_new_bulk(temp_dir),
        .fetching_bytes = memory_bytes / BUFFER_SLACK, .largest_chunk = 1};
    partitions_widen(partitions, memory_bytes);
    for (size_t i = 0; i < count; i++)
        partitions->items[i].owner = partitions;
    return partitions;
}

void partitions_free(struct partitions *partitions)
{
    for (size_t i = 0; i < partitions->count; i++)
        free(partitions->items[i].extents.items);
    for (size_t i = 0; i < PARTITIONS_MOST_FETCHES; i++)
        buf_free(&partitions->fetches[i].transfer.memory);
    spill_free(&partitions->spill);
    free(partitions->items);
    free(partitions);
}

static void write_chunk(struct partitions *partitions, struct partition *partition)
{
    struct buf *chunk = &partition->text;
    uint64_t sizes[] = {chunk->size, partition->lines.size};
    if (!chunk->size)
        return;
    partition->bytes += chunk->size;
    buf_add_repeated(chunk, '\0', -chunk->size % sizeof(uint64_t));
    buf_add_span(chunk, buf_span(&partition->lines));
    buf_add(chunk, sizes, sizeof sizes);
    partitions->largest_chunk = MAX(partitions->largest_chunk, chunk->size);
    APPEND(&partition->extents, spill_write(&partitions->spill, buf_span(chunk)));
    chunk->size = partition->lines.size = 0;
    if (chunk->capacity > BUFFER_SLACK * partitions->chunk_bytes) /* it met a long row */
        buf_free(chunk);
}

void partitions_add(struct partitions *partitions, const struct block *block,
                    const uint64_t *hashes)
{
    for (size_t i = 0; i < block_rows(block); i++) {
        struct partition *partition =
            &partitions->items[hash_partition(hashes[i], partitions->count)];
        struct span row = block_row(block, i);
        uint64_t line = block_line(block, i);
        INVARIANT(line >= partition->last_line);
        if (CHECKS_INVARIANTS)
            partition->last_line = line;
        char *to = buf_room(&partition->text, row.size + 1);
        partition->text.size += row.size + 1;
        prefetch_span(to + 256, row.size);
        copy_padded(to, row.data, row.size);
        to[row.size] = '\n';
        buf_add(&partition->lines, &line, sizeof line);
        if (partition->text.size + partition->lines.size >= partitions->chunk_bytes)
            write_chunk(partitions, partition);
    }
}

void partitions_seal(struct partitions *partitions)
{
    for (size_t i = 0; i < partitions->count; i++) {
        write_chunk(partitions, &partitions->items[i]);
        buf_free(&partitions->items[i].text);
        buf_free(&partitions->items[i].lines);
    }
    partitions->depth = MIN(howmany(partitions->fetching_bytes, partitions->largest_chunk),
                            PARTITIONS_MOST_FETCHES);
    malloc_trim(0); /* the next rows are held elsewhere */
}

static struct fetch *nth_fetch(struct partitions *all, size_t n)
{
    return &all->fetches[n % all->depth];
}

static void fetch_ahead(struct partitions *all)
{
    while (all->started - all->finished < all->depth && all->next_partition < all->count) {
        const struct extents *chunks = &all->items[all->next_partition].extents;
        if (all->next_chunk < chunks->count) {
            spill_start_fetch(&all->spill, chunks->items[all->next_chunk++],
                              nth_fetch(all, all->started++));
        } else {
            all->next_partition++;
            all->next_chunk = 0;
        }
    }
}

static bool take_chunk(struct reader *reader, struct block *block)
{
    const struct partition *partition = reader->context;
    struct partitions *all = partition->owner;
    if (reader->blocks == partition->extents.count)
        return false;
    fetch_ahead(all);
    struct span chunk =
        spill_finish_fetch(&all->spill, nth_fetch(all, all->finished++), &block->raw);
    const uint64_t *sizes = (const uint64_t *)(chunk.data + chunk.size) - 2;
    block->taken = (struct span){chunk.data, sizes[0]};
    block->lines = sizes - sizes[1] / sizeof *sizes;
    return true;
}

struct reader partition_replay(struct partition *partition, const struct reader *from)
{
    return reader_replay(from->name, from->columns, take_chunk, partition);
}
