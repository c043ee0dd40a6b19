#include "flow/conditional.h"

#include "io/stats.h"

/* The worker's outputs: the delta, and then a table for each name. */
enum { THE_DELTA, FIRST_TABLE };

struct routing {
    const struct conditional *conditional;
    size_t mark; /* the column JOINED_MARK, or 0 if the stream is not a joined one */
    const struct router *shape;
    struct lane **lanes;
    size_t *output_of;   /* per condition */
    struct span *fields; /* per output: its name */
    bool is_partial;     /* the input has PARTIAL_MARK, so its tables have too */
};

size_t conditional_find(const struct conditional *conditional, const char *name)
{
    size_t found = 0;
    while (found < conditional->count && strcmp(conditional->items[found].name, name) != 0)
        found++;
    return found;
}

static struct pair pair_of(const struct routing *routing, const struct rowwise_worker *worker)
{
    if (!routing->mark)
        return (struct pair){.source = block_row(worker->block, worker->row)};
    struct span mark = fields_get(&worker->fields, routing->mark);
    return joined_pair(worker->block, worker->row,
                       (struct slice){(uint32_t)(mark.data - block_text(worker->block).data),
                                      (uint32_t)mark.size});
}

static const struct named_expr *route_row(void *context, struct rowwise_worker *worker)
{
    const struct routing *routing = context;
    const struct conditional *conditional = routing->conditional;
    struct lane *lane = routing->lanes[worker->number];
    struct pair pair = pair_of(routing, worker);
    if (split_withholds(routing->shape, &pair))
        return NULL;
    size_t fallback = conditional->count - 1, output = fallback;
    bool holds = false;
    for (size_t i = 0; i < conditional->conditions.count && !holds; i++) {
        const struct named_expr *condition = &conditional->conditions.items[i];
        if (!expr_test(condition->expr, &worker->fields, worker->evaluator, &holds))
            return condition;
        output = holds ? routing->output_of[i] : output;
    }
    worker->counts[output]++;
    if (conditional->items[output].table) {
        split_write_values(routing->shape, lane, &pair, &worker->pending[FIRST_TABLE + output]);
        buf_add_text(&worker->pending[FIRST_TABLE + output], routing->is_partial ? ",\n" : "\n");
    }
    if (conditional->delta && output != fallback)
        split_write_named(routing->shape, lane, &pair, routing->fields[output],
                          &worker->pending[THE_DELTA]);
    return NULL;
}

/* A row that is written nowhere was filtered out, as by dl-derive --where. */
static bool is_written(const struct conditional *conditional, size_t output)
{
    return conditional->items[output].table ||
           (conditional->delta && output != conditional->count - 1);
}

/* The outputs of a joined stream are kinds of change, which no one takes for a whole table. */
static bool may_set_aside(const struct routing *routing, size_t from, size_t to)
{
    return !routing->mark && to != from && is_written(routing->conditional, to);
}

static bool sets_aside(void *context, const struct rowwise_worker *worker, size_t output)
{
    const struct routing *routing = context;
    for (size_t other = 0; other < routing->conditional->count; other++)
        if (worker->counts[other] && may_set_aside(routing, output - FIRST_TABLE, other))
            return true;
    return false;
}

static struct marked start_table(const struct routing *routing, size_t output, struct strings names,
                                 const struct rowwise_settings *settings)
{
    bool may_lack_rows = false;
    for (size_t other = 0; other < routing->conditional->count; other++)
        may_lack_rows |= may_set_aside(routing, output, other);
    return rowwise_table(settings, routing->conditional->items[output].table, names, may_lack_rows);
}

/* An output whose name the report already uses is counted under a longer one. */
static const char *counter_name(const struct conditional *conditional, const char *name)
{
    if (!stats_reserves(name) && strcmp(name, ROWWISE_REJECTED) != 0)
        return name;
    do
        name = format("%s_rows", name);
    while (conditional_find(conditional, name) < conditional->count);
    return name;
}

void split_by_condition(struct reader *reader, const struct conditional *conditional,
                        struct affix affix, struct split_settings split,
                        const struct rowwise_settings *settings)
{
    struct joined joined = {.source = reader->columns,
                            .target = columns_new("", (struct strings){0})};
    if (columns_has(&reader->columns, JOINED_MARK))
        joined = joined_open(reader, affix);
    named_exprs_bind(&conditional->conditions, reader, settings, true);
    split.by_condition = true;
    size_t count = conditional->count;
    struct routing routing = {
        .conditional = conditional,
        .mark = joined.mark,
        .shape = split_router(&joined.source, &joined.target, &(struct rules){0}, &split,
                              &(struct split_outputs){.delta = conditional->delta}),
        .lanes = NEW_ARRAY(struct lane *, settings->threads),
        .output_of = NEW_ARRAY(size_t, conditional->conditions.count),
        .fields = NEW_ARRAY(struct span, count),
        .is_partial = columns_has(&joined.source, PARTIAL_MARK),
    };
    for (size_t i = 0; i < settings->threads; i++)
        routing.lanes[i] = lane_new(routing.shape);
    for (size_t i = 0; i < conditional->conditions.count; i++)
        routing.output_of[i] = conditional_find(conditional, conditional->conditions.items[i].name);

    struct strings names = strings_copy(split_written_names(routing.shape));
    if (routing.is_partial)
        APPEND(&names, PARTIAL_MARK);
    struct rowwise job = {
        .settings = settings,
        .outputs = NEW_ARRAY(struct marked, FIRST_TABLE + count),
        .counters = NEW_ARRAY(uint64_t *, count),
        .output_count = FIRST_TABLE + count,
        .counter_count = count,
        .handle = route_row,
        .context = &routing,
        .sets_aside = sets_aside,
    };
    job.outputs[THE_DELTA].out = conditional->delta;
    for (size_t i = 0; i < count; i++) {
        struct buf field = {0};
        field_add(&field, span_of(conditional->items[i].name));
        routing.fields[i] = buf_span(&field);
        job.outputs[FIRST_TABLE + i] = start_table(&routing, i, names, settings);
        job.counters[i] = stats_counter(counter_name(conditional, conditional->items[i].name));
    }
    rowwise_run(&job, reader);
}
