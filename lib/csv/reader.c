#include "csv/reader.h"

#include <inttypes.h>

#include "csv/fault.h"
#include "csv/field.h"
#include "csv/header.h"
#include "csv/partial.h"
#include "csv/rejects.h"
#include "csv/take.h"
#include "io/cut.h"
#include "io/decode.h"

/* Below this, starting threads costs more than it saves. */
#define SMALL_FILE (8 * BLOCK_BYTES)

static const char *cut_message(const struct reader *reader)
{
    return format(
        "%s was cut short: the stage that wrote it failed or was killed, or its last "
        "line is unfinished\nfix the first error in the pipeline, and run it again",
        reader->name);
}

static void check_header_end(void *context, struct span rest)
{
    struct reader *reader = context;
    if (take_ended_cut(reader, rest))
        fail("%s", cut_message(reader));
    reader->header_is_unfinished = true;
}

struct reader reader_replay(const char *name, struct columns columns,
                            bool (*take)(struct reader *, struct block *), void *context)
{
    static const struct layout plain;
    return (struct reader){.name = name,
                           .columns = columns,
                           .max_record_bytes = MAX_RECORD_BYTES,
                           .take = take,
                           .context = context,
                           .layout = &plain,
                           .syntax = syntax_canonical(columns.names.count, false),
                           .taking = PTHREAD_MUTEX_INITIALIZER};
}

struct reader *reader_open(struct input *input, const struct layout *layout,
                           const struct strings *wanted)
{
    struct reader *reader = parallel_alloc(sizeof *reader);
    *reader = reader_replay(input->name, (struct columns){0}, take_records, NULL);
    reader->input = input;
    reader->layout = layout;
    struct header_search search = {input->name, layout, wanted, check_header_end, reader};
    struct header header =
        header_read(decode_text(&input->stream, input->name, layout->encoding), &search);
    reader->stream = header.rows;
    reader->syntax = header.syntax;
    reader->columns = header.columns;
    reader->next_line = header.lines + 1;
    reader->respelling = (struct respelling){layout->null_marker, layout->empty_is_null,
                                             header.syntax.columns - header.columns.names.count};
    return reader;
}

struct reader *reader_open_bare(struct input *input, struct strings names)
{
    struct reader *reader = parallel_alloc(sizeof *reader);
    *reader = reader_replay(input->name, columns_new(input->name, names), take_records, NULL);
    reader->input = input;
    reader->stream = &input->stream;
    reader->needs_final_newline = true;
    reader->next_line = 2;
    return reader;
}

void reader_close(struct reader *reader)
{
    buf_free(&reader->carried);
    buf_free(&reader->stream->ahead);
    input_close(reader->input);
}

size_t reader_known_bytes(const struct reader *reader)
{
    return reader->input && reader->stream == &reader->input->stream ? input_size(reader->input)
                                                                     : 0;
}

size_t reader_map(struct reader *reader, size_t most_bytes)
{
    size_t bytes = reader_known_bytes(reader);
    if (!bytes || bytes > most_bytes || reader->blocks || !syntax_is_canonical(&reader->syntax) ||
        respelling_is_needed(&reader->respelling))
        return 0;
    reader->mapped = input_map_rest(reader->input);
    return reader->mapped.size;
}

void reader_unmap(struct reader *reader, size_t threads)
{
    if (reader->mapped.data)
        input_unmap(reader->input, threads);
    reader->mapped = (struct span){0};
}

/* Not done on opening, since a caller may rename the columns after that. */
static void find_partial_marks(struct reader *reader)
{
    for (size_t i = 0; i < reader->columns.names.count; i++)
        if (is_partial_mark(reader->columns.names.items[i]))
            APPEND(&reader->partial_marks, i);
}

static bool take(struct reader *reader, struct block *block)
{
    block->reader = reader;
    block->lines = NULL;
    block->raw.size = 0;
    block->is_last = block->is_oversize = block->is_cut = block->is_unfinished = false;
    pthread_mutex_lock(&reader->taking);
    bool taken = reader->take(reader, block);
    if (taken && !reader->blocks && reader->input)
        find_partial_marks(reader);
    block->is_mapped = reader->mapped.data && !block->raw.size;
    block->number = reader->blocks;
    reader->blocks += taken;
    pthread_mutex_unlock(&reader->taking);
    if (taken && block->is_mapped)
        input_map_ahead(reader->input, block->taken);
    return taken;
}

/* Whether the fault is the kind that a killed stage leaves; see io/stops.h. */
static bool stops_in_mid_row(const struct block *block, struct record record)
{
    const struct reader *reader = block->reader;
    if (!block->is_unfinished || reader->input->is_file)
        return false;
    return record.fault == RECORD_OPEN_QUOTE ||
           record.fault_line + 1 == span_count(block->taken, reader->syntax.terminator);
}

/* What to fail with once the block's rows have been handed over, or NULL. */
static const char *failure_of(const struct block *block, struct record record, size_t rows)
{
    const struct reader *reader = block->reader;
    const struct layout *layout = reader->layout;
    if (record.fault) {
        if (memmem(block->taken.data, block->taken.size, CUT_MARK, strlen(CUT_MARK)))
            return cut_message(reader);
        if (record.fault == RECORD_FIELD_COUNT)
            record.fields -= MIN(record.fields - 1, reader->respelling.unnamed_columns);
        const char *explained = fault_explain(record, &reader->columns, layout);
        if (stops_in_mid_row(block, record)) /* the usual advice would hide the cut */
            explained =
                format("%.*s\n%s", (int)strcspn(explained, "\n"), explained, cut_message(reader));
        return format("%s, line %" PRIu64 ": %s%s", reader->name,
                      block->first_line + record.fault_line,
                      block->is_oversize && record.fault == RECORD_OPEN_QUOTE
                          ? format("within the %zu MiB limit on a record, ", MAX_RECORD_BYTES / MIB)
                          : "",
                      explained);
    }
    if (block->is_cut)
        return cut_message(reader);
    if (block->is_last && layout->counts_rows && rows != layout->expected_rows)
        return format("%s has %zu rows, but --expect-rows says %zu\nthe extract may be incomplete",
                      reader->name, rows, layout->expected_rows);
    return NULL;
}

/* Only the start of an oversize record is parsed: enough to tell whether a quote is the cause. */
static struct record explain_oversize(struct block *block)
{
    struct span start = {block->taken.data, MIB};
    struct record record = irregular_read(start, &block->reader->syntax, &block->content.rewritten);
    scanner->rows(&block->content.scan, span_of(""), &block->reader->syntax);
    return record.fault ? record : (struct record){.fault = RECORD_UNFINISHED};
}

/* A column of the user's with the mark's name would be dropped as the mark is. This ends the block
 * before the first row with a value there, and returns what to fail with, or NULL. */
static const char *refuse_partial_values(const struct reader *reader, struct block *block)
{
    size_t marks = reader->partial_marks.count, rows = block_rows(block);
    if (!marks || !rows)
        return NULL;
    const struct slice *fields = block_columns(block, reader->partial_marks.items, marks);
    for (size_t row = 0; row < rows; row++)
        for (size_t mark = 0; mark < marks; mark++) {
            if (!field_text(block_slice(block, fields[mark * rows + row])).size)
                continue;
            block->content.scan.count = row;
            return format(
                "%s, line %" PRIu64 ": column " PARTIAL_MARK
                " has a value, but that name is kept for marking a table that lacks rows\n"
                "rename the column, as in --map " PARTIAL_MARK "=NAME",
                reader->name, block_line(block, row));
        }
    return NULL;
}

static const char *parse(struct reader *reader, struct block *block)
{
    block->content.lists_misshapen = reader->rejects;
    block->content.may_be_cut = block->is_unfinished;
    struct record record =
        block->is_oversize
            ? explain_oversize(block)
            : canonical_read(&block->content, block->taken, &reader->syntax, &reader->respelling);
    block->is_mapped &= block->content.scan.text == block->taken.data;

    turnstile_enter(&reader->numbered, block->number);
    if (reader->input)
        block->first_line = reader->next_line;
    reader->next_line += block->content.scan.vouched_lines;
    size_t rows = reader->rows += block_rows(block);
    turnstile_leave(&reader->numbered);
    const char *refusal = refuse_partial_values(reader, block);
    const char *failure = refusal ? refusal : failure_of(block, record, rows);
    block->is_unfinished &= !failure; /* else the rows stop short of that line */
    if (reader->rejects && !block->is_oversize)
        rejects_see_block(reader->rejects, block);
    return failure;
}

bool reader_next(struct reader *reader, struct block *block)
{
    do {
        if (reader->failure && !reader->keeps_failure)
            fail("%s", reader->failure);
        if (reader->failure || !take(reader, block))
            return false;
        reader->failure = parse(reader, block);
        reader->finished.turn = (uint32_t)block->number;
    } while (!block_rows(block));
    return true;
}

struct job {
    struct reader *reader;
    void (*work)(void *, struct block *);
    void *context;
};

static void work_on_blocks(void *context, size_t worker)
{
    const struct job *job = context;
    struct block block = {.worker = worker};
    while (take(job->reader, &block)) {
        const char *failure = parse(job->reader, &block);
        if (block_rows(&block))
            job->work(job->context, &block);
        block_take_turn(&block);
        if (failure)
            fail("%s", failure);
        turnstile_leave(&job->reader->finished);
    }
    block_free(&block);
}

void reader_each(struct reader *reader, size_t threads, void (*work)(void *, struct block *),
                 void *context)
{
    struct job job = {reader, work, context};
    size_t bytes = reader_known_bytes(reader);
    parallel_run(bytes && bytes < SMALL_FILE ? 1 : threads, work_on_blocks, &job);
}
