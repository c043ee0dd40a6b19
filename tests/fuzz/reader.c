/* The whole reader, from bytes to values under every rule and type: it may refuse, not crash. */
#include <unistd.h>

#include "csv/reader.h"
#include "engines/engine.h"
#include "key/rule.h"
#include "spelling/spelling.h"
#include "sql/fit.h"
#include "survive.h"

struct memory_input {
    struct input input;
    struct span left;
    size_t step;
};

static size_t give_some(struct stream *stream, char *to, size_t room)
{
    struct memory_input *memory = (struct memory_input *)stream;
    size_t size = MIN(MIN(room, memory->step), memory->left.size);
    memcpy(to, memory->left.data, size);
    memory->left = span_from(memory->left, size);
    return size;
}

static void try_field(struct span field, struct buf *scratch)
{
    static const struct type types[] = {{TYPE_INTEGER, 0, 32},
                                        {TYPE_DECIMAL, 0, 9, 2},
                                        {TYPE_FLOAT, 0, 32, TYPE_NO_LIMIT},
                                        {TYPE_TEXT, 0, 3},
                                        {TYPE_TIME, 0, 0, 6},
                                        {TYPE_UUID},
                                        {TYPE_TEXT, TYPE_JSON, TYPE_NO_LIMIT},
                                        {TYPE_BINARY, TYPE_BITS, 12},
                                        {TYPE_TIMESTAMP, TYPE_ZONED | TYPE_KEEPS_OFFSET, 0, 3}};
    for (unsigned flag = 1; flag <= RULE_DESC; flag *= 2) {
        scratch->size = 0;
        rule_encode(scratch, field, (struct rule){flag, "%d/%m/%Y"});
    }
    for (size_t i = 0; i < COUNT_OF(types) && field.size; i++) {
        struct span value = field_text(field);
        fit_value(&value, &types[i], engines[0]->dialect,
                  &(struct fit_settings){"%m.%d.%y %H", true, true}, scratch);
    }
}

static void read_all(struct input *input, unsigned choices, unsigned forms)
{
    static struct block block;
    static struct buf scratch;
    struct layout layout = {.delimiter = choices & 1 ? "+|" : NULL,
                            .record_end = choices & 2 ? "&\n" : NULL,
                            .null_marker = choices & 4 ? "N" : NULL,
                            .no_quote = choices & 8,
                            .skip = choices / 16 % 2,
                            .skip_last = choices / 32 % 2};
    static size_t sizes[] = {2, 3};
    layout.trailer = forms & 1 ? "END" : NULL;
    if (forms & 2 && !layout.delimiter && !(choices & 64))
        layout.widths = (struct widths){sizes, COUNT_OF(sizes)};
    else if (forms & 4 && !layout.delimiter && !layout.record_end)
        layout.escape = '\\';
    if (choices & 64)
        APPEND(&layout.columns, "id");
    struct reader *reader =
        reader_open(input, &layout, choices & 128 ? STRINGS("id") : &(struct strings){0});
    static struct ruled_column typed[] = {{"id", RULE_NUM}, {"b", RULE_TIME}};
    if (forms & 8)
        spelling_watch(reader, &(struct rules){.as = {typed, COUNT_OF(typed)}}, forms & 16);
    struct fields fields = fields_new(reader->columns.names.count);
    while (reader_next(reader, &block))
        for (size_t row = 0; row < block_rows(&block); row++) {
            fields_split(&fields, block_row(&block, row));
            for (size_t i = 0; i < fields.count; i++)
                try_field(fields_get(&fields, i), &scratch);
        }
    fields_free(&fields);
    reader_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct memory_input memory;
    static struct buf copy;
    if (size < 3)
        return 0;
    buf_free(&memory.input.stream.ahead);
    buf_free(&copy);
    copy = padded_copy(data + 3, size - 3);
    memory = (struct memory_input){
        {.stream.fill = give_some, .name = "", .fd = -1}, buf_span(&copy), 1 + data[1]};
    /* A failure leaves its temporary files open, and DuckDB is not what is being tested. */
    int first_unused = dup(STDIN_FILENO);
    setenv("PATH", "/nonexistent", 1);
    if (!setjmp(on_failure))
        read_all(&memory.input, data[0], data[2]);
    closefrom(first_unused);
    return 0;
}
