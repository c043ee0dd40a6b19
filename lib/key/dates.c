#include "key/dates.h"

#include "csv/field.h"
#include "key/instant.h"

struct dating {
    struct reader *from;
    const bool *columns;
    const char *format;
    /* Appends a date in its new spelling, or returns false to leave the field as it is. */
    bool (*respell)(const struct dating *dating, size_t row, size_t column, struct buf *out);
    struct block block;
    struct fields fields;
};

static struct span text_of(const struct dating *dating, size_t column)
{
    return span_trim(field_text(fields_get(&dating->fields, column)));
}

static void add_iso(struct buf *out, const struct instant *instant)
{
    instant_add(out, instant);
    if (instant->has_offset && instant->has_time)
        instant_add_offset(out, instant);
}

static bool respell_source(const struct dating *dating, size_t row, size_t column, struct buf *out)
{
    (void)row;
    struct span text = text_of(dating, column);
    struct instant meant, as_iso;
    if (!instant_parse(text, dating->format, &meant) ||
        (instant_parse(text, NULL, &as_iso) && instant_equal(&meant, &as_iso)))
        return false;
    add_iso(out, &meant);
    return true;
}

/* A comma before a fraction becomes a point, so that the field needs no quotes. */
static void add_with_slashes(struct buf *out, struct span iso)
{
    for (size_t i = 0; i < iso.size; i++) {
        bool is_in_date = i < strlen("2024-03-");
        char byte = iso.data[i];
        buf_add_byte(out, byte == ',' ? '.' : byte == '-' && is_in_date ? '/' : byte);
    }
}

static bool respell_target(const struct dating *dating, size_t row, size_t column, struct buf *out)
{
    struct span text = text_of(dating, column);
    struct instant meant, as_formatted;
    if (!instant_parse(text, dating->format, &as_formatted))
        return false;
    if (instant_parse(text, NULL, &meant)) {
        if (instant_equal(&meant, &as_formatted))
            return false;
        size_t start = out->size;
        add_with_slashes(out, text);
        if (instant_parse(span_from(buf_span(out), start), dating->format, &as_formatted) &&
            instant_equal(&meant, &as_formatted))
            return true;
    }
    fail_at(dating->from->name, block_line(&dating->block, row),
            "column %s has %s, but --date-format %s could be taken for ISO 8601, so it describes "
            "only the source\nrespell the target first, with dl-derive --date-format and a cast",
            quoted(dating->from->columns.names.items[column]), quoted_span(text),
            quoted(dating->format));
}

static bool take_respelled(struct reader *reader, struct block *block)
{
    struct dating *dating = reader->context;
    if (!reader_next(dating->from, &dating->block))
        return false;
    block->raw_lines.size = 0;
    for (size_t row = 0; row < block_rows(&dating->block); row++) {
        fields_split(&dating->fields, block_row(&dating->block, row));
        for (size_t column = 0; column < dating->fields.count; column++) {
            if (!dating->columns[column] || !dating->respell(dating, row, column, &block->raw))
                buf_add_padded(&block->raw, fields_get(&dating->fields, column));
            buf_add_byte(&block->raw, column + 1 < dating->fields.count ? ',' : '\n');
        }
        buf_add(&block->raw_lines, &(uint64_t){block_line(&dating->block, row)}, sizeof(uint64_t));
    }
    block->taken = buf_span(&block->raw);
    block->lines = (const uint64_t *)block->raw_lines.data;
    return true;
}

static struct reader *respelling_reader(struct dating settings)
{
    struct dating *dating = NEW(struct dating);
    *dating = settings;
    dating->fields = fields_new(dating->from->columns.names.count);
    struct reader *reader = NEW(struct reader);
    *reader = reader_replay(dating->from->name, dating->from->columns, take_respelled, dating);
    return reader;
}

struct reader *dates_as_iso(struct reader *from, const bool *columns, const char *format)
{
    return respelling_reader((struct dating){from, columns, format, respell_source});
}

struct reader *dates_kept_from_format(struct reader *from, const struct columns *target,
                                      const struct rules *rules)
{
    if (!instant_format_misreads_iso(rules->date_format))
        return from;
    size_t count = from->columns.names.count, first = count - target->names.count;
    struct rule *by_column = rules_by_column(rules, target);
    bool *columns = NEW_ARRAY(bool, count), has_dates = false;
    for (size_t i = first; i < count; i++)
        has_dates |= columns[i] = by_column[i - first].flags & RULE_TIME;
    free(by_column);
    if (has_dates)
        return respelling_reader(
            (struct dating){from, columns, rules->date_format, respell_target});
    free(columns);
    return from;
}
