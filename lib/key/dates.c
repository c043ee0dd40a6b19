#include "key/dates.h"

#include "csv/field.h"
#include "csv/rewrite.h"
#include "key/instant.h"

static struct span text_of(const struct rewritten_field *field)
{
    return span_trim(field_text(field->field));
}

static bool respell_source(void *format, const struct rewritten_field *field, struct buf *out)
{
    struct span text = text_of(field);
    struct instant meant, as_iso;
    if (!instant_parse(text, format, &meant) ||
        (instant_parse(text, NULL, &as_iso) && instant_equal(&meant, &as_iso)))
        return false;
    instant_add_iso(out, meant);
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

static bool respell_target(void *format, const struct rewritten_field *field, struct buf *out)
{
    struct span text = text_of(field);
    struct instant meant, as_formatted;
    if (!instant_parse(text, format, &as_formatted))
        return false;
    if (instant_parse(text, NULL, &meant)) {
        if (instant_equal(&meant, &as_formatted))
            return false;
        size_t start = out->size;
        add_with_slashes(out, text);
        if (instant_parse(span_from(buf_span(out), start), format, &as_formatted) &&
            instant_equal(&meant, &as_formatted))
            return true;
    }
    fail_at(field->from->name, field->line,
            "column %s has %s, but --date-format %s could be taken for ISO 8601, so it describes "
            "only the source\nrespell the target first, with dl-derive --date-format and a cast",
            quoted(field->from->columns.names.items[field->column]), quoted_span(text),
            quoted(format));
}

struct reader *dates_as_iso(struct reader *from, const bool *columns, const char *format)
{
    return rewrite_reader(from, columns, respell_source, (void *)format);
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
        return rewrite_reader(from, columns, respell_target, (void *)rules->date_format);
    free(columns);
    return from;
}
