#include "join/lookup.h"

#include "csv/marked.h"
#include "csv/table_header.h"
#include "join/period.h"

enum { MAIN, MATCHED, UNMATCHED };

/* An output that misses are set aside from. */
struct sifted {
    struct marked table;
    const uint64_t *misses; /* so far */
};

struct lookup {
    struct router router;
    const struct router *joined; /* NULL when columns are added instead */
    struct selection added;
    struct buf defaults; /* the added fields of a row with no match */
    bool has_defaults, joins_unmatched;
    struct side source;
    struct sifted sifted[UNMATCHED];
};

static void write_table_row(const struct lookup *lookup, struct lane *lane, struct pair *pair,
                            struct buf *out)
{
    buf_add_padded(out, pair->source);
    if (lookup->added.width) {
        buf_add_byte(out, ',');
        if (pair->target.data)
            pair_write(pair, lane, true, &lookup->added, out);
        else
            buf_add_span(out, buf_span(&lookup->defaults));
    }
    buf_add_byte(out, '\n');
}

static void route(const struct router *router, struct lane *lane, struct pair *pair)
{
    const struct lookup *lookup = (const struct lookup *)router;
    bool missed = !pair->target.data;
    if (lookup->joined && (!missed || lookup->joins_unmatched))
        lookup->joined->route(lookup->joined, lane, pair);
    else if (pair->source.data)
        lane->counts[missed ? MATCH_SOURCE : MATCH_BOTH]++;
    if (!pair->source.data)
        return;

    if (lookup->added.width && missed && !lookup->has_defaults && !router->outputs[UNMATCHED])
        block_fail(
            pair->block, pair->row,
            "no match for %s\nsend such rows to --no-match FILE, or give --default NAME=VALUE",
            period_describe(&lookup->source, pair->source));
    if (lookup->added.width && router->outputs[MAIN] && (!missed || lookup->has_defaults))
        write_table_row(lookup, lane, pair, &lane->pending[MAIN]);
    if (!missed && router->outputs[MATCHED])
        write_table_row(lookup, lane, pair, &lane->pending[MATCHED]);
    if (missed && router->outputs[UNMATCHED]) {
        buf_add_padded(&lane->pending[UNMATCHED], pair->source);
        buf_add_byte(&lane->pending[UNMATCHED], '\n');
    }
}

/* Narrows the target to its key, its times and the wanted columns, and selects the last. */
static struct selection narrow(struct side *target, const struct rules *rules,
                               struct strings wanted, const char *option)
{
    const struct columns *columns = &target->reader->columns;
    bool *needed = columns_flag(columns, &wanted, option);
    struct selection kept = {0}, selected = {0};
    for (size_t part = 0; part < target->key.count; part++)
        needed[target->key.columns[part]] = true;
    struct strings times = {0};
    const struct zone *day_zone = target->times.day_zone;
    for (size_t part = 0; part < target->times.count; part++) {
        needed[target->times.columns[part]] = true;
        APPEND(&times, columns->names.items[target->times.columns[part]]);
    }
    for (size_t i = 0; i < columns->names.count; i++)
        if (needed[i])
            selection_add(&kept, i);
    free(needed);
    if (kept.width < columns->names.count)
        *target = side_new(selection_reader(target->reader, &kept), rules, target->duplicates);
    if (times.count)
        period_bind(target, rules, times, day_zone);
    free(times.items);
    for (size_t i = 0; i < wanted.count; i++)
        selection_add(&selected,
                      columns_require(&target->reader->columns, wanted.items[i], option));
    return selected;
}

static void set_defaults(struct lookup *lookup, struct strings new_names,
                         const struct renames *given)
{
    struct columns added = columns_new("--add", new_names);
    const char **values = NEW_ARRAY(const char *, new_names.count);
    for (size_t i = 0; i < given->count; i++)
        values[columns_require(&added, given->items[i].from, "--default")] = given->items[i].to;
    for (size_t i = 0; i < new_names.count; i++) {
        buf_add(&lookup->defaults, ",", i > 0);
        if (values[i] && *values[i])
            field_add(&lookup->defaults, span_of(values[i]));
    }
    lookup->has_defaults = given->count;
    free(values);
}

/* Returns the names of a table with the columns added. */
static struct strings prepare_adding(struct lookup *lookup, struct join *join,
                                     const struct rules *rules,
                                     const struct lookup_settings *settings)
{
    const struct columns *source = &join->source.reader->columns;
    struct strings wanted = {0}, new_names = {0}, all = strings_copy(source->names);
    for (size_t i = 0; i < settings->added.count; i++) {
        struct rename added = settings->added.items[i];
        if (columns_clash(source, added.to))
            fail("%s already has a column %s\nname the new one, as in --add COLUMN=NAME",
                 source->owner, quoted(added.to));
        APPEND(&wanted, added.from);
        APPEND(&new_names, added.to);
        APPEND(&all, added.to);
    }
    lookup->added = narrow(&join->target, rules, wanted, "--add");
    set_defaults(lookup, new_names, &settings->defaults);
    return all;
}

static void write_sifted(void *context, struct span rows)
{
    struct sifted *sifted = context;
    if (*sifted->misses)
        marked_note_set_aside(&sifted->table);
    marked_write(&sifted->table, rows);
}

static void start_output(struct lookup *lookup, size_t which, struct output *out,
                         struct strings names, bool is_sifted, const char *temp_dir)
{
    if (out && is_sifted) {
        lookup->sifted[which] =
            (struct sifted){marked_table(out, names, joined_source_width(names), true, temp_dir),
                            lookup->router.counters[MATCH_SOURCE]};
        out = output_to(write_sifted, &lookup->sifted[which]);
    } else if (out) {
        table_header_write(out, &names);
    }
    lookup->router.outputs[which] = out;
}

static void finish_sifted(struct lookup *lookup)
{
    for (size_t which = 0; which < COUNT_OF(lookup->sifted); which++) {
        struct sifted *sifted = &lookup->sifted[which];
        if (!sifted->table.out)
            continue;
        output_finish(lookup->router.outputs[which]);
        write_sifted(sifted, span_of("")); /* there may have been only misses */
        marked_finish(&sifted->table);
    }
}

/* Returns the names of the joined stream. */
static struct strings prepare_joining(struct lookup *lookup, struct join *join,
                                      const struct rules *rules, struct affix affix,
                                      const struct lookup_settings *settings, struct output *out)
{
    struct selection returned = settings->returned.count || settings->keys_only || !out
                                    ? narrow(&join->target, rules, settings->returned, "--return")
                                    : selection_all(join->target.reader->columns.names.count);
    if (!out)
        return (struct strings){0};
    const struct columns *source = &join->source.reader->columns,
                         *target = &join->target.reader->columns;
    lookup->joined = joined_router(source, target, returned, out);
    lookup->joins_unmatched = join->type != JOIN_INNER;
    return joined_names(source, target, returned, affix);
}

void lookup_join(struct join join, const struct rules *rules, struct affix affix,
                 const struct lookup_settings *settings, struct lookup_outputs outputs)
{
    struct lookup *lookup = NEW(struct lookup);
    struct strings source_names = join.source.reader->columns.names;
    bool adds = settings->added.count;
    struct strings main_names =
        adds ? prepare_adding(lookup, &join, rules, settings)
             : prepare_joining(lookup, &join, rules, affix, settings, outputs.main);
    if (adds || join.source.times.count) {
        join.source.duplicates = DUPLICATES_ALL;
        join.source.key.null_is_error = false;
    }
    if (join.target.times.count)
        join.target.duplicates = DUPLICATES_ALL;
    lookup->source = join.source;
    lookup->router = (struct router){route, .source_columns = source_names.count,
                                     .target_columns = join.target.reader->columns.names.count};
    joined_count_matches(&lookup->router);

    const char *temp_dir = join.resources->temp_dir;
    bool marks = outputs.unmatched && !settings->is_unmarked;
    bool main_has_misses = lookup->has_defaults || lookup->joins_unmatched;
    start_output(lookup, MAIN, outputs.main, main_names, marks && !main_has_misses, temp_dir);
    start_output(lookup, MATCHED, outputs.matched, adds ? main_names : source_names, marks,
                 temp_dir);
    start_output(lookup, UNMATCHED, outputs.unmatched, source_names, false, temp_dir);

    join.router = &lookup->router;
    join.type = join.type == JOIN_FULL && lookup->joined ? JOIN_FULL : JOIN_LEFT;
    hash_join(&join);
    finish_sifted(lookup);
}
