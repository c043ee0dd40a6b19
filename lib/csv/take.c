#include "csv/take.h"

#include "base/progress.h"
#include "csv/boundary.h"
#include "csv/first_rows.h"
#include "csv/tail.h"

void take_begin_part(struct reader *reader)
{
    struct file_part *part = reader->part;
    if (part->is_begun)
        return;
    part->is_begun = true;
    part->syntax.skip_empty_rows = reader->syntax.skip_empty_rows;
    first_rows_measure(part);
    if (!reader->reviser.settle)
        return;
    struct block sample = {.reader = reader, .part = part};
    first_rows_sample(part, &part->respelling, &sample.raw, &sample.content);
    part->settled = reader->reviser.settle(reader->reviser.context, &sample);
    block_free(&sample);
}

/* Up to `size` bytes from the start of the next record. Sets reader->ended if there are no more. */
static struct span look_ahead(struct reader *reader, struct buf *raw, size_t size)
{
    if (reader->mapped.data) {
        reader->ended = size >= reader->mapped.size;
        return (struct span){reader->mapped.data, MIN(size, reader->mapped.size)};
    }
    while (raw->size < size && !reader->ended) {
        size_t room = size - raw->size,
               got = stream_read(reader->part->file->bytes, buf_room(raw, room), room);
        raw->size += got;
        reader->ended = !got;
        if (reader->is_eager &&
            memchr(raw->data + raw->size - got, reader->part->syntax.terminator, got))
            break;
    }
    return buf_span(raw);
}

static void take_last(struct reader *reader, struct block *block, struct span text)
{
    const struct file_part *part = reader->part;
    const struct syntax *syntax = &part->syntax;
    text.size -= !part->is_exact && span_ends_with(text, span_of("\x1a")); /* DOS's end of file */
    bool unfinished =
        text.size ? text.data[text.size - 1] != syntax->terminator : part->header_is_unfinished;
    block->ends_part = true;
    block->is_last = !reader->may_have_more_parts;
    block->is_cut = part_ended_cut(part, text) || (unfinished && reader->needs_final_newline);
    if (unfinished && text.size && !block->is_cut) {
        block->is_unfinished = true;
        if (reader->mapped.data)
            buf_add_span(&block->raw, text);
        block->raw.size = text.size;
        buf_add_byte(&block->raw, syntax->terminator);
        text = buf_span(&block->raw);
    }
    /* Otherwise all of it goes to the parser, which reports a quote that is left open. */
    if (block->is_cut) {
        text.size = boundary_find(text, syntax, tail_records(part));
    } else if (tail_records(part) && boundary_find(text, syntax, 0) == text.size) {
        text.size = tail_find(part, text, &block->tail_failure);
        block->is_unfinished = false;
    }
    block->taken = text;
}

/* One more than the tail where a blank line belongs to it too. */
static size_t records_held_back(const struct file_part *part)
{
    return tail_records(part) + part->has_count;
}

/* False if there is none. */
static bool open_next_part(struct reader *reader)
{
    struct unpacked *file = unpack_next(reader->files);
    reader->may_have_more_parts = file;
    reader->ended = !file;
    if (file)
        reader->part = part_open(file, reader->layout, &reader->wanted, &reader->part->columns);
    return file;
}

bool take_records(struct reader *reader, struct block *block)
{
    if (reader->ended && !reader->may_have_more_parts)
        return false;
    /* That a part was the last is known only now, so a block with no rows says it. */
    block->is_last = reader->ended && !open_next_part(reader);
    block->part = reader->part;
    if (block->is_last) {
        block->taken = (struct span){buf_room(&block->raw, 1), 0};
        return true;
    }
    take_begin_part(reader);
    block->starts_part = !reader->part->is_started;
    reader->part->is_started = true;
    buf_add_span(&block->raw, buf_span(&reader->carried));
    reader->carried.size = 0;

    struct span text = {NULL, block->raw.size};
    size_t whole = 0, tried = 0, limit = reader->max_record_bytes + 1;
    for (bool has_new_line = false; !whole;) {
        size_t seen = text.size;
        text = look_ahead(reader, &block->raw, MIN(seen + BLOCK_BYTES, limit));
        if (reader->ended) {
            take_last(reader, block, text);
            return true;
        }
        /* A long record is searched only each time that it has doubled, which keeps this linear. */
        has_new_line =
            has_new_line || span_has(span_from(text, seen), reader->part->syntax.terminator);
        if (has_new_line && (text.size >= MIN(2 * tried, limit) || text.size < BLOCK_BYTES)) {
            whole = boundary_find(text, &reader->part->syntax, records_held_back(reader->part));
            tried = text.size;
            has_new_line = false;
        }
        if (!whole && text.size >= limit) {
            reader->ended = block->is_oversize = true;
            reader->may_have_more_parts = false;
            block->taken = text;
            return true;
        }
    }
    block->taken = (struct span){text.data, whole};
    if (reader->mapped.data) {
        reader->mapped = span_from(reader->mapped, whole);
        progress_advance(whole);
    } else {
        buf_add_span(&reader->carried, span_from(text, whole));
    }
    return true;
}
