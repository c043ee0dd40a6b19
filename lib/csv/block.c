#include "csv/block.h"

#include "csv/reader.h"

const struct slice *block_columns(struct block *block, const size_t *columns, size_t count)
{
    size_t rows = block_rows(block);
    RESERVE(block->slices, block->slice_capacity, rows * count + 1);
    for (size_t i = 0; i < count; i++) {
        struct slice *out = block->slices + i * rows;
        bool follows_previous = i && columns[i - 1] + 1 == columns[i];
        scanner->column(&block->content.scan, columns[i], block->reader->columns.names.count,
                        follows_previous ? out - rows : NULL, out);
    }
    return block->slices;
}

void block_drop_rows(struct block *block, const bool *is_dropped)
{
    struct buf text = {0}, lines = {0};
    buf_room(&text, block_text(block).size);
    buf_room(&lines, block_rows(block) * sizeof(uint64_t));
    for (size_t row = 0; row < block_rows(block); row++) {
        if (is_dropped[row])
            continue;
        uint64_t line = block_line(block, row);
        buf_add_padded(&text, block_row(block, row));
        buf_add_byte(&text, '\n');
        buf_add(&lines, &line, sizeof line);
    }
    buf_free(&block->sifted);
    buf_free(&block->sifted_lines);
    block->sifted = text;
    block->sifted_lines = lines;
    block->lines = (const uint64_t *)lines.data;
    block->is_mapped = false;
    struct syntax syntax = syntax_canonical(block->reader->columns.names.count, false);
    scanner->rows(&block->content.scan, buf_span(&text), &syntax);
}

void block_take_turn(const struct block *block)
{
    turnstile_enter(&block->reader->finished, block->number);
}

void block_fail(const struct block *block, size_t row, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    char *message = format_list(text, arguments);
    va_end(arguments);
    block_take_turn(block);
    fail_at(block->reader->name, block_line(block, row), "%s", message);
}

void block_free(struct block *block)
{
    canonical_free(&block->content);
    buf_free(&block->revised);
    buf_free(&block->raw);
    buf_free(&block->raw_lines);
    buf_free(&block->sifted);
    buf_free(&block->sifted_lines);
    free(block->slices);
    *block = (struct block){0};
}
