#include "sync/convert.h"

#include "base/text.h"
#include "csv/field.h"
#include "csv/rejects.h"
#include "csv/rewrite.h"
#include "db/spell.h"
#include "key/instant.h"
#include "key/rule.h"
#include "sql/tagged.h"

struct converter {
    const struct conversion *by_column;
    const struct layout *layout;
    bool has_no_time_types;
    struct buf unquoted, bytes;
};

/* What a value is, as far as its spelling goes. */
enum nature {
    NATURE_OTHER,
    NATURE_TEXT,
    NATURE_NUMBER,
    NATURE_BYTES,
    NATURE_BITS,
    NATURE_DIGITS,
    NATURE_BOOL,
    NATURE_UUID,
    NATURE_TIME
};

static enum nature nature_of(const struct type *type)
{
    static const enum nature natures[] = {
        [TYPE_TEXT] = NATURE_TEXT,      [TYPE_INTEGER] = NATURE_NUMBER,
        [TYPE_DECIMAL] = NATURE_NUMBER, [TYPE_FLOAT] = NATURE_NUMBER,
        [TYPE_BOOL] = NATURE_BOOL,      [TYPE_DATE] = NATURE_TIME,
        [TYPE_TIME] = NATURE_TIME,      [TYPE_TIMESTAMP] = NATURE_TIME,
        [TYPE_UUID] = NATURE_UUID,      [TYPE_BINARY] = NATURE_BYTES};
    if (type->traits & TYPE_BITS)
        return type->kind == TYPE_BINARY ? NATURE_BITS : NATURE_DIGITS;
    return type->traits & TYPE_JSON ? NATURE_TEXT : natures[type->kind];
}

static struct span bytes_of(struct converter *it, struct span hex)
{
    it->bytes.size = 0;
    rule_add_bytes(&it->bytes, rule_read_hex(hex));
    return buf_span(&it->bytes);
}

/* False if they are more than 64, leading zeros aside. */
static bool number_of_bits(struct converter *it, struct span value, enum nature nature,
                           uint64_t *number)
{
    struct span units = nature == NATURE_BITS ? bytes_of(it, value) : value;
    int width = nature == NATURE_BITS ? 8 : 1;
    *number = 0;
    for (size_t i = 0; i < units.size; i++) {
        if (*number >> (64 - width))
            return false;
        *number = *number << width |
                  (nature == NATURE_BITS ? (unsigned char)units.data[i] : units.data[i] == '1');
    }
    return true;
}

static void add_digits(struct buf *out, uint64_t number, int count)
{
    while (count < 64 && number >> count)
        count++;
    while (count--)
        buf_add_byte(out, count < 64 && number >> count & 1 ? '1' : '0');
}

static void add_bits_as_bytes(struct buf *out, uint64_t number, int count)
{
    buf_add_text(out, "\\x");
    while (count < 64 && number >> count)
        count++;
    for (int byte = (count + 7) / 8; byte--;)
        buf_printf(out, "%02x", byte < 8 ? (unsigned)(number >> 8 * byte & 0xff) : 0);
}

static bool convert_bits(struct converter *it, struct conversion types, enum nature nature,
                         struct span value, struct buf *out)
{
    enum nature wanted = nature_of(types.to);
    uint64_t number;
    int own_count = nature == NATURE_BITS ? types.from->size : (int)value.size;
    if ((nature == NATURE_DIGITS &&
         (wanted == NATURE_DIGITS || wanted == NATURE_TEXT || wanted == NATURE_OTHER)) ||
        (nature == NATURE_BITS && wanted == NATURE_BYTES))
        return false;
    if (!number_of_bits(it, value, nature, &number))
        fail("a string of more than 64 bits can go only into another, or into text");
    if (wanted == NATURE_DIGITS)
        add_digits(out, number, types.to->traits & TYPE_PADDED ? types.to->size : own_count);
    else if (wanted == NATURE_BITS || wanted == NATURE_BYTES)
        add_bits_as_bytes(out, number, wanted == NATURE_BITS ? types.to->size : own_count);
    else
        buf_add_number(out, number);
    return true;
}

static bool convert_bytes(struct converter *it, const struct rewritten_field *field,
                          enum nature wanted, struct span value, struct buf *out)
{
    enum { UUID_DIGITS = 32 };
    if (wanted == NATURE_UUID && rule_read_hex(value).size == UUID_DIGITS)
        return rule_spell_uuid(out, rule_read_hex(value));
    if (wanted != NATURE_TEXT)
        return false;
    struct span text = bytes_of(it, value);
    if (text_find_invalid(text) || span_has(text, '\0')) {
        rejects_add(field->from->rejects, field->line,
                    it->by_column[field->column].is_key ? REJECT_BAD_KEY : REJECT_BAD_VALUE,
                    format("column %s has bytes that are not text, but goes into a text column\n"
                           "make that column binary, or give --as COLUMN:hex to store them in hex",
                           quoted(field->from->columns.names.items[field->column])));
        return false;
    }
    spell_text(out, text);
    return true;
}

/* In the spelling that SQLite's own functions give. */
static bool convert_time(struct span value, const struct type *from, struct buf *out)
{
    struct instant time;
    if (!instant_parse(value, NULL, &time) || (!time.has_date && time.seconds == DAY_SECONDS))
        return false;
    time.offset_seconds *= !!(from->traits & TYPE_KEEPS_OFFSET);
    time.has_offset = time.offset_seconds != 0;
    instant_add_iso(out, time);
    return true;
}

static bool convert_value(struct converter *it, const struct rewritten_field *field,
                          enum nature nature, struct span value, struct buf *out)
{
    struct conversion types = it->by_column[field->column];
    enum nature wanted = nature_of(types.to);
    bool wants_bytes = wanted == NATURE_BYTES;
    switch (nature) {
    case NATURE_BYTES:
        return convert_bytes(it, field, wanted, value, out);
    case NATURE_BITS:
    case NATURE_DIGITS:
        return convert_bits(it, types, nature, value, out);
    case NATURE_BOOL:
        if (wanted == NATURE_BOOL || rule_read_bool(value) < 0 ||
            (wanted == NATURE_TEXT && *value.data <= '9'))
            return false;
        buf_add_text(out, wanted == NATURE_TEXT ? (rule_read_bool(value) ? "true" : "false")
                          : wants_bytes         ? (rule_read_bool(value) ? "\\x01" : "\\x00")
                                                : (rule_read_bool(value) ? "1" : "0"));
        return true;
    case NATURE_UUID:
        buf_add_text(out, wants_bytes ? "\\x" : "");
        for (size_t i = 0; i < value.size && wants_bytes; i++)
            buf_add(out, value.data + i, value.data[i] != '-');
        return wants_bytes;
    case NATURE_NUMBER:
        if (wanted == NATURE_DIGITS && value.size < 20 &&
            strspn(value.data, "0123456789") == value.size) {
            add_digits(out, strtoull(value.data, NULL, 10),
                       types.to->traits & TYPE_PADDED ? types.to->size : 1);
            return true;
        }
        break;
    case NATURE_TIME:
        if (it->has_no_time_types)
            return convert_time(value, types.from, out);
        break;
    default:
        break;
    }
    /* Else a column with no type would take the text for hex. */
    wants_bytes |= types.to->kind == TYPE_UNKNOWN && span_starts_with(value, span_of("\\x"));
    if (wants_bytes)
        spell_binary(out, value);
    return wants_bytes;
}

static bool convert_field(void *context, const struct rewritten_field *field, struct buf *out)
{
    struct converter *it = context;
    struct conversion types = it->by_column[field->column];
    struct span value = field_value(field->field, &it->unquoted);
    enum nature nature = nature_of(types.from);
    bool has_tag = types.from->traits & TYPE_TAGGED && is_tagged(value);
    if (types.from->traits & TYPE_TAGGED && (has_tag || nature != NATURE_UUID))
        nature = has_tag && *value.data == TAG_BINARY ? NATURE_BYTES
                 : !has_tag && reads_as_number(value) ? NATURE_NUMBER
                                                      : NATURE_TEXT;
    value = span_from(value, has_tag);
    const char *marker = it->layout->null_marker;
    if (!field->field.size || (marker && span_is(value, marker)) ||
        (it->layout->empty_is_null && !value.size))
        return true;
    if (types.to && types.to->traits & TYPE_TAGGED)
        return false;
    if (types.to && convert_value(it, field, nature, value, out))
        return true;
    if (has_tag)
        spell_text(out, value);
    return has_tag;
}

static bool needs_converting(const struct converter *it, struct conversion types)
{
    if (it->layout->null_marker || it->layout->empty_is_null)
        return true;
    if (types.from->traits & TYPE_TAGGED)
        return !types.to || !(types.to->traits & TYPE_TAGGED);
    if (!types.to)
        return false;
    enum nature nature = nature_of(types.from), wanted = nature_of(types.to);
    if (nature == NATURE_TIME && it->has_no_time_types)
        return true;
    return nature == NATURE_BITS || (nature == NATURE_TEXT && types.to->kind == TYPE_UNKNOWN) ||
           (nature != wanted &&
            (nature == NATURE_BYTES || nature == NATURE_DIGITS || nature == NATURE_BOOL ||
             wanted == NATURE_BYTES || wanted == NATURE_DIGITS));
}

struct reader *convert_reader(struct reader *source, const struct conversion *by_column,
                              const struct dialect *target)
{
    struct converter *it = NEW(struct converter);
    *it = (struct converter){by_column, source->layout, target->is_dynamically_typed};
    bool *columns = NEW_ARRAY(bool, source->columns.names.count), any = false;
    for (size_t i = 0; i < source->columns.names.count; i++)
        any |= columns[i] = needs_converting(it, by_column[i]);
    if (any)
        return rewrite_reader(source, columns, convert_field, it);
    free(columns);
    free(it);
    return source;
}
