#include "spelling/settle.h"

#include "base/ascii.h"
#include "csv/field.h"
#include "csv/rejects.h"

static struct span value_at(const struct block *sample, struct slice slice)
{
    return span_trim(field_text(block_slice(sample, slice)));
}

static struct evidence weigh(struct block *sample, size_t index, bool is_date)
{
    struct evidence evidence = {READ_BOTH};
    const struct slice *fields = block_columns(sample, &index, 1);
    /* Once a local value has settled it, a later one can only contradict that. */
    for (size_t row = 0;
         row < block_rows(sample) && (evidence.readings == READ_BOTH || !evidence.has_local_values);
         row++)
        (is_date ? dates_weigh : numbers_weigh)(&evidence, value_at(sample, fields[row]));
    return evidence;
}

/* Whether the file comes from where 1.200 is more than a thousand. With commas between fields, a
 * text column's "1,2" is more likely a list. */
static bool hints_at_comma(const struct spelled_columns *columns, const struct evidence *evidence,
                           struct block *sample)
{
    char delimiter = sample->part->syntax.delimiter;
    const char *given = sample->part->layout->delimiter;
    bool is_in_doubt = false, has_comma = delimiter == ';' || (given && strchr(given, ';'));
    has_comma |= rejects_are_in(&sample->reader->columns); /* its source's delimiter is not known */
    for (size_t i = 0; i < columns->count; i++) {
        const struct spelled_column *column = &columns->items[i];
        if (column->is_date)
            continue;
        is_in_doubt |= evidence[i].readings == READ_BOTH && evidence[i].has_two_readings;
        has_comma |= (column->stated_readings ? column->stated_readings : evidence[i].readings) ==
                     READ_COMMA;
    }
    bool looks_further = is_in_doubt && (delimiter != ',' || sample->part->syntax.widths);
    for (size_t i = 0; looks_further && !has_comma && i < sample->reader->columns.names.count; i++)
        has_comma = weigh(sample, i, false).readings == READ_COMMA;
    return has_comma;
}

static struct settled_column settle(struct spelled_column *column, struct evidence evidence,
                                    const struct file_part *part, bool may_be_local)
{
    if (column->stated_readings || column->formats.count)
        return (struct settled_column){column, column->stated_readings};
    may_be_local |= evidence.has_local_values;
    column->has_local_values |= evidence.has_local_values;
    /* Where nothing in the file suggests otherwise, 1.200 is a plain number. */
    bool is_point_assumed =
        !may_be_local && evidence.has_two_readings && evidence.readings == READ_BOTH;
    if (is_point_assumed)
        evidence.readings = READ_POINT;
    if (column->readings == READ_BOTH && evidence.readings != READ_BOTH) {
        column->readings = evidence.readings;
        column->settled_by = part;
    }
    /* A file with another delimiter may come from another country. */
    bool stands_alone = column->readings == READ_BOTH ||
                        (is_point_assumed && column->readings == READ_COMMA) ||
                        (evidence.readings == READ_BOTH &&
                         part->syntax.delimiter != column->settled_by->syntax.delimiter);
    unsigned readings = stands_alone ? READ_BOTH : column->readings;
    bool is_plain = !column->has_local_values && !(may_be_local && readings == READ_BOTH);
    return (struct settled_column){column, readings, is_plain,
                                   stands_alone ? part : column->settled_by};
}

/* A hash of a date's separators and letters, so that a run of dates alike is reported once. */
static uint64_t shape_of(struct span value)
{
    uint64_t shape = 0;
    for (size_t i = 0; i < value.size && value.data[i] != ':'; i++)
        if (!ascii_is_digit(value.data[i]))
            shape = shape * 31 + (value.data[i] > '9' ? 'a' : (uint8_t)value.data[i]);
    return shape;
}

/* Notes the first currency, and tells --stats what was settled. */
static void conclude(const struct settled_column *settled, struct block *sample)
{
    struct spelled_column *column = settled->column;
    const struct slice *fields = block_columns(sample, &column->index, 1);
    if (!column->is_date) {
        for (size_t row = 0; row < block_rows(sample) && !column->currency; row++)
            numbers_note_currency(column, value_at(sample, fields[row]));
        if (!column->stated_readings && settled->readings != READ_BOTH)
            numbers_report(settled);
        return;
    }
    uint64_t reported = 0;
    for (size_t row = 0; row < block_rows(sample) && !column->stated->borrows_formats; row++) {
        struct span value = value_at(sample, fields[row]);
        uint64_t shape = shape_of(value);
        if (shape != reported && dates_report(settled, value))
            reported = shape;
    }
}

struct settlement *settle_columns(struct spelled_columns *columns, struct block *sample)
{
    struct evidence *evidence = NEW_ARRAY(struct evidence, columns->count);
    for (size_t i = 0; i < columns->count; i++)
        evidence[i] = weigh(sample, columns->items[i].index, columns->items[i].is_date);
    bool has_comma = hints_at_comma(columns, evidence, sample);
    /* A contradiction must end the run, and not pass for one bad row. */
    bool watches_all = columns->sets_rows_aside || rejects_keep_rows(sample->reader->rejects);
    struct settlement it = {NEW_ARRAY(struct settled_column, columns->count),
                            NEW_ARRAY(size_t, columns->count)};
    for (size_t i = 0; i < columns->count; i++) {
        struct spelled_column *column = &columns->items[i];
        /* Parquet and JSON have one way to write a number. */
        if (sample->part->is_exact && !column->is_date)
            continue;
        struct settled_column settled =
            settle(column, evidence[i], sample->part, has_comma && !column->is_date);
        if (evidence[i].has_local_values && !column->formats.count)
            conclude(&settled, sample);
        if (settled.is_plain && !watches_all && !(column->is_date && column->stated->zone))
            continue;
        it.indexes[it.count] = column->index;
        it.items[it.count++] = settled;
    }
    free(evidence);
    if (it.count)
        return memcpy(NEW(struct settlement), &it, sizeof it);
    free(it.items);
    free(it.indexes);
    return NULL;
}
