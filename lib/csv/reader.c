#include "csv/reader.h"

#include <inttypes.h>

#include "base/location.h"
#include "csv/fault.h"
#include "csv/field.h"
#include "csv/partial.h"
#include "csv/rejects.h"
#include "csv/take.h"
#include "io/cut.h"
#include "io/stats.h"

/* Below this, starting threads costs more than it saves. */
#define SMALL_FILE (8 * BLOCK_BYTES)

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
    reader->wanted = strings_copy(*wanted);
    reader->files = unpack_open(input, layout->temp_dir);
    struct file_part *part = reader->part =
        part_open(unpack_next(reader->files), layout, wanted, NULL);
    reader->may_have_more_parts = !unpack_is_single(reader->files);
    reader->stream = reader->may_have_more_parts ? NULL : part->file->bytes;
    reader->known_bytes = part->file->bytes == &input->stream ? input_size(input) : 0;
    reader->syntax = part->syntax;
    reader->respelling = part->respelling;
    reader->columns = part->columns;
    reader->columns.owner = input->name;
    return reader;
}

struct reader *reader_open_bare(struct input *input, struct strings names)
{
    struct reader *reader = parallel_alloc(sizeof *reader);
    *reader = reader_replay(input->name, columns_new(input->name, names), take_records, NULL);
    reader->input = input;
    reader->part = part_open_bare(input, reader->layout, reader->columns);
    reader->stream = &input->stream;
    reader->known_bytes = input_size(input);
    reader->needs_final_newline = true;
    return reader;
}

void reader_keep_empty_rows(struct reader *reader)
{
    reader->syntax.skip_empty_rows = false;
}

void reader_close(struct reader *reader)
{
    buf_free(&reader->carried);
    if (reader->files)
        unpack_close(reader->files);
    reader->files = NULL;
    reader->stream = NULL;
    input_close(reader->input);
}

size_t reader_known_bytes(const struct reader *reader)
{
    return reader->known_bytes;
}

size_t reader_map(struct reader *reader, size_t most_bytes)
{
    size_t bytes = reader->known_bytes;
    if (!bytes || bytes > most_bytes || reader->blocks)
        return 0;
    take_begin_part(reader);
    const struct file_part *part = reader->part;
    if (!syntax_is_canonical(&part->syntax) || recast_is_needed(&part->syntax) ||
        respelling_is_needed(&part->respelling) || part->settled)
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
    block->part = NULL;
    block->tail_failure = NULL;
    block->starts_part = block->ends_part = false;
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
    if (!block->is_unfinished || !block->part->is_pipe)
        return false;
    return record.fault == RECORD_OPEN_QUOTE ||
           record.fault_line + 1 == span_count(block->taken, block->part->syntax.terminator);
}

static const char *explain_fault(const struct block *block, struct record record)
{
    const struct reader *reader = block->reader;
    const struct file_part *part = block->part;
    if (!part)
        return fault_explain(record, &reader->columns, reader->layout);
    if (record.fault == RECORD_FIELD_COUNT && part->respelling.unnamed_columns)
        return fault_explain_padded_count(record.fields, part->syntax.columns);
    /* The names are in another order than this part's fields. */
    bool has_own_order = part->respelling.order && record.fault != RECORD_FIELD_COUNT;
    const char *explained =
        fault_explain(record, has_own_order ? NULL : &reader->columns, part->layout);
    if (stops_in_mid_row(block, record)) /* the usual advice would hide the cut */
        return format("%.*s\n%s", (int)strcspn(explained, "\n"), explained, part_explain_cut(part));
    return explained;
}

/* What to fail with once the block's rows have been handed over, or NULL. */
static const char *failure_of(const struct block *block, struct record record, size_t rows)
{
    const struct reader *reader = block->reader;
    const struct layout *layout = reader->layout;
    const struct file_part *part = block->part;
    if (record.fault) {
        if (part && memmem(block->taken.data, block->taken.size, CUT_MARK, strlen(CUT_MARK)))
            return part_explain_cut(part);
        return format("%s: %s%s",
                      location_text(reader->name, block->first_line + record.fault_line),
                      block->is_oversize && record.fault == RECORD_OPEN_QUOTE
                          ? format("within the %zu MiB limit on a record, ", MAX_RECORD_BYTES / MIB)
                          : "",
                      explain_fault(block, record));
    }
    if (block->is_cut)
        return part_explain_cut(part);
    if (block->tail_failure)
        return block->tail_failure;
    /* sqlcmd gives each row one line, and counts the empty ones that we skip. */
    if (block->ends_part && part->has_count && part->stated_rows != part->rows &&
        part->stated_rows != part->lines)
        return format("%s has %zu rows, but its last line says %" PRIu64
                      "\nthe extract may be incomplete, or a value may hold a line break",
                      part->name, part->rows, part->stated_rows);
    if (block->is_last && layout->counts_rows && rows != layout->expected_rows)
        return format("%s has %zu rows, but --expect-rows says %zu\nthe extract may be incomplete",
                      reader->name, rows, layout->expected_rows);
    return NULL;
}

/* Only the start of an oversize record is parsed: enough to tell whether a quote is the cause. */
static struct record explain_oversize(struct block *block)
{
    struct span start = {block->taken.data, MIB};
    struct record record = irregular_read(start, &block->part->syntax, &block->content.rewritten);
    scanner->rows(&block->content.scan, span_of(""), &block->part->syntax);
    block->content.skipped_headers = block->content.recast.added_lines.count = 0;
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
                "%s: column " PARTIAL_MARK
                " has a value, but that name is kept for marking a table that lacks rows\n"
                "rename the column, as in --map " PARTIAL_MARK "=NAME",
                location_text(reader->name, block_line(block, row)));
        }
    return NULL;
}

static void report_skipped_headers(const struct reader *reader)
{
    uint64_t count = reader->skipped_headers;
    const char *report = format(
        "%s: skipped a repeated header%s", location_text(reader->name, reader->first_skipped_line),
        count > 1 ? format(", and %" PRIu64 " more after it", count - 1) : "");
    notice("%s", report);
    stats_add_to_list(STATS_SKIPPED, report);
}

/* Called for one block at a time, in order. */
static void number_lines(struct reader *reader, struct block *block)
{
    struct file_part *part = block->part;
    const struct canonical *content = &block->content;
    if (block->starts_part) {
        if (part->name != reader->name)
            location_add_file(reader->name, part->name, reader->next_line);
        reader->next_line += part->top_lines + 1;
    }
    size_t lines = recast_original_line(&content->recast, content->scan.vouched_lines);
    block->first_line = reader->next_line;
    reader->next_line += lines;
    if (!block->is_last || block->ends_part) {
        part->lines += lines;
        part->rows += block_rows(block);
    }
    if (content->skipped_headers && !reader->skipped_headers)
        reader->first_skipped_line =
            block->first_line + recast_original_line(&content->recast, content->first_skipped_line);
    reader->skipped_headers += content->skipped_headers;
    if (block->is_last && reader->skipped_headers)
        report_skipped_headers(reader);
}

/* For a block whose text has more line ends than the file had. */
static void list_lines(struct block *block)
{
    block->raw_lines.size = 0;
    for (size_t row = 0; row < block_rows(block); row++) {
        uint64_t line =
            block->first_line +
            recast_original_line(&block->content.recast, block->content.scan.rows[row].line);
        buf_add(&block->raw_lines, &line, sizeof line);
    }
    block->lines = (const uint64_t *)block->raw_lines.data;
}

static const char *parse(struct reader *reader, struct block *block)
{
    const struct file_part *part = block->part;
    block->content.lists_misshapen = reader->rejects;
    block->content.may_be_cut = block->is_unfinished;
    struct record record =
        block->is_oversize
            ? explain_oversize(block)
            : canonical_read(&block->content, block->taken, part ? &part->syntax : &reader->syntax,
                             part ? &part->respelling : &reader->respelling);

    turnstile_enter(&reader->numbered, block->number);
    if (part)
        number_lines(reader, block);
    size_t rows = reader->rows += block_rows(block);
    turnstile_leave(&reader->numbered);
    if (block->content.recast.added_lines.count)
        list_lines(block);
    if (reader->rejects && !block->is_oversize)
        rejects_keep_block(reader->rejects, block);
    const char *misspelling = part && part->settled && block_rows(block)
                                  ? reader->reviser.revise(reader->reviser.context, block)
                                  : NULL;
    block->is_mapped &= block->content.scan.text == block->taken.data;
    const char *refusal = refuse_partial_values(reader, block);
    const char *failure = refusal       ? refusal
                          : misspelling ? misspelling
                                        : failure_of(block, record, rows);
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
