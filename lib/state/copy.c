#include "state/copy.h"

#include <unistd.h>

/* Past this share of the base, a patch is merged into it. */
enum { MOST_PATCH_PERCENT = 15 };

static const char *patch_path(const struct copy *copy)
{
    return format("%s.patch", copy->path);
}

const char *copy_open(struct copy *copy)
{
    struct stored base, patch;
    const char *why = store_open(copy->path, &base);
    if (why)
        return why;
    APPEND(&copy->files, base);
    copy->trailer = base.trailer;
    if (store_open(patch_path(copy), &patch))
        return NULL;
    if (patch.trailer.base == base.trailer.checksum) {
        APPEND(&copy->files, patch);
        copy->trailer.was_changed = patch.trailer.was_changed;
    } else {
        store_close(&patch);
    }
    return NULL;
}

bool copy_verify(struct copy *copy)
{
    copy->is_saved = copy->files.count == 1 || store_verify(&copy->files.items[1]);
    if (!copy->is_saved)
        store_close(&copy->files.items[--copy->files.count]);
    if (copy->files.count > 1)
        buf_add_span(&copy->gone.bits, copy->files.items[1].gone);
    return store_verify(copy->files.items);
}

void copy_clear(struct copy *copy)
{
    while (copy->files.count)
        store_close(&copy->files.items[--copy->files.count]);
    buf_free(&copy->gone.bits);
    copy->is_saved = false;
}

bool cursor_next_chunk(struct cursor *at)
{
    const struct copy *copy = at->copy;
    if (at->chunk != at->last_chunk) {
        at->chunk++;
    } else {
        while (at->file < copy->files.count && !copy->files.items[at->file].chunks.count)
            at->file++;
        if (at->file == copy->files.count)
            return false;
        const struct stored *file = &copy->files.items[at->file++];
        at->chunk = file->chunks.items;
        at->last_chunk = file->chunks.items + file->chunks.count - 1;
    }
    at->in_chunk = 0;
    at->mark = at->chunk->marks;
    at->text = at->chunk->text.data;
    return true;
}

void copy_remove(struct copy *copy, const struct cursor *row)
{
    bitset_add(&copy->gone, row->next_index - 1);
    copy->is_saved = false;
}

bool copy_add(struct copy *copy, struct store_writer *rows)
{
    struct stored file;
    bool is_base = !copy->files.count;
    if (is_base)
        unlink(patch_path(copy));
    if (!store_finish(rows, span_of(""), copy->trailer, is_base ? copy->path : NULL, &file))
        return false;
    APPEND(&copy->files, file);
    copy->is_saved = is_base || (copy->is_saved && !file.chunks.count);
    return true;
}

bool copy_save(struct copy *copy)
{
    if (copy->is_saved)
        return true;
    const struct stored *base = copy->files.items;
    size_t base_rows = 0, gone_rows = 0, added_bytes = 0;
    for (size_t i = 0; i < base->chunks.count; i++)
        base_rows += base->chunks.items[i].count;
    for (size_t i = 0; i < copy->gone.bits.size; i++)
        gone_rows += (size_t)__builtin_popcount((unsigned char)copy->gone.bits.data[i]);
    for (size_t i = 1; i < copy->files.count; i++)
        added_bytes += copy->files.items[i].bytes.size;
    bool is_patch = 100 * gone_rows < MOST_PATCH_PERCENT * base_rows &&
                    100 * added_bytes < MOST_PATCH_PERCENT * base->bytes.size;

    struct store_writer *writer = store_begin(copy->folder);
    struct cursor at = {copy, .file = is_patch, .next_index = is_patch ? base_rows : 0};
    while (cursor_next(&at))
        store_add(writer, at.mark->token, at.mark->bucket, cursor_row(&at));
    struct buf gone = {0};
    buf_add(&gone, copy->gone.bits.data,
            is_patch ? MIN(copy->gone.bits.size, (base_rows + 7) / 8) : 0);
    if (gone.size > base_rows / 8) /* its last byte is shared with rows that were added */
        gone.data[base_rows / 8] &= (char)((1 << base_rows % 8) - 1);
    struct trailer trailer = copy->trailer;
    trailer.base = is_patch ? base->trailer.checksum : 0;
    if (!is_patch)
        unlink(patch_path(copy));
    copy->is_saved = store_finish(writer, buf_span(&gone), trailer,
                                  is_patch ? patch_path(copy) : copy->path, NULL);
    buf_free(&gone);
    return copy->is_saved;
}

struct copy_reading {
    struct input input;
    struct cursor at;
    bool has_row;
    struct span ready; /* neighbouring rows */
};

static size_t read_rows(struct stream *stream, char *to, size_t room)
{
    struct copy_reading *it = (struct copy_reading *)stream;
    if (!it->ready.size && it->has_row) {
        it->ready.data = it->at.text;
        do
            it->ready.size += it->at.mark->size;
        while ((it->has_row = cursor_next(&it->at)) &&
               it->at.text == it->ready.data + it->ready.size);
    }
    size_t size = MIN(room, it->ready.size);
    if (size)
        memcpy(to, it->ready.data, size);
    it->ready = span_from(it->ready, size);
    return size;
}

struct input *copy_input(const struct copy *copy, const char *name)
{
    struct copy_reading *it = NEW(struct copy_reading);
    *it = (struct copy_reading){
        {.stream.fill = read_rows, .name = name, .fd = -1}, {copy}, .ready = span_of("")};
    it->has_row = cursor_next(&it->at);
    return &it->input;
}
