#include "spelling/spelling.h"

#include "base/location.h"
#include "key/instant.h"
#include "spelling/settle.h"

static void *settle(void *columns, struct block *sample)
{
    return settle_columns(columns, sample);
}

/* Copies the block up to `end`, and makes the copy its text. Line ends stay where they were. */
static void finish_revision(struct block *block, const char *done, const char *end)
{
    struct syntax syntax =
        syntax_canonical(block->reader->columns.names.count, block->part->syntax.skip_empty_rows);
    buf_room(&block->revised, 1);
    buf_add_span(&block->revised, span_between(done, end));
    scanner->rows(&block->content.scan, buf_span(&block->revised), &syntax);
}

static const char *revise(void *context, struct block *block)
{
    (void)context;
    const struct settlement *settlement = block->part->settled;
    const struct slice *fields = block_columns(block, settlement->indexes, settlement->count);
    struct span text = block_text(block);
    struct buf *out = &block->revised;
    const char *done = text.data;
    out->size = 0;
    for (size_t row = 0, rows = block_rows(block); row < rows; row++) {
        const char *done_before = done;
        size_t size_before = out->size;
        for (size_t i = 0; i < settlement->count; i++) {
            const struct settled_column *settled = &settlement->items[i];
            struct span field = block_slice(block, fields[i * rows + row]);
            struct span value = span_trim(field_text(field)), gap = span_between(done, field.data);
            char *to = buf_room(out, gap.size + value.size + RESPELLING_ROOM);
            bool is_near = gap.size <= 128; /* else each value left alone would copy it all again */
            if (is_near)
                copy_padded(to, gap.data, gap.size);
            struct respelled result = settled->column->is_date
                                          ? dates_respell(settled, value, to + gap.size)
                                          : numbers_respell(settled, value, to + gap.size);
            if (result.failure) {
                uint64_t line = block_line(block, row);
                out->size = size_before;
                finish_revision(block, done_before, block_row(block, row).data);
                return format("%s: %s", location_text(block->reader->name, line), result.failure);
            }
            if (!result.end)
                continue;
            if (!is_near)
                memcpy(to, gap.data, gap.size);
            buf_end_at(out, result.end);
            done = field.data + field.size;
        }
    }
    if (done != text.data)
        finish_revision(block, done, text.data + text.size);
    return NULL;
}

/* The values that were stated for the column by name, or else those for all columns. */
static struct strings stated_for(const struct stated_list *list, const struct columns *table,
                                 size_t index, bool *is_named)
{
    struct strings named = {0}, general = {0};
    for (size_t i = 0; i < list->count; i++) {
        struct stated each = list->items[i];
        if (!each.column)
            APPEND(&general, each.value);
        else if (columns_find(table, each.column) == index)
            APPEND(&named, each.value);
    }
    *is_named = named.count;
    free(named.count ? general.items : named.items);
    return named.count ? named : general;
}

/* A target's dates may be in ISO 8601, so a format that could be taken for that is the source's. */
static struct strings safe_for_target(struct strings formats)
{
    size_t kept = 0;
    for (size_t i = 0; i < formats.count; i++)
        if (!instant_format_misreads_iso(formats.items[i]))
            formats.items[kept++] = formats.items[i];
    formats.count = kept;
    return formats;
}

static struct spelled_columns find_columns(const struct reader *reader, const struct rules *rules)
{
    const struct stated_spelling *stated = &reader->layout->spelling;
    const struct columns *table = &reader->columns;
    struct rule *by_column = rules_by_column(rules, table);
    struct spelled_columns found = {0};
    for (size_t i = 0; i < table->names.count; i++) {
        bool is_number, is_date;
        struct strings decimals = stated_for(&stated->decimals, table, i, &is_number);
        struct strings formats = stated_for(&stated->date_formats, table, i, &is_date);
        if (by_column[i].flags & RULE_TYPES) {
            is_number = by_column[i].flags & RULE_NUM;
            is_date = by_column[i].flags & RULE_TIME;
        }
        struct spelled_column column = {i, table->names.items[i], stated, .readings = READ_BOTH};
        if (is_number && decimals.count)
            column.stated_readings =
                *decimals.items[decimals.count - 1] == ',' ? READ_COMMA : READ_POINT;
        if ((column.is_date = !is_number && is_date && !stated->rules_read_dates))
            column.formats = stated->borrows_formats ? safe_for_target(formats) : formats;
        else
            free(formats.items);
        dates_study_formats(&column);
        if (is_number || column.is_date)
            APPEND(&found, column);
        free(decimals.items);
    }
    free(by_column);
    return found;
}

/* The first of the options that respell values, if any was given. */
static const char *stated_option(const struct stated_spelling *stated)
{
    if (stated->decimals.count)
        return "--decimal";
    if (stated->zone)
        return "--timezone";
    return stated->date_formats.count && !stated->rules_read_dates
               ? "a --date-format that is repeated or names a column"
               : NULL;
}

static void refuse_formats_that_misread_iso(const struct reader *reader)
{
    const struct stated_list *formats = &reader->layout->spelling.date_formats;
    for (size_t i = 0; i < formats->count; i++)
        if (instant_format_misreads_iso(formats->items[i].value))
            fail_usage("%s has its dates in ISO 8601, which --date-format %s would misread",
                       reader->name, quoted(formats->items[i].value));
}

void spelling_watch(struct reader *reader, const struct rules *rules, bool sets_rows_aside)
{
    while (reader->inner)
        reader = reader->inner;
    if (!reader->part || reader->reviser.settle || reader->blocks)
        return;
    if (!reader->files || reader->part->is_stream) {
        const char *option = stated_option(&reader->layout->spelling);
        if (option && !reader->files)
            fail_usage("%s is read from a database, to which %s does not apply", reader->name,
                       option);
        if (option)
            fail_usage(
                "%s is a delta or a joined stream, to which %s does not apply\n"
                "give it to the first stage that reads the file",
                reader->name, option);
        return;
    }
    if (reader->part->is_exact && !reader->layout->spelling.borrows_formats)
        refuse_formats_that_misread_iso(reader);
    struct spelled_columns found = find_columns(reader, rules);
    found.sets_rows_aside = sets_rows_aside;
    if (found.count)
        reader->reviser = (struct reviser){
            settle, revise, memcpy(NEW(struct spelled_columns), &found, sizeof found)};
}

static void require_columns(const struct stated_list *list, const struct columns *table,
                            const char *option)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].column)
            columns_require(table, list->items[i].column, option);
}

void spelling_require_use(const struct reader *reader, const struct rules *rules)
{
    const struct stated_spelling *stated = &reader->layout->spelling;
    if (!stated_option(stated) || reader->part->is_stream)
        return;
    require_columns(&stated->decimals, &reader->columns, "--decimal");
    if (!stated->borrows_formats)
        require_columns(&stated->date_formats, &reader->columns, dates_option(stated));
    struct spelled_columns found = find_columns(reader, rules);
    size_t dates = 0;
    for (size_t i = 0; i < found.count; i++)
        dates += found.items[i].is_date;
    if (stated->decimals.count && dates == found.count)
        fail_usage(
            "--decimal is for columns of numbers, but none is known to be one\n"
            "name them, as in --as price:num");
    if (stated->date_formats.count && !stated->rules_read_dates && !stated->borrows_formats &&
        !rules->date_format && !dates)
        fail_usage(
            "%s is for columns of times, but none is known to be one\n"
            "name them, as in --as sold:time",
            dates_option(stated));
    if (stated->zone && !dates)
        fail_usage(
            "--timezone is for columns of times, but none is known to be one\n"
            "name them, as in --as sold:time");
    free(found.items);
}
