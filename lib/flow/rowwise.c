#include "flow/rowwise.h"

#include <inttypes.h>

#include "base/location.h"
#include "io/stats.h"
#include "join/joined.h"
#include "key/instant.h"
#include "spelling/spelling.h"

static void fail_on_mistake(const struct named_expr *named)
{
    if (expr_mistake(named->expr))
        fail_usage("%s: %s", named->label, expr_mistake(named->expr));
}

void named_exprs_add(struct named_exprs *list, const char *option, const char *name,
                     const char *text)
{
    APPEND(list, (struct named_expr){name, name ? format("%s %s", option, quoted(name)) : option,
                                     expr_parse(text)});
    fail_on_mistake(&list->items[list->count - 1]);
}

void named_exprs_list_columns(const struct named_exprs *list, struct strings *names)
{
    for (size_t i = 0; i < list->count; i++)
        expr_list_columns(list->items[i].expr, names);
}

void named_exprs_bind(const struct named_exprs *list, const struct reader *reader,
                      const struct rowwise_settings *settings, bool are_conditions)
{
    struct expr_scope scope = {&reader->columns, rules_by_column(settings->rules, &reader->columns),
                               &settings->variables, settings->rules->date_format};
    rules_require(settings->rules, &reader->columns);
    if (columns_has(&reader->columns, JOINED_MARK) &&
        instant_format_misreads_iso(scope.date_format))
        fail_usage(
            "--date-format %s would also misread the target's ISO 8601 dates in %s\n"
            "respell the source before the join, with dl-derive --date-format and a cast",
            quoted(scope.date_format), reader->name);
    for (size_t i = 0; i < list->count; i++) {
        expr_bind(list->items[i].expr, &scope, are_conditions);
        fail_on_mistake(&list->items[i]);
    }
}

struct marked rowwise_table(const struct rowwise_settings *settings, struct output *out,
                            struct strings names, bool may_set_aside)
{
    return marked_table(out, names, joined_source_width(names),
                        (settings->rejects || may_set_aside) && !settings->is_unmarked,
                        settings->temp_dir);
}

struct running {
    const struct rowwise *job;
    struct rowwise_worker **workers;
    uint64_t *rejections;
};

static void reject(struct rowwise_worker *worker, const struct named_expr *failed)
{
    const char *reason = evaluator_reason(worker->evaluator);
    const char *input = worker->block->reader->name;
    struct location at = location_of(input, block_line(worker->block, worker->row));
    char *whole =
        format("%s%s%s: %.*s", at.file == input ? "" : at.file, at.file == input ? "" : ": ",
               failed->label, (int)strcspn(reason, "\n"), reason);
    buf_add_padded(&worker->rejected, block_row(worker->block, worker->row));
    buf_printf(&worker->rejected, ",%" PRIu64 ",", at.line);
    field_add(&worker->rejected, span_of(whole));
    buf_add_byte(&worker->rejected, '\n');
    worker->rejections++;
    free(whole);
}

static void flush(const struct running *running, struct rowwise_worker *worker)
{
    const struct rowwise *job = running->job;
    block_take_turn(worker->block);
    for (size_t i = 0; i < job->output_count; i++) {
        if (worker->rejections || (job->outputs[i].is_undecided && job->sets_aside &&
                                   job->sets_aside(job->context, worker, i)))
            marked_note_set_aside(&job->outputs[i]);
        marked_write(&job->outputs[i], buf_span(&worker->pending[i]));
        worker->pending[i].size = 0;
    }
    for (size_t i = 0; i < job->counter_count; i++) {
        *job->counters[i] += worker->counts[i];
        worker->counts[i] = 0;
    }
    if (worker->rejections) {
        output_write(job->settings->rejects, buf_span(&worker->rejected));
        *running->rejections += worker->rejections;
    }
    worker->rejections = worker->rejected.size = 0;
}

static void handle_block(void *context, struct block *block)
{
    const struct running *running = context;
    const struct rowwise *job = running->job;
    struct rowwise_worker *worker = running->workers[block->worker];
    worker->block = block;
    for (worker->row = 0; worker->row < block_rows(block); worker->row++) {
        fields_split(&worker->fields, block_row(block, worker->row));
        const struct named_expr *failed = job->handle(job->context, worker);
        if (failed && !job->settings->rejects)
            block_fail(block, worker->row, "%s: %s\nor set such rows aside with --reject FILE",
                       failed->label, evaluator_reason(worker->evaluator));
        if (failed)
            reject(worker, failed);
        if (worker->pending[0].size > 8 * BLOCK_BYTES) /* expressions can make rows far longer */
            flush(running, worker);
    }
    flush(running, worker);
}

static struct rowwise_worker *worker_new(const struct rowwise *job, const struct reader *reader,
                                         size_t number)
{
    struct rowwise_worker *worker = parallel_alloc(sizeof *worker);
    *worker = (struct rowwise_worker){
        .fields = fields_new(reader->columns.names.count),
        .evaluator = evaluator_new(),
        .pending = parallel_alloc(job->output_count * sizeof(struct buf)),
        .counts = parallel_alloc(job->counter_count * sizeof(uint64_t)),
        .number = number,
    };
    return worker;
}

void rowwise_run(const struct rowwise *job, struct reader *reader)
{
    const struct rowwise_settings *settings = job->settings;
    struct running running = {job, NEW_ARRAY(struct rowwise_worker *, settings->threads),
                              stats_counter(ROWWISE_REJECTED)};
    if (settings->rejects) {
        struct strings names = strings_copy(reader->columns.names);
        APPEND(&names, "_line");
        APPEND(&names, "_reason");
        columns_add_header(&settings->rejects->pending, &names);
    }
    for (size_t i = 0; i < settings->threads; i++)
        running.workers[i] = worker_new(job, reader, i);
    spelling_watch(reader, settings->rules, settings->rejects);
    reader_each(reader, settings->threads, handle_block, &running);
    for (size_t i = 0; i < job->output_count; i++)
        marked_finish(&job->outputs[i]);
    if (settings->rejects && *running.rejections)
        notice("%" PRIu64 " rejected, to %s", *running.rejections, settings->rejects->name);
}
