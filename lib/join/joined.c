#include "join/joined.h"

#include "io/stats.h"

enum { LONGEST_AFFIX = 64 };

struct joined_router {
    struct router router;
    struct selection all_source, returned;
    bool returns_all;
};

static void write_joined(const struct router *router, struct lane *lane, struct pair *pair)
{
    static const char marks[][16] = {",both,", ",source,", ",target,"};
    const struct joined_router *joined = (const struct joined_router *)router;
    enum match match = !pair->source.data  ? MATCH_TARGET
                       : pair->target.data ? MATCH_BOTH
                                           : MATCH_SOURCE;
    struct buf *out = &lane->pending[0];
    lane->counts[match]++;
    /* Nearly every row, so worth its own few lines. */
    if (match == MATCH_BOTH && joined->returns_all) {
        struct span source = pair->source, target = pair->target;
        if (source.size > OUTPUT_CHUNK && lane->is_alone) {
            lane_flush(lane, router);
            output_write(router->outputs[0], source);
            output_write(router->outputs[0], span_of(marks[MATCH_BOTH]));
            output_write(router->outputs[0], target);
            buf_add_byte(out, '\n');
            return;
        }
        char *to = buf_room(out, source.size + target.size + sizeof *marks);
        out->size += source.size + strlen(marks[MATCH_BOTH]) + target.size + 1;
        copy_padded(to, source.data, source.size);
        to = mempcpy(to + source.size, marks[MATCH_BOTH], strlen(marks[MATCH_BOTH]));
        copy_padded(to, target.data, target.size);
        to[target.size] = '\n';
        return;
    }
    pair_write(pair, lane, false, &joined->all_source, out);
    memcpy(buf_room(out, sizeof *marks), marks[match], sizeof *marks);
    out->size += strlen(marks[match]) - !joined->returned.width;
    pair_write(pair, lane, true, &joined->returned, out);
    buf_add_byte(out, '\n');
}

void joined_count_matches(struct router *router)
{
    router->counters[MATCH_BOTH] = stats_counter("both");
    router->counters[MATCH_SOURCE] = stats_counter("source");
    router->counters[MATCH_TARGET] = stats_counter("target");
}

struct strings joined_names(const struct columns *source, const struct columns *target,
                            struct selection returned, struct affix affix)
{
    if (!affix.prefix && !affix.suffix)
        affix.prefix = TARGET_PREFIX;
    struct strings names = strings_copy(source->names);
    APPEND(&names, JOINED_MARK);
    for (const struct stretch *each = returned.items; each < returned.items + returned.count;
         each++)
        for (size_t i = each->first; i <= each->last; i++)
            APPEND(&names, format("%s%s%s", affix.prefix ? affix.prefix : "",
                                  target->names.items[i], affix.suffix ? affix.suffix : ""));
    for (size_t i = 0; i < names.count; i++)
        if (i != source->names.count && strcmp(names.items[i], JOINED_MARK) == 0)
            fail("%s already has a column named " JOINED_MARK
                 ", which would make the joined stream ambiguous\n"
                 "rename it with --map, or leave it out with dl-derive --select",
                 i < source->names.count ? source->owner : target->owner);
    return names;
}

size_t joined_source_width(struct strings names)
{
    size_t width = MIN(1, names.count);
    while (width < names.count && strcasecmp(names.items[width], JOINED_MARK) != 0)
        width++;
    return width;
}

struct router *joined_router(const struct columns *source, const struct columns *target,
                             struct selection returned, struct output *out)
{
    struct joined_router *joined = NEW(struct joined_router);
    *joined = (struct joined_router){
        {.route = write_joined,
         .outputs = {out},
         .source_columns = source->names.count,
         .target_columns = target->names.count},
        selection_all(source->names.count),
        returned,
        selection_is_all(&returned, target->names.count),
    };
    joined_count_matches(&joined->router);
    return &joined->router;
}

/* The names without their affix; none if one of them lacks it. */
static struct strings stripped(struct strings names, struct span prefix, struct span suffix)
{
    struct strings bare = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct span name = span_of(names.items[i]);
        if (!span_starts_with(name, prefix) ||
            !span_ends_with(span_from(name, prefix.size), suffix))
            return (struct strings){0};
        name.size -= suffix.size;
        APPEND(&bare, alloc_string(span_from(name, prefix.size)));
    }
    return bare;
}

static size_t count_twins(const struct columns *source, struct strings names)
{
    size_t count = 0;
    for (size_t i = 0; i < names.count; i++) {
        /* Names pair in spite of underscores, but one at the end is the rest of a suffix. */
        bool ends_in_gap = span_ends_with(span_of(names.items[i]), span_of("_"));
        count += (ends_in_gap ? columns_clash : columns_has)(source, names.items[i]);
    }
    return count;
}

static struct strings guess_names(const struct columns *source, struct strings written)
{
    struct span first = span_of(written.items[0]), none = span_of("");
    struct strings best = stripped(written, span_of(TARGET_PREFIX), none);
    size_t most = count_twins(source, best);
    for (size_t i = 0; i <= 2 * MIN(first.size, LONGEST_AFFIX) && most < written.count; i++) {
        size_t size = (i + 1) / 2;
        struct strings bare = i % 2 ? stripped(written, (struct span){first.data, size}, none)
                                    : stripped(written, none, span_from(first, first.size - size));
        size_t twins = count_twins(source, bare);
        if (twins > most || !best.count) {
            best = bare;
            most = twins;
        }
    }
    return best;
}

struct joined joined_open(struct reader *reader, struct affix affix)
{
    const struct columns *all = &reader->columns;
    size_t mark = columns_find(all, JOINED_MARK);
    if (mark == NO_COLUMN || mark == 0)
        fail("%s is not a joined stream: it has no source columns followed by " JOINED_MARK
             "\npipe in dl-mergejoin or dl-lookup, or split any table with --when",
             reader->name);
    reader->needs_final_newline = true;
    reader->max_record_bytes = MAX_PAIR_BYTES;

    struct joined joined = {.mark = mark, .source = columns_part(all, 0, mark)};
    struct strings written = {all->names.items + mark + 1, all->names.count - mark - 1, 0};
    struct strings names = written;
    if (affix.prefix || affix.suffix)
        names = stripped(written, span_of(affix.prefix ? affix.prefix : ""),
                         span_of(affix.suffix ? affix.suffix : ""));
    else if (written.count)
        names = guess_names(&joined.source, written);
    if (names.count < written.count)
        fail("%s has columns after " JOINED_MARK " without the given --prefix or --suffix",
             reader->name);
    joined.target = columns_new(format("the target's side of %s", reader->name), names);
    return joined;
}
