#include "csv/part.h"

#include "base/diag.h"
#include "csv/first_rows.h"
#include "csv/header.h"
#include "csv/names.h"
#include "csv/own_streams.h"
#include "io/cut.h"
#include "io/decode.h"
#include "io/duckdb.h"
#include "io/json_lines.h"

bool part_ended_cut(const struct file_part *part, struct span rest)
{
    return span_ends_with(rest, span_of(CUT_MARK)) || cut_pipe_is_flagged(part->file->input->fd);
}

const char *part_explain_cut(const struct file_part *part)
{
    return format(
        "%s was cut short: the stage that wrote it failed or was killed, or its last "
        "line is unfinished\nfix the first error in the pipeline, and run it again",
        part->name);
}

static void check_header_end(void *context, struct span rest)
{
    struct file_part *part = context;
    if (part_ended_cut(part, rest))
        fail("%s", part_explain_cut(part));
    part->header_is_unfinished = true;
}

/* Leaves the file's bytes as UTF-8 text, and says whether DuckDB is writing them. */
static bool decode(struct unpacked *file, const struct layout *layout)
{
    if (duckdb_is_parquet(file->bytes)) {
        file->bytes = duckdb_read_parquet(file, layout->temp_dir);
        return true;
    }
    file->bytes = decode_encoding(file->bytes, file->name, layout->encoding);
    if (layout->columns.count || layout->widths.count || layout->skip ||
        !json_lines_is_one(file->bytes, file->name))
        return false;
    if (layout->trailer || layout->skip_last)
        fail("%s is JSON Lines, which takes no --trailer or --skip-last", file->name);
    file->bytes = duckdb_read_json_lines(file, layout->temp_dir);
    return true;
}

static const struct layout *layout_of_conversion(const struct layout *given)
{
    struct layout *layout = NEW(struct layout);
    *layout = (struct layout){.delimiter = ",",
                              .record_end = "\n",
                              .empty_is_null = given->empty_is_null,
                              .renames = given->renames};
    return layout;
}

/* How many of the header's fields are columns. Blank ones at its end are, only if they have values,
 * and the line is surely no title, which a spreadsheet pads in the same way. */
static size_t count_columns(struct file_part *part, const struct header *header,
                            struct strings complete, const struct columns *first)
{
    size_t all = header->names.count, named = all;
    while (named > 1 && !*header->names.items[named - 1])
        named--;
    if (named == all || part->is_exact)
        return named;
    part->respelling.unnamed_columns = all - named;
    first_rows_measure(part);
    size_t count = named;
    if (header->has_wanted_name || (named > 1 && named + 1 == all))
        count = MAX(named, MIN(first_rows_used_columns(part), all));
    for (size_t i = count; first && i < MIN(all, part->syntax.columns); i++)
        if (columns_find_exactly(first, complete.items[i]) != NO_COLUMN)
            count = i + 1;
    return count;
}

/* For each of the first part's columns, where this one has it; NULL if that is the same place. */
static const size_t *pair_with_first(const struct columns *own, const struct columns *first)
{
    static const char advice[] = "every file of an input must have the same columns";
    size_t *order = columns_pair(first, own), count = first->names.count, moved = 0;
    bool *is_paired = NEW_ARRAY(bool, own->names.count);
    for (size_t i = 0; i < count; i++) {
        if (order[i] == NO_COLUMN)
            fail("%s lacks the column %s, which %s has\n%s; %s", own->owner,
                 quoted(first->names.items[i]), first->owner, advice,
                 columns_suggest(own, first->names.items[i]));
        is_paired[order[i]] = true;
        moved += order[i] != i;
    }
    for (size_t i = 0; i < own->names.count; i++)
        if (!is_paired[i])
            fail("%s lacks the column %s, which %s has\n%s", first->owner,
                 quoted(own->names.items[i]), own->owner, advice);
    free(is_paired);
    if (moved)
        return order;
    free(order);
    return NULL;
}

struct file_part *part_open(struct unpacked *file, const struct layout *layout,
                            const struct strings *wanted, const struct columns *first)
{
    struct file_part *part = NEW(struct file_part);
    bool is_converted = decode(file, layout);
    if (is_converted)
        layout = layout_of_conversion(layout);
    *part = (struct file_part){file->name, layout, .is_pipe = !file->input->is_file, .file = file};
    struct strings none = {0};
    struct header_search search = {file->name, layout, is_converted ? &none : wanted,
                                   check_header_end, part};
    struct header header = header_read(file->bytes, &search);
    file->bytes = header.rows;
    part->syntax = header.syntax;
    part->syntax.skip_empty_rows = wanted->count;
    part->top_lines = is_converted ? 0 : header.lines;
    part->is_stream = own_streams_has_header(&header.names);
    part->is_exact = is_converted || part->is_stream;
    if (!part->is_exact && header.spelled[0].size)
        part->respelling.skipping =
            skipping_new(header.spelled[0], header.spelled[1], header.names.count);

    struct strings names =
        part->is_stream || layout->keeps_names ? header.names : names_complete(header.names);
    names.count = count_columns(part, &header, names, first);
    part->columns = columns_rename(columns_new(file->name, names), &layout->renames);
    /* In one column, a row could well be the column's name. */
    part->respelling = (struct respelling){
        layout->null_marker, layout->empty_is_null, part->syntax.columns - names.count,
        .skipping = names.count > 1 ? part->respelling.skipping : NULL};
    if (first) {
        part->respelling.order = pair_with_first(&part->columns, first);
        columns_free(&part->columns);
        part->columns = *first;
    }
    return part;
}

struct file_part *part_open_bare(struct input *input, const struct layout *layout,
                                 struct columns columns)
{
    struct unpacked *file = NEW(struct unpacked);
    *file = (struct unpacked){input->name, input, &input->stream};
    struct file_part *part = NEW(struct file_part);
    *part = (struct file_part){input->name,
                               layout,
                               syntax_canonical(columns.names.count, false),
                               .is_pipe = !input->is_file,
                               .is_exact = true,
                               .file = file,
                               .columns = columns,
                               .top_lines = 1};
    return part;
}
