#include "csv/rejects.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/bitset.h"
#include "base/location.h"
#include "base/text.h"
#include "csv/fault.h"
#include "csv/field.h"
#include "io/spill.h"

enum { MOST_LISTED = 10 };

struct reject {
    uint64_t line;
    struct extent reason; /* in the spill, or past its end in `new_reasons` */
};

/* A copy of one of the source's blocks. */
struct kept_block {
    uint64_t first_line, last_line;
    struct extent text, lines;
};

struct rejects {
    const struct reader *source;
    bool keeps_rows;
    pthread_mutex_t lock;
    atomic_bool has_any;
    struct rejects_tally tally;
    struct bitset lines, misshapen;
    struct bitset unfinished; /* the last line of each file that has no line end */
    uint64_t most, total;
    struct {
        struct reject *items;
        size_t count, capacity;
    } listed;
    struct spill reasons;
    struct buf new_reasons;
    struct spill rows;
    struct {
        struct kept_block *items;
        size_t count, capacity;
    } blocks;
};

bool rejects_are_in(const struct columns *columns)
{
    return columns_has(columns, REJECT_LINE) && columns_has(columns, REJECT_REASON);
}

const struct layout *rejects_layout(struct input *input, const struct layout *given)
{
    if (input->listed.count)
        return given;
    struct span start = stream_peek(&input->stream, 1);
    while (!span_has(start, '\n') && !input->stream.ended && start.size < 64 * KIB)
        start = stream_peek(&input->stream, start.size + 1);
    const char *end = memchr(start.data, '\n', start.size);
    struct span header = end ? span_between(start.data, end) : start;
    header.size -= span_ends_with(header, span_of("\r"));
    if (!span_ends_with(header, span_of("," REJECT_LINE "," REJECT_REASON)))
        return given;
    struct layout *plain = NEW(struct layout);
    plain->spelling = given->spelling;
    return plain;
}

struct rejects *rejects_new(struct reader *source, bool keeps_rows, const char *temp_dir)
{
    struct rejects *it = NEW(struct rejects);
    *it = (struct rejects){source,
                           keeps_rows,
                           PTHREAD_MUTEX_INITIALIZER,
                           .most = UINT64_MAX,
                           .reasons = spill_new(temp_dir),
                           .rows = spill_new(temp_dir)};
    return source->rejects = it;
}

bool rejects_keep_rows(const struct rejects *rejects)
{
    return rejects && rejects->keeps_rows;
}

static int compare_lines(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* For any struct whose first member is a line. */
static void sort_by_line(void *items, size_t count, size_t size)
{
    if (count)
        qsort(items, count, size, compare_lines);
}

static void list(struct rejects *it, uint64_t line, const char *reason)
{
    if (!it->keeps_rows && it->listed.count == MOST_LISTED) {
        sort_by_line(it->listed.items, it->listed.count, sizeof *it->listed.items);
        if (line > it->listed.items[MOST_LISTED - 1].line)
            return;
        it->listed.count--;
    }
    APPEND(&it->listed,
           (struct reject){line, {it->reasons.size + it->new_reasons.size, strlen(reason)}});
    buf_add_text(&it->new_reasons, reason);
    if (it->new_reasons.size >= MIB) {
        spill_write(&it->reasons, buf_span(&it->new_reasons));
        it->new_reasons.size = 0;
    }
}

static void brake(struct rejects *it)
{
    if (rejects_tally(it).rows > it->most)
        rejects_fail_if_any(it, format("refusing to set aside more than %" PRIu64 " of %" PRIu64
                                       " rows\ncorrect the source, or allow more with --max-reject",
                                       it->most, it->total));
}

void rejects_limit(struct rejects *rejects, uint64_t most, uint64_t total)
{
    rejects->most = most;
    rejects->total = total;
    brake(rejects);
}

uint64_t rejects_line(const struct rejects *rejects, size_t index)
{
    return rejects->listed.items[index].line;
}

static void add(struct rejects *it, uint64_t line, enum reject_kind kind, const char *reason,
                bool is_dropped)
{
    pthread_mutex_lock(&it->lock);
    bool may_be_cut = it->keeps_rows && kind != REJECT_REFUSED && bitset_has(&it->unfinished, line);
    if (!bitset_has(&it->lines, line)) {
        bitset_add(&it->lines, line);
        it->tally.rows++;
        list(it, line, reason);
    }
    it->tally.dropped += is_dropped;
    if (kind == REJECT_BAD_KEY && (!it->tally.first_bad_key || line < it->tally.first_bad_key))
        it->tally.first_bad_key = line;
    it->has_any = true;
    pthread_mutex_unlock(&it->lock);
    if (may_be_cut)
        fail_at(
            it->source->name, line,
            "%.*s\nthat is the last row, and it has no line end, so the input may have been cut "
            "short; if it is whole, end its last line",
            (int)strcspn(reason, "\n"), reason);
    free((char *)reason);
    brake(it);
}

void rejects_add(struct rejects *rejects, uint64_t line, enum reject_kind kind, const char *reason)
{
    add(rejects, line, kind, reason, false);
}

void rejects_drop(struct rejects *rejects, struct block *block, const char **reasons)
{
    bool *is_dropped = NEW_ARRAY(bool, block_rows(block));
    for (size_t row = 0; row < block_rows(block); row++)
        if ((is_dropped[row] = reasons[row]))
            add(rejects, block_line(block, row), REJECT_BAD_KEY, reasons[row], true);
    block_drop_rows(block, is_dropped);
    free(is_dropped);
    free(reasons);
}

/* Its fields belong to no columns, so they are kept in its reason. */
static const char *explain_misshapen(const struct rejects *it, const struct block *block,
                                     const struct misshapen *record)
{
    const struct reader *source = it->source;
    size_t unnamed = MIN(record->fields - 1, source->respelling.unnamed_columns);
    const char *explained =
        fault_explain((struct record){RECORD_FIELD_COUNT, .fields = record->fields - unnamed},
                      &source->columns, source->layout);
    if (!it->keeps_rows)
        return explained;
    struct buf reason = {0};
    buf_add(&reason, explained, strcspn(explained, "\n"));
    buf_add_text(&reason, ": ");
    text_add_visible(&reason, (struct span){block->content.misshapen_text.data + record->text.start,
                                            record->text.size});
    free((char *)explained);
    return buf_string(&reason);
}

static void drop_misshapen(struct rejects *it, struct block *block)
{
    const char **reasons = NEW_ARRAY(const char *, block_rows(block));
    const struct misshapen *record = block->content.misshapen.items,
                           *end = record + block->content.misshapen.count;
    for (size_t row = 0; row < block_rows(block) && record < end; row++)
        if (block->content.scan.rows[row].line == record->line) {
            reasons[row] = explain_misshapen(it, block, record++);
            pthread_mutex_lock(&it->lock);
            bitset_add(&it->misshapen, block_line(block, row));
            pthread_mutex_unlock(&it->lock);
        }
    rejects_drop(it, block, reasons);
}

void rejects_keep_block(struct rejects *it, const struct block *block)
{
    size_t rows = block_rows(block);
    if (!it->keeps_rows || !rows)
        return;
    uint64_t *lines = NEW_ARRAY(uint64_t, rows);
    for (size_t row = 0; row < rows; row++)
        lines[row] = block_line(block, row);
    pthread_mutex_lock(&it->lock);
    struct kept_block kept = {lines[0], lines[rows - 1]};
    kept.text = spill_write(&it->rows, block_text(block));
    kept.lines = spill_write(&it->rows, (struct span){(char *)lines, rows * sizeof *lines});
    APPEND(&it->blocks, kept);
    pthread_mutex_unlock(&it->lock);
    free(lines);
}

void rejects_see_block(struct rejects *rejects, struct block *block)
{
    if (block->is_unfinished && block_rows(block)) {
        pthread_mutex_lock(&rejects->lock);
        bitset_add(&rejects->unfinished, block_line(block, block_rows(block) - 1));
        pthread_mutex_unlock(&rejects->lock);
    }
    if (block->content.misshapen.count)
        drop_misshapen(rejects, block);
}

bool rejects_have(struct rejects *rejects, uint64_t line)
{
    if (!rejects || !rejects->has_any)
        return false;
    pthread_mutex_lock(&rejects->lock);
    bool has = bitset_has(&rejects->lines, line);
    pthread_mutex_unlock(&rejects->lock);
    return has;
}

struct rejects_tally rejects_tally(struct rejects *rejects)
{
    if (!rejects || !rejects->has_any)
        return (struct rejects_tally){0};
    pthread_mutex_lock(&rejects->lock);
    struct rejects_tally tally = rejects->tally;
    pthread_mutex_unlock(&rejects->lock);
    return tally;
}

/* It lasts until `scratch` is used again. */
static struct span reason_of(const struct rejects *it, struct reject reject, struct buf *scratch)
{
    if (reject.reason.offset >= it->reasons.size)
        return (struct span){buf_span(&it->new_reasons).data + reject.reason.offset -
                                 it->reasons.size,
                             reject.reason.size};
    spill_read(&it->reasons, reject.reason, scratch);
    return buf_span(scratch);
}

static struct span without_advice(struct span reason)
{
    const char *end = memchr(reason.data, '\n', reason.size);
    return end ? span_between(reason.data, end) : reason;
}

void rejects_fail_if_any(struct rejects *rejects, const char *advice)
{
    if (!rejects_tally(rejects).rows)
        return;
    pthread_mutex_lock(&rejects->lock);
    sort_by_line(rejects->listed.items, rejects->listed.count, sizeof *rejects->listed.items);
    struct buf text = {0}, scratch = {0};
    size_t listed = MIN(rejects->listed.count, MOST_LISTED);
    for (size_t i = 0; i < listed; i++) {
        struct span reason = reason_of(rejects, rejects->listed.items[i], &scratch);
        struct span said = without_advice(reason), own_advice = span_from(reason, said.size);
        bool is_new = !memmem(buf_span(&text).data, text.size, own_advice.data, own_advice.size);
        buf_printf(&text,
                   "%s: ", location_text(rejects->source->name, rejects->listed.items[i].line));
        text_add_visible(&text, said);
        buf_add_span(&text, is_new ? own_advice : span_of(""));
        buf_add_byte(&text, '\n');
    }
    uint64_t rows = rejects->tally.rows;
    fail("%s%" PRIu64 " row%s cannot be loaded%s; %s", buf_string(&text), rows,
         rows == 1 ? "" : "s", rows > listed ? ", of which those are the first ten" : "", advice);
}

static bool is_note(const char *name)
{
    return strcmp(name, REJECT_LINE) == 0 || strcmp(name, REJECT_REASON) == 0;
}

void rejects_write(struct rejects *rejects, struct output *out,
                   void (*add_field)(void *, size_t, struct span, struct buf *), void *context)
{
    const struct strings *names = &rejects->source->columns.names;
    struct strings header = {0};
    for (size_t i = 0; i < names->count; i++)
        if (!is_note(names->items[i]))
            APPEND(&header, names->items[i]);
    strings_add_all(&header, *STRINGS(REJECT_LINE, REJECT_REASON));
    columns_add_header(&out->pending, &header);
    sort_by_line(rejects->listed.items, rejects->listed.count, sizeof *rejects->listed.items);
    sort_by_line(rejects->blocks.items, rejects->blocks.count, sizeof *rejects->blocks.items);

    struct syntax syntax = syntax_canonical(names->count, rejects->source->syntax.skip_empty_rows);
    struct fields fields = fields_new(names->count);
    struct buf text = {0}, lines = {0}, scratch = {0}, reason = {0};
    struct scan scan = {0};
    const struct kept_block *block = rejects->blocks.items, *scanned = NULL;
    for (size_t i = 0, row = 0; i < rejects->listed.count; i++) {
        struct reject reject = rejects->listed.items[i];
        while (block->last_line < reject.line)
            block++;
        if (block != scanned) {
            spill_read(&rejects->rows, block->text, &text);
            spill_read(&rejects->rows, block->lines, &lines);
            scanner->rows(&scan, buf_span(&text), &syntax);
            scanned = block;
            row = 0;
        }
        while (load_u64(lines.data + row * sizeof(uint64_t)) < reject.line)
            row++;
        fields_split(&fields, scan_row(&scan, row));
        bool is_misshapen = bitset_has(&rejects->misshapen, reject.line);
        for (size_t column = 0; column < names->count; column++) {
            if (is_note(names->items[column]))
                continue;
            if (!is_misshapen)
                add_field(context, column, fields_get(&fields, column), &out->pending);
            buf_add_byte(&out->pending, ',');
        }
        struct location at = location_of(rejects->source->name, reject.line);
        buf_add_number(&out->pending, at.line);
        buf_add_byte(&out->pending, ',');
        reason.size = 0;
        if (at.file != rejects->source->name)
            buf_printf(&reason, "%s: ", at.file);
        buf_add_span(&reason, without_advice(reason_of(rejects, reject, &scratch)));
        field_add(&out->pending, buf_span(&reason));
        buf_add_byte(&out->pending, '\n');
        output_drain(out);
    }
    scan_free(&scan);
    fields_free(&fields);
    buf_free(&text);
    buf_free(&lines);
    buf_free(&reason);
    buf_free(&scratch);
    spill_free(&rejects->rows);
}
