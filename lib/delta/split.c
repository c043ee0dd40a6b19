#include "delta/split.h"

#include "csv/table_header.h"
#include "delta/compare.h"
#include "io/stats.h"

enum { DELTA = OP_DELETE + 1 };

struct splitter {
    struct router router;
    struct comparison comparison;
    struct selection from_source, from_target, all_target;
    const char **names; /* per source column, as the target spells them */
    bool same_positions, with_old, with_lines, with_unchanged, is_partial;
    struct strings written;
};

void split_start_counting(void)
{
    static const enum op reported[] = {OP_INSERT, OP_UPDATE, OP_DELETE, OP_UNCHANGED};
    for (size_t i = 0; i < COUNT_OF(reported); i++)
        stats_counter(op_name(reported[i]));
}

static enum op classify(const struct splitter *splitter, struct lane *lane, struct pair *pair)
{
    lane->spare.size = 0;
    if (!pair->source.data || !pair->target.data)
        return pair->source.data ? OP_INSERT : OP_DELETE;
    if (!splitter->comparison.count ||
        (splitter->same_positions && span_equal(pair->source, pair->target)))
        return OP_UNCHANGED;
    return comparison_differs(&splitter->comparison, pair_source_fields(pair, lane),
                              pair_target_fields(pair, lane),
                              splitter->with_old ? &lane->spare : NULL, &lane->scratch)
               ? OP_UPDATE
               : OP_UNCHANGED;
}

void split_write_values(const struct router *router, struct lane *lane, struct pair *pair,
                        struct buf *out)
{
    const struct splitter *splitter = (const struct splitter *)router;
    bool is_delete = !pair->source.data;
    pair_write(pair, lane, is_delete, is_delete ? &splitter->from_target : &splitter->from_source,
               out);
}

static void write_old(const struct splitter *splitter, struct lane *lane, struct pair *pair,
                      struct buf *out)
{
    const size_t *changed = (const size_t *)lane->spare.data;
    lane->scratch.size = 0;
    for (size_t i = 0; i < lane->spare.size / sizeof *changed; i++) {
        buf_add(&lane->scratch, "|", i > 0);
        buf_add_text(&lane->scratch, splitter->names[changed[i]]);
    }
    buf_add_byte(out, ',');
    if (lane->spare.size)
        field_add(out, buf_span(&lane->scratch));
    buf_add(out, ",", splitter->all_target.width > 0);
    pair_write(pair, lane, true, &splitter->all_target, out);
}

/* The pair has been classified. */
static void write_delta_row(const struct splitter *splitter, struct lane *lane, struct pair *pair,
                            struct span op, struct buf *out)
{
    buf_add_span(out, op);
    buf_add_byte(out, ',');
    if (splitter->with_lines) {
        buf_add_number(out, pair->source.data ? block_line(pair->block, pair->row) : 0);
        buf_add_byte(out, ',');
    }
    split_write_values(&splitter->router, lane, pair, out);
    if (splitter->with_old)
        write_old(splitter, lane, pair, out);
    buf_add_byte(out, '\n');
}

void split_write_named(const struct router *router, struct lane *lane, struct pair *pair,
                       struct span name, struct buf *out)
{
    const struct splitter *splitter = (const struct splitter *)router;
    if (splitter->with_old)
        classify(splitter, lane, pair);
    write_delta_row(splitter, lane, pair, name, out);
}

struct strings split_written_names(const struct router *router)
{
    return ((const struct splitter *)router)->written;
}

bool split_withholds(const struct router *router, const struct pair *pair)
{
    return !pair->source.data && ((const struct splitter *)router)->is_partial;
}

static void route(const struct router *router, struct lane *lane, struct pair *pair)
{
    const struct splitter *splitter = (const struct splitter *)router;
    if (split_withholds(router, pair))
        return;
    enum op op = classify(splitter, lane, pair);
    lane->counts[op]++;
    if (router->outputs[op]) {
        split_write_values(router, lane, pair, &lane->pending[op]);
        buf_add_byte(&lane->pending[op], '\n');
    }
    if (router->outputs[DELTA] && (op != OP_UNCHANGED || splitter->with_unchanged))
        write_delta_row(splitter, lane, pair, span_of(op_name(op)), &lane->pending[DELTA]);
}

/* A column that only the target has is left alone anyway, so naming one is no mistake. */
static bool *flag_columns(const struct columns *source, const struct columns *target,
                          const struct strings *names, const char *option)
{
    bool *flags = NEW_ARRAY(bool, source->names.count);
    for (size_t i = 0; i < names->count; i++)
        if (columns_has(source, names->items[i]) || !columns_has(target, names->items[i]))
            flags[columns_require(source, names->items[i], option)] = true;
    return flags;
}

/* A column to drop may be absent, unless its name looks misspelt: that one would be loaded. */
static bool *flag_dropped(const struct columns *source, const struct columns *target,
                          const struct strings *names)
{
    struct strings checked = {0};
    for (size_t i = 0; i < names->count; i++)
        if (columns_has(source, names->items[i]) || columns_has_slip_for(source, names->items[i]))
            APPEND(&checked, names->items[i]);
    bool *flags = flag_columns(source, target, &checked, "--drop");
    free(checked.items);
    return flags;
}

static noreturn void fail_no_twin(const struct columns *source, const struct columns *target,
                                  const char *name)
{
    fail(
        "%s has a column %s that %s lacks\n"
        "pair it with --map SOURCE=TARGET, or leave it out with --drop; %s",
        source->owner, quoted(name), target->owner, columns_suggest(target, name));
}

/* Returns the names of the columns that are written. */
static struct strings plan_columns(struct splitter *splitter, const struct columns *source,
                                   const struct columns *target,
                                   const struct split_settings *settings)
{
    bool *ignored = flag_columns(source, target, &settings->ignore, "--ignore");
    bool *dropped = flag_dropped(source, target, &settings->drop);
    bool *chosen = columns_flag(source, &settings->compare, "--compare");
    size_t *twins = columns_pair(source, target);
    struct strings written = {0};
    splitter->same_positions = source->names.count == target->names.count;
    for (size_t i = 0; i < source->names.count; i++) {
        bool compared =
            !ignored[i] && (chosen[i] || !settings->compare.count) && target->names.count;
        bool has_twin = twins[i] != NO_COLUMN;
        if (dropped[i] || is_partial_mark(source->names.items[i]))
            continue;
        if (!has_twin && !settings->by_condition && (compared || !settings->target_is_narrowed))
            fail_no_twin(source, target, source->names.items[i]);
        splitter->names[i] = has_twin ? target->names.items[twins[i]] : source->names.items[i];
        APPEND(&written, splitter->names[i]);
        selection_add(&splitter->from_source, i);
        selection_add(&splitter->from_target, twins[i]);
        if (compared && has_twin)
            comparison_add(&splitter->comparison, i, twins[i]);
        splitter->same_positions &= !compared || twins[i] == i;
    }
    if (!written.count)
        fail_usage("--drop leaves no column");
    free(ignored);
    free(dropped);
    free(chosen);
    free(twins);
    return written;
}

static void write_delta_header(struct output *out, struct strings written,
                               const struct columns *target, const struct split_settings *settings)
{
    struct strings names = {0};
    bool with_old = settings->with_old;
    APPEND(&names, DELTA_OP);
    for (size_t i = 0; i < written.count; i++) {
        if (!strcmp(written.items[i], DELTA_OP) || !strcmp(written.items[i], DELTA_CHANGED))
            fail("a column named %s would make the delta ambiguous\nleave it out with --drop",
                 written.items[i]);
        APPEND(&names, written.items[i]);
    }
    if (with_old)
        APPEND(&names, DELTA_CHANGED);
    for (size_t i = 0; with_old && i < target->names.count; i++)
        APPEND(&names, format(TARGET_PREFIX "%s", target->names.items[i]));
    columns_add_header(&out->pending, &names);
}

struct router *split_router(const struct columns *source, const struct columns *target,
                            const struct rules *rules, const struct split_settings *settings,
                            const struct split_outputs *outputs)
{
    rules_require(rules, source);
    struct splitter *splitter = NEW(struct splitter);
    *splitter = (struct splitter){.router = {.route = route,
                                             .source_columns = source->names.count,
                                             .target_columns = target->names.count},
                                  .comparison.rules = rules_by_column(rules, source),
                                  .all_target = selection_all(target->names.count),
                                  .names = NEW_ARRAY(const char *, source->names.count),
                                  .with_old = settings->with_old,
                                  .with_lines = settings->with_lines,
                                  .with_unchanged = settings->with_unchanged};
    struct strings written = splitter->written = plan_columns(splitter, source, target, settings);
    if ((splitter->is_partial = columns_has(source, PARTIAL_MARK)) && target->names.count)
        notice("rows were set aside from %s, so no row counts as deleted", source->owner);
    struct router *router = &splitter->router;
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++) {
        router->counters[op] = settings->by_condition ? NULL : stats_counter(op_name(op));
        if ((router->outputs[op] = outputs->tables[op]))
            table_header_write(outputs->tables[op], &written);
    }
    if ((router->outputs[DELTA] = outputs->delta) && !settings->without_header)
        write_delta_header(outputs->delta, written, target, settings);
    router->only_counts_identical =
        splitter->same_positions && !outputs->tables[OP_UNCHANGED] && !settings->with_unchanged;
    return router;
}
