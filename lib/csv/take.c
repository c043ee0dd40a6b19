#include "csv/take.h"

#include "base/progress.h"
#include "csv/boundary.h"
#include "io/cut.h"

bool take_ended_cut(const struct reader *reader, struct span rest)
{
    return span_ends_with(rest, span_of(CUT_MARK)) || cut_pipe_is_flagged(reader->input->fd);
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
               got = stream_read(reader->stream, buf_room(raw, room), room);
        raw->size += got;
        reader->ended = !got;
        if (reader->is_eager && memchr(raw->data + raw->size - got, reader->syntax.terminator, got))
            break;
    }
    return buf_span(raw);
}

static void take_last(struct reader *reader, struct block *block, struct span text)
{
    bool unfinished = text.size ? text.data[text.size - 1] != reader->syntax.terminator
                                : reader->header_is_unfinished;
    block->is_last = true;
    block->is_cut = take_ended_cut(reader, text) || (unfinished && reader->needs_final_newline);
    if (unfinished && text.size && !block->is_cut) {
        block->is_unfinished = true;
        if (reader->mapped.data)
            buf_add_span(&block->raw, text);
        buf_add_byte(&block->raw, reader->syntax.terminator);
        text = buf_span(&block->raw);
    }
    /* Otherwise all of it goes to the parser, which reports a quote that is left open. */
    if (block->is_cut || reader->layout->skip_last) {
        size_t whole = boundary_find(text, &reader->syntax, 0);
        if (block->is_cut || whole == text.size)
            text.size = boundary_find(text, &reader->syntax, reader->layout->skip_last);
    }
    block->taken = text;
}

bool take_records(struct reader *reader, struct block *block)
{
    if (reader->ended)
        return false;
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
        has_new_line = has_new_line || span_has(span_from(text, seen), reader->syntax.terminator);
        if (has_new_line && (text.size >= MIN(2 * tried, limit) || text.size < BLOCK_BYTES)) {
            whole = boundary_find(text, &reader->syntax, reader->layout->skip_last);
            tried = text.size;
            has_new_line = false;
        }
        if (!whole && text.size >= limit) {
            reader->ended = block->is_oversize = true;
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
