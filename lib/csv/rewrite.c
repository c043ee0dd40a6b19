#include "csv/rewrite.h"

#include "csv/field.h"

struct rewriting {
    struct reader *from;
    const bool *columns;
    rewriter *rewrite;
    void *context;
    struct block block;
    struct fields fields;
};

static bool take_rewritten(struct reader *reader, struct block *block)
{
    struct rewriting *it = reader->context;
    if (!reader_next(it->from, &it->block))
        return false;
    block->raw_lines.size = 0;
    for (size_t row = 0; row < block_rows(&it->block); row++) {
        struct rewritten_field each = {.from = it->from, .line = block_line(&it->block, row)};
        fields_split(&it->fields, block_row(&it->block, row));
        for (; each.column < it->fields.count; each.column++) {
            each.field = fields_get(&it->fields, each.column);
            if (!it->columns[each.column] || !it->rewrite(it->context, &each, &block->raw))
                buf_add_padded(&block->raw, each.field);
            buf_add_byte(&block->raw, each.column + 1 < it->fields.count ? ',' : '\n');
        }
        buf_add(&block->raw_lines, &each.line, sizeof each.line);
    }
    block->taken = buf_span(&block->raw);
    block->lines = (const uint64_t *)block->raw_lines.data;
    return true;
}

struct reader *rewrite_reader(struct reader *from, const bool *columns, rewriter *rewrite,
                              void *context)
{
    struct rewriting *it = NEW(struct rewriting);
    *it = (struct rewriting){from, columns, rewrite, context,
                             .fields = fields_new(from->columns.names.count)};
    struct reader *reader = NEW(struct reader);
    *reader = reader_replay(from->name, from->columns, take_rewritten, it);
    reader->inner = from;
    return reader;
}
