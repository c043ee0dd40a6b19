#include "csv/header.h"

#include "base/diag.h"
#include "csv/fault.h"
#include "csv/field.h"
#include "csv/names.h"
#include "csv/recast.h"
#include "csv/top.h"

static const char usual_delimiters[] = ",;\t|";

struct candidate {
    struct record record;
    struct strings names;
    size_t offset, line;
    char delimiter;
    size_t wanted_found;
    bool is_miscoded; /* it is not UTF-8, but has a wanted name in it */
};

static struct strings names_in(struct span row, size_t count)
{
    struct strings names = {0};
    struct fields fields = fields_new(count);
    struct buf scratch = {0};
    fields_split(&fields, row);
    for (size_t i = 0; i < count; i++)
        APPEND(&names, alloc_string(field_value(span_trim(fields_get(&fields, i)), &scratch)));
    buf_free(&scratch);
    fields_free(&fields);
    return names;
}

static void free_names(struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        free((char *)names->items[i]);
    free(names->items);
}

static size_t count_wanted(const struct header_search *search, struct strings names)
{
    const struct renames *renames = &search->layout->renames;
    if (!search->wanted->count)
        return 0;
    struct strings complete = names_complete(names);
    struct columns columns = columns_new(search->name, complete);
    size_t found = 0;
    for (size_t i = 0; i < search->wanted->count; i++) {
        const char *name = search->wanted->items[i];
        bool has = columns_has(&columns, name);
        for (size_t j = 0; j < renames->count; j++)
            has |= !strcmp(renames->items[j].to, name) &&
                   columns_has(&columns, renames->items[j].from);
        found += has;
    }
    columns_free(&columns);
    for (size_t i = 0; i < names.count; i++)
        if (complete.items[i] != names.items[i])
            free((char *)complete.items[i]);
    free(complete.items);
    return found;
}

static size_t count_named(const struct strings *names)
{
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        count += names->items[i][0] != '\0';
    return count;
}

static bool is_better(const struct candidate *a, const struct candidate *b,
                      const struct header_search *search)
{
    if (!b->delimiter)
        return true;
    if (a->wanted_found != b->wanted_found)
        return a->wanted_found > b->wanted_found;
    if (a->is_miscoded != b->is_miscoded)
        return a->is_miscoded;
    size_t columns = search->layout->columns.count;
    if (columns)
        return a->record.fields == columns && b->record.fields != columns;
    /* With no names to go by, a comma in the header settles it. */
    if (!search->wanted->count && b->delimiter == ',' && b->record.fields > 1 && !b->record.fault)
        return false;
    /* A line that is at fault still counts, so that the fault is what gets reported. */
    size_t a_width = a->record.fault ? a->record.fields : count_named(&a->names);
    size_t b_width = b->record.fault ? b->record.fields : count_named(&b->names);
    return a_width > b_width ||
           (a->offset == b->offset && b->record.fault && a->record.fields > 1 && !a->record.fault);
}

static bool mentions_wanted(struct top *top, size_t offset)
{
    const struct strings *wanted = top->search->wanted;
    char *line = alloc_string(top_line(top, offset));
    bool mentions = false;
    for (size_t i = 0; i < wanted->count; i++)
        mentions |= strcasestr(line, wanted->items[i]) != NULL;
    free(line);
    return mentions;
}

/* Delimiters that a line lacks all read it alike, so one of them is enough to try. */
static const char *keep_distinct(struct span line, const char *delimiters, char *distinct)
{
    bool has_absent = false, may_go_on = span_has(line, '"');
    char *to = distinct;
    for (; *delimiters; delimiters++) {
        bool is_absent = !may_go_on && !span_has(line, *delimiters);
        if (!is_absent || !has_absent)
            *to++ = *delimiters;
        has_absent |= is_absent;
    }
    *to = '\0';
    return distinct;
}

/* Returns whether the line is blank. */
static bool consider_line(struct top *top, const char *delimiters, struct candidate place,
                          struct candidate *best)
{
    char distinct[sizeof usual_delimiters];
    delimiters = keep_distinct(top_line(top, place.offset), delimiters, distinct);
    for (const char *each = delimiters; *each; each++) {
        top->syntax.delimiter = *each;
        struct record record = top_record(top, place.offset);
        if (record.is_blank && !record.fault)
            return true;
    }
    for (const char *each = delimiters; *each; each++) {
        struct candidate candidate = place;
        candidate.delimiter = top->syntax.delimiter = *each;
        candidate.record = top_record(top, place.offset);
        /* A joined stream has both sides' columns, and a delta two more of its own. */
        if (candidate.record.fields > 2 * MAX_COLUMNS + 2)
            fail_at(top->search->name, place.line + 1, "more than %d columns", MAX_COLUMNS);
        if (!candidate.record.fault) {
            candidate.names = names_in(buf_span(&top->row), candidate.record.fields);
            candidate.wanted_found = count_wanted(top->search, candidate.names);
        }
        candidate.is_miscoded =
            candidate.record.fault == RECORD_NOT_UTF8 && mentions_wanted(top, place.offset);
        bool better = is_better(&candidate, best, top->search);
        free_names(better ? &best->names : &candidate.names);
        if (better)
            *best = candidate;
    }
    return false;
}

/* Excel's way of naming the delimiter; 0 if the line is something else. */
static char delimiter_declared(struct span line)
{
    if (line.size > 5 && line.data[0] == '"')
        line = span_from(line, 1);
    bool declares = line.size > 5 && strncasecmp(line.data, "sep=", 4) == 0 &&
                    strchr("\r\n\"", line.data[5]) && !strchr("\r\n\"", line.data[4]);
    return declares ? line.data[4] : '\0';
}

static struct candidate find_header(struct top *top)
{
    const struct header_search *search = top->search;
    char given[2] = {top->syntax.delimiter};
    const char *delimiters = search->layout->delimiter ? given : usual_delimiters;
    struct candidate best = {0}, place = {.line = search->layout->skip};
    for (size_t titles = 0; titles <= MAX_TITLE_LINES && place.offset < MAX_HEADER_BYTES;) {
        struct span line = top_line(top, place.offset);
        if (!line.size)
            break;
        if (!place.offset && delimiter_declared(line)) {
            given[0] = search->layout->delimiter ? given[0] : delimiter_declared(line);
            delimiters = given;
        } else if (!consider_line(top, delimiters, place, &best)) {
            bool has_only_wanted = best.wanted_found > 1 && best.wanted_found == best.names.count;
            if (search->layout->columns.count || best.wanted_found == search->wanted->count ||
                has_only_wanted)
                break;
        }
        titles++;
        place.offset += line.size;
        place.line++;
    }
    return best;
}

/* With fixed widths there is no delimiter to find, and the header is the first line. */
static struct candidate take_first_line(struct top *top)
{
    struct span line = top_line(top, 0);
    return (struct candidate){.record.size = line.size,
                              .line = top->search->layout->skip,
                              .delimiter = line.size ? ',' : '\0'};
}

static void check_found(const struct top *top, const struct candidate *found)
{
    const struct header_search *search = top->search;
    struct span seen = stream_peek(top->text, 0);
    bool may_be_cut = found->record.fault || found->wanted_found < search->wanted->count;
    if (top->text->ended && may_be_cut)
        search->check_end(search->context, seen);
    if (!found->delimiter) {
        search->check_end(search->context, seen);
        fail("%s is empty: it has %s\nan extract with no rows still needs its header", search->name,
             seen.size || search->layout->skip ? "no header" : "no bytes at all");
    }
    if (found->record.fault == RECORD_UNFINISHED || found->record.size > MAX_HEADER_BYTES)
        fail_at(search->name, found->line + 1,
                "the header is longer than the limit of %zu MiB\n"
                "if lines end in some other way, give --record-end",
                MAX_HEADER_BYTES / MIB);
    if (found->record.fault)
        fail_at(search->name, found->line + found->record.fault_line + 1, "%s",
                fault_explain(found->record, NULL, search->layout));
    if (memchr(seen.data + found->offset, '\0', found->record.size))
        fail_at(search->name, found->line + 1,
                "the header has a zero byte, so this is not UTF-8 text\n"
                "if it is text, name its encoding with --encoding");
}

struct spacing {
    size_t spaced, tight; /* the fields, after a line's first, with and without a space before */
};

static struct spacing count_spacing(struct span line, const struct syntax *syntax)
{
    struct spacing spacing = {0};
    bool inside = false;
    for (size_t i = 0; i + 1 < line.size; i++) {
        char next = line.data[i + 1];
        inside ^= line.data[i] == syntax->quote;
        if (inside || line.data[i] != syntax->delimiter)
            continue;
        spacing.spaced += next == ' ';
        spacing.tight += next != ' ' && next != syntax->delimiter && next != syntax->quote &&
                         next != syntax->terminator && next != '\r';
    }
    return spacing;
}

/* Spaces that stand before every name as well as before every value are not data. */
static bool is_spaced(struct top *top, const struct candidate *header)
{
    struct spacing names = count_spacing(top_line(top, header->offset), &top->syntax);
    return names.spaced && !names.tight &&
           !count_spacing(top_line(top, header->offset + header->record.size), &top->syntax).tight;
}

/* The header's line, with `mark` before it, as it would come out if it stood among the rows. */
static struct record spell(struct top *top, const struct candidate *header, const char *mark,
                           struct span *spelled)
{
    struct buf text = {0}, row = {0};
    struct recast recast = {0};
    const struct syntax *syntax = &top->syntax;
    buf_add_text(&text, mark);
    buf_add(&text, stream_peek(top->text, 0).data + header->offset, header->record.size);
    if (!text.size || text.data[text.size - 1] != syntax->terminator)
        buf_add_byte(&text, syntax->terminator);
    struct span line = buf_span(&text);
    syntax = recast_records(&recast, &line, syntax);
    struct record record = irregular_read(line, syntax, &row);
    record.fault = recast.fault ? recast.fault : record.fault;
    if (record.fault)
        row.size = 0;
    buf_string(&row); /* so that even an empty one has memory, and padding */
    *spelled = buf_span(&row);
    recast_free(&recast);
    buf_free(&text);
    return record;
}

static void read_names(struct top *top, struct candidate *found, struct header *header)
{
    const struct layout *layout = top->search->layout;
    top->syntax.is_spaced =
        !layout->delimiter && !recast_is_needed(&top->syntax) && is_spaced(top, found);
    top->syntax.columns = layout->widths.count;
    spell(top, found, "\xef\xbb\xbf", &header->spelled[1]);
    struct record record = spell(top, found, "", &header->spelled[0]);
    if (!recast_is_needed(&top->syntax))
        return;
    if (!record.fault && record.fields < layout->widths.count)
        record.fault = RECORD_FIELD_COUNT;
    if (record.fault)
        fail_at(top->search->name, found->line + 1, "%s",
                record.fault == RECORD_FIELD_COUNT
                    ? "the header ends before its last field starts\ncheck --widths"
                    : fault_explain(record, NULL, layout));
    free_names(&found->names);
    found->names = names_in(header->spelled[0], record.fields);
}

struct header header_read(struct stream *text, const struct header_search *search)
{
    const struct layout *layout = search->layout;
    struct top top = top_open(text, search);
    struct candidate found = layout->widths.count ? take_first_line(&top) : find_header(&top);
    struct header header = {top.text, .has_wanted_name = found.wanted_found > 0};
    size_t size = found.offset;
    top.syntax.delimiter = found.delimiter ? found.delimiter : top.syntax.delimiter;
    if (layout->columns.count) {
        found.names = layout->columns;
        if (!found.delimiter && !stream_peek(top.text, 1).size)
            check_found(&top, &found);
    } else {
        check_found(&top, &found);
        read_names(&top, &found, &header);
        size += found.record.size;
    }
    top.syntax.columns = found.names.count;
    header.syntax = top.syntax;
    header.names = found.names;
    header.lines = layout->skip + span_count((struct span){stream_peek(top.text, 0).data, size},
                                             top.syntax.terminator);
    stream_skip(top.text, size);
    buf_free(&top.row);
    return header;
}
