#include "key/rule.h"

#include <ctype.h>
#include <endian.h>

#include "base/diag.h"
#include "base/text.h"
#include "key/instant.h"
#include "key/number.h"
#include "key/printed.h"

/* In the order of their flags. */
static const char *const names[] = {"num", "bool", "time", "uuid", "hex",
                                    "ci",  "trim", "pad",  "desc"};

unsigned rule_named(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return 1U << i;
    return 0;
}

const char *rule_names(unsigned flags)
{
    struct buf text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (flags >> i & 1)
            buf_printf(&text, ":%s", names[i]);
    return buf_string(&text);
}

int rule_read_bool(struct span text)
{
    static const char *const words[] = {"f", "t", "0",  "1",   "false", "true",
                                        "n", "y", "no", "yes", "off",   "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text.size && (text.data[0] | ' ') == words[i][0] &&
            span_is_ignoring_case(text, words[i]))
            return (int)(i % 2);
    return -1;
}

static bool encode_time(struct buf *out, struct span text, const char *date_format)
{
    struct instant instant;
    if (!instant_parse(text, date_format, &instant))
        return false;
    uint64_t seconds = htobe64((uint64_t)instant.seconds + ((uint64_t)1 << 40));
    uint32_t nanoseconds = htobe32(instant.nanoseconds);
    buf_add_byte(out, (char)(1 + instant.has_date));
    buf_add(out, &seconds, sizeof seconds);
    buf_add(out, &nanoseconds, sizeof nanoseconds);
    return true;
}

struct span rule_read_hex(struct span text)
{
    if (span_starts_with(text, span_of("\\x")) || span_starts_with(text, span_of("0x")))
        text = span_from(text, 2);
    for (size_t i = 0; i < text.size; i++)
        if (!isxdigit((unsigned char)text.data[i]))
            return (struct span){0};
    return text.size % 2 ? (struct span){0} : text;
}

static int hex_value(char digit)
{
    return digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10;
}

void rule_add_bytes(struct buf *out, struct span digits)
{
    char *to = buf_room(out, digits.size / 2);
    for (size_t i = 0; i + 1 < digits.size; i += 2)
        *to++ = (char)(hex_value(digits.data[i]) << 4 | hex_value(digits.data[i + 1]));
    buf_end_at(out, to);
}

bool rule_spell_uuid(struct buf *out, struct span text)
{
    enum { SPELLED = 36 };
    if (span_starts_with(text, span_of("{")) && span_ends_with(text, span_of("}")))
        text = (struct span){text.data + 1, text.size - 2};
    char *to = buf_room(out, SPELLED);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '-')
            continue;
        if (size == SPELLED || !isxdigit((unsigned char)text.data[i]))
            return false;
        to[size++] = (char)(text.data[i] | ' ');
        if (size == 8 || size == 13 || size == 18 || size == 23)
            to[size++] = '-';
    }
    out->size += size;
    return size == SPELLED;
}

static bool encode_value(struct buf *out, struct span text, struct rule rule)
{
    if (rule.flags & RULE_NUM) {
        struct number number;
        bool fits = number_parse(text, &number);
        if (fits)
            number_encode(out, &number);
        return fits;
    }
    if (rule.flags & RULE_BOOL) {
        int truth = rule_read_bool(text);
        buf_add_byte(out, (char)(1 + truth));
        return truth >= 0;
    }
    if (rule.flags & RULE_TIME)
        return encode_time(out, text, rule.date_format);
    if (rule.flags & RULE_UUID)
        return rule_spell_uuid(out, text);
    if (rule.flags & RULE_HEX && !(text = rule_read_hex(text)).data)
        return false;
    if (rule.flags & (RULE_CI | RULE_HEX)) {
        size_t start = out->size;
        text_add_folded(out, text);
        buf_room(out, 1);
        text = span_from(buf_span(out), start);
        out->size = start;
    }
    buf_end_at(out, rule_put_text(buf_room(out, text.size + 1), text, false));
    return true;
}

bool rule_encode(struct buf *out, struct span field, struct rule rule)
{
    size_t start = out->size;
    struct span text = field_text(field);
    if (rule.flags & (RULE_TRIM | RULE_PAD))
        text = rule.flags & RULE_TRIM ? span_trim(text) : span_trim_end(text);
    if (!field.size)
        buf_add_byte(out, '\0');
    else if (!encode_value(out, text, rule))
        return false;
    for (size_t i = start; rule.flags & RULE_DESC && i < out->size; i++)
        out->data[i] = (char)~out->data[i];
    return true;
}

static bool prints_as(struct span field, struct span printed, unsigned flags, struct buf *scratch)
{
    static _Thread_local struct buf unquoted;
    struct span value = field_value(field, &unquoted);
    enum printing printing =
        flags & RULE_JSON ? printed_add_json(scratch, value) : printed_add_array(scratch, value);
    return printing == PRINTING_DONE &&
           span_equal(buf_span(scratch), field_value(printed, &unquoted));
}

bool rule_equal(struct span a, struct span b, struct rule rule, struct buf *scratch)
{
    if (field_equal(a, b))
        return true;
    scratch->size = 0;
    if (rule.flags & (RULE_JSON | RULE_ARRAY))
        return prints_as(a, b, rule.flags, scratch);
    if (!rule.flags || !rule_encode(scratch, a, rule))
        return false;
    size_t first = scratch->size;
    return rule_encode(scratch, b, rule) &&
           equal_padded((struct span){scratch->data, first}, span_from(buf_span(scratch), first));
}

const char *rule_explain(struct span field, struct rule rule, const char *column)
{
    struct buf scratch = {0};
    struct span text = field_value(field, &scratch);
    const char *wanted = "a UUID", *advice = "correct the value";
    if (rule.flags & RULE_NUM) {
        wanted = "a number";
        if (span_has(text, ','))
            advice =
                "if it is one, give the stage that reads the file --as COLUMN:num, and --decimal "
                "with its decimal separator";
    } else if (rule.flags & RULE_HEX) {
        wanted = "binary data in hex";
    } else if (rule.flags & RULE_BOOL) {
        wanted = "true or false";
    } else if (rule.flags & RULE_TIME && instant_is_impossible(span_trim(text), rule.date_format)) {
        wanted = "a day and time that the calendar has";
        rule.date_format = NULL;
    } else if (rule.flags & RULE_TIME) {
        wanted = "an ISO 8601 date or time";
        advice = "if it is spelled another way, say how, as in --date-format %d/%m/%Y";
    }
    if (!text.size)
        advice = "if it stands for NULL, give --empty-is-null";
    else if (span_trim(text).size < text.size && !(rule.flags & RULE_TRIM))
        advice = "to ignore the spaces around it, add the rule :trim";
    struct buf out = {0};
    buf_add_text(&out, "column ");
    text_add_quoted(&out, span_of(column));
    buf_add_text(&out, " has ");
    text_add_quoted(&out, text);
    buf_printf(&out, ", which is not %s", wanted);
    if (rule.flags & RULE_TIME && rule.date_format) {
        buf_add_text(&out, ", nor a ");
        text_add_quoted(&out, span_of(rule.date_format));
        buf_add_text(&out, " one");
    }
    buf_printf(&out, "\n%s", advice);
    buf_free(&scratch);
    return buf_string(&out);
}
