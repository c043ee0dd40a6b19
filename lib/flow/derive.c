#include "flow/derive.h"

#include "csv/partial.h"
#include "csv/selection.h"
#include "io/stats.h"
#include "join/joined.h"

enum { WRITTEN, FILTERED };

/* A stretch of the input's columns, or one expression. */
struct piece {
    struct stretch copied;
    const struct named_expr *set;
};

struct deriving {
    const struct named_exprs *filters;
    struct piece *items;
    size_t count, capacity;
};

static const struct named_expr *derive_row(void *context, struct rowwise_worker *worker)
{
    const struct deriving *deriving = context;
    for (size_t i = 0; i < deriving->filters->count; i++) {
        bool holds;
        if (!expr_test(deriving->filters->items[i].expr, &worker->fields, worker->evaluator,
                       &holds))
            return &deriving->filters->items[i];
        if (!holds) {
            worker->counts[FILTERED]++;
            return NULL;
        }
    }
    struct buf *out = &worker->pending[0];
    size_t start = out->size;
    for (const struct piece *piece = deriving->items; piece < deriving->items + deriving->count;
         piece++) {
        if (!piece->set) {
            buf_add_padded(out,
                           fields_range(&worker->fields, piece->copied.first, piece->copied.last));
        } else if (!expr_write(piece->set->expr, &worker->fields, worker->evaluator, out)) {
            out->size = start;
            return piece->set;
        }
        buf_add_byte(out, ',');
    }
    out->data[out->size - 1] = '\n';
    worker->counts[WRITTEN]++;
    return NULL;
}

static void add_piece(struct deriving *deriving, size_t column, const struct named_expr *set)
{
    struct piece *last = deriving->count ? &deriving->items[deriving->count - 1] : NULL;
    if (!set && last && !last->set && last->copied.last + 1 == column)
        last->copied.last++;
    else
        APPEND(deriving, (struct piece){{column, column}, set});
}

/* Returns the output's names. */
static struct strings plan_pieces(struct deriving *deriving, const struct columns *input,
                                  const struct derivation *derivation)
{
    const struct named_exprs *sets = &derivation->sets;
    struct strings all = strings_copy(input->names), names = {0};
    for (size_t i = 0; i < sets->count; i++)
        if (!columns_clash(input, sets->items[i].name))
            APPEND(&all, sets->items[i].name);
    struct columns available = columns_new(input->owner, all);
    const struct named_expr **set_for = NEW_ARRAY(const struct named_expr *, all.count);
    for (size_t i = 0; i < sets->count; i++) {
        size_t column = columns_find(&available, sets->items[i].name);
        if (set_for[column])
            fail_usage("--set names %s twice", quoted(sets->items[i].name));
        set_for[column] = &sets->items[i];
    }

    struct strings selected = derivation->selected;
    struct columns chosen = columns_new("--select", derivation->selected);
    if (selected.count && columns_has(input, PARTIAL_MARK) && !columns_has(&chosen, PARTIAL_MARK))
        selected = marked_names(selected, joined_source_width(selected));
    for (size_t i = 0; i < (selected.count ? selected.count : all.count); i++) {
        size_t column =
            selected.count ? columns_require(&available, selected.items[i], "--select") : i;
        APPEND(&names, all.items[column]);
        add_piece(deriving, column, set_for[column]);
    }
    free(set_for);
    return names;
}

void derive(struct reader *reader, const struct derivation *derivation,
            const struct rowwise_settings *settings, struct output *out)
{
    named_exprs_bind(&derivation->filters, reader, settings, true);
    named_exprs_bind(&derivation->sets, reader, settings, false);
    struct deriving deriving = {&derivation->filters};
    struct marked table =
        rowwise_table(settings, out, plan_pieces(&deriving, &reader->columns, derivation), false);
    /* Counters are reported in the order of their making, which an initializer does not fix. */
    uint64_t *written = stats_counter("rows");
    uint64_t *counters[] = {[WRITTEN] = written, [FILTERED] = stats_counter("filtered")};
    struct rowwise job = {
        .settings = settings,
        .outputs = &table,
        .counters = counters,
        .output_count = 1,
        .counter_count = COUNT_OF(counters),
        .handle = derive_row,
        .context = &deriving,
    };
    rowwise_run(&job, reader);
}
