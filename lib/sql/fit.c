#include "sql/fit.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/text.h"
#include "key/instant.h"
#include "key/number.h"
#include "key/printed.h"
#include "key/rule.h"

enum { MOST_DIGITS = 131072 };

struct fitting {
    struct span *value;
    const struct type *type;
    const struct dialect *dialect;
    const struct fit_settings *settings;
    struct buf *out;
};

static bool fits_integer(struct span digits, int bits, bool is_unsigned)
{
    bool negative = digits.data[0] == '-';
    int magnitude_bits = is_unsigned ? bits : bits - 1;
    __extension__ __int128 value = 0, limit = (__int128)1 << magnitude_bits;
    if (digits.size > 21)
        return false;
    for (size_t i = negative; i < digits.size; i++)
        value = value * 10 + (digits.data[i] - '0');
    return negative ? value <= (is_unsigned ? 0 : limit) : value < limit;
}

/* Only the way that SQLite prints a number comes back as it was. */
static enum fit fit_numeric_text(const struct fitting *it)
{
    struct span value = *it->value, bare = value;
    struct number number;
    while (bare.size && isspace((unsigned char)*bare.data))
        bare = span_from(bare, 1);
    while (bare.size && isspace((unsigned char)bare.data[bare.size - 1]))
        bare.size--;
    if (!number_parse(bare, &number) || !number_is_finite(&number))
        return FIT_OK;
    if (number.exponent < -3 || number.exponent > 19)
        return FIT_BECOMES_NUMBER;
    number_add_plain(it->out, &number, number_scale(&number));
    bool is_kept = number_scale(&number) ? number.head.size + number.tail.size <= DBL_DIG
                                         : fits_integer(buf_span(it->out), 64, false);
    return is_kept && span_equal(buf_span(it->out), value) ? FIT_OK : FIT_BECOMES_NUMBER;
}

static enum fit fit_text(const struct fitting *it)
{
    const struct type *type = it->type;
    if (type->traits & TYPE_AFFINITY)
        return fit_numeric_text(it);
    if (type->traits & TYPE_JSON)
        return printed_add_json(it->out, *it->value) == PRINTING_KEY_TWICE ? FIT_KEY_TWICE : FIT_OK;
    struct span value = type->traits & TYPE_PADDED ? span_trim_end(*it->value) : *it->value;
    if (value.size <= (size_t)type->size)
        return FIT_OK;
    struct span kept = text_first(value, (size_t)type->size);
    /* The server counts the bytes itself, but drops spaces at the end without a word. */
    if (type->traits & TYPE_IN_BYTES &&
        (it->settings->may_truncate || span_ends_with(value, span_of(" "))))
        kept = text_prefix(value, (size_t)type->size);
    if (kept.size < value.size && !it->settings->may_truncate)
        return FIT_TOO_LONG;
    *it->value = kept;
    return FIT_OK;
}

/* A float keeps a value if it can give back as many digits as it was given. */
static enum fit fit_float(const struct fitting *it, const struct number *number, int bits)
{
    int digits = (int)MIN(number->head.size + number->tail.size, 800);
    if (digits <= (bits == 32 ? FLT_DIG : DBL_DIG) && llabs(number->exponent) < FLT_MAX_10_EXP)
        return FIT_OK;
    char *text = alloc_string(*it->value);
    double stored = bits == 32 ? strtof(text, NULL) : strtod(text, NULL);
    free(text);
    /* That is how SQLite spells infinity. */
    if (it->type->traits & TYPE_AFFINITY && span_ends_with(*it->value, span_of("9e999")) &&
        digits == 1)
        return FIT_OK;
    if (isinf(stored) || stored == 0)
        return FIT_OUT_OF_RANGE;
    if (it->settings->may_round)
        return FIT_OK;
    struct buf scratch = {0};
    text = format("%.*e%*s", digits - 1, stored, PADDING, "");
    bool same = rule_equal(span_trim(span_of(text)), *it->value, (struct rule){RULE_NUM}, &scratch);
    free(text);
    buf_free(&scratch);
    return same ? FIT_OK : FIT_ROUNDED;
}

static bool is_plain(struct span value, bool has_point)
{
    for (size_t i = 0; i < value.size; i++)
        if ((value.data[i] | ' ') == 'e' || (value.data[i] == '.' && !has_point))
            return false;
    return true;
}

static enum fit fit_non_finite(const struct fitting *it, const struct number *number)
{
    const struct type *type = it->type;
    if (type->kind == TYPE_INTEGER)
        return FIT_WRONG_KIND;
    /* A type with no name comes from a rule, and its column could be of any type. */
    if (!type->name || type->traits & TYPE_AFFINITY)
        return FIT_OK;
    if (!it->dialect->declarations->has_nan)
        return FIT_OUT_OF_RANGE;
    bool is_bounded = type->kind == TYPE_DECIMAL && type->size != TYPE_NO_LIMIT;
    return is_bounded && number->kind != NUMBER_NAN ? FIT_OUT_OF_RANGE : FIT_OK;
}

static enum fit fit_number(const struct fitting *it)
{
    const struct type *type = it->type;
    struct number number;
    *it->value = span_trim(*it->value);
    if (!number_parse(*it->value, &number))
        return type->traits & TYPE_MONEY && type->traits & TYPE_LOOSE ? FIT_OK : FIT_WRONG_KIND;
    if (!number_is_finite(&number))
        return fit_non_finite(it, &number);
    if (llabs(number.exponent) > MOST_DIGITS)
        return FIT_OUT_OF_RANGE;
    bool by_affinity = type->traits & TYPE_AFFINITY;
    if (by_affinity && type->traits & TYPE_LOOSE && !number_scale(&number)) {
        number_add_plain(it->out, &number, 0);
        if (fits_integer(buf_span(it->out), 64, false)) {
            *it->value = buf_span(it->out);
            return FIT_OK;
        }
    }
    if (by_affinity)
        return fit_float(it, &number, 64);
    bool rounds = number.kind != NUMBER_ZERO &&
                  (int64_t)(number.head.size + number.tail.size) - number.exponent > type->scale;
    if (rounds && !it->settings->may_round)
        return FIT_ROUNDED;
    if (type->kind == TYPE_FLOAT)
        return fit_float(it, &number, type->size);
    if (rounds || !is_plain(*it->value, type->kind == TYPE_DECIMAL) ||
        (type->kind == TYPE_INTEGER && (it->value->data[0] == '+' || it->value->size > 18))) {
        number_add_plain(it->out, &number, type->scale);
        *it->value = buf_span(it->out);
    }
    if (rounds) /* 99.995 gains a digit */
        number_parse(*it->value, &number);
    bool in_range = type->kind == TYPE_INTEGER
                        ? fits_integer(*it->value, type->size, type->traits & TYPE_UNSIGNED)
                        : type->size == TYPE_NO_LIMIT || number.kind == NUMBER_ZERO ||
                              number.exponent <= type->size - type->scale;
    return in_range ? FIT_OK : FIT_OUT_OF_RANGE;
}

/* A loose Boolean is an integer of one byte. */
static enum fit fit_loose_bool(const struct fitting *it)
{
    struct number number;
    if (!number_parse(*it->value, &number) || !number_is_finite(&number) || number_scale(&number))
        return FIT_WRONG_KIND;
    if (llabs(number.exponent) > MOST_DIGITS)
        return FIT_OUT_OF_RANGE;
    number_add_plain(it->out, &number, 0);
    bool in_range = fits_integer(buf_span(it->out), 8, it->type->traits & TYPE_UNSIGNED);
    return in_range ? FIT_OK : FIT_OUT_OF_RANGE;
}

static enum fit fit_bool(const struct fitting *it)
{
    int truth = rule_read_bool(span_trim(*it->value));
    if (truth < 0)
        return it->type->traits & TYPE_LOOSE ? fit_loose_bool(it) : FIT_WRONG_KIND;
    buf_add_byte(it->out, truth ? '1' : '0');
    *it->value = buf_span(it->out);
    return FIT_OK;
}

static bool loses_time(const struct instant *instant, const struct type *type)
{
    uint32_t unit = instant_unit(type->scale);
    int64_t clock = instant->seconds + instant->offset_seconds;
    uint32_t last_digit = instant->nanoseconds / unit % 10;
    return instant->nanoseconds % unit || (type->kind == TYPE_DATE && clock % DAY_SECONDS) ||
           (type->traits & TYPE_MINUTES && clock % 60) ||
           (type->traits & TYPE_THIRDS && last_digit && last_digit != 3 && last_digit != 7);
}

static enum fit check_instant(const struct fitting *it, const struct instant *instant)
{
    const struct type *type = it->type;
    bool loose = type->kind == TYPE_TIMESTAMP && type->traits & TYPE_LOOSE;
    if (!loose && instant->has_date == (type->kind == TYPE_TIME))
        return FIT_WRONG_KIND;
    if (!loose && instant->offset_seconds && !(type->traits & TYPE_ZONED))
        return FIT_LOSES_OFFSET;
    return loses_time(instant, type) && !it->settings->may_round ? FIT_ROUNDED : FIT_OK;
}

/* It goes as it is, if an ordinary time that differs only in what makes it special would fit. */
static enum fit fit_special_time(const struct fitting *it, struct span value)
{
    struct instant instant;
    if (!it->dialect->ordinary_time || !it->dialect->ordinary_time(it->out, value, it->type) ||
        !instant_parse(buf_span(it->out), NULL, &instant))
        return FIT_WRONG_KIND;
    it->out->size = 0;
    buf_add_span(it->out, value);
    if (it->type->traits & TYPE_ZONED && !instant.has_offset)
        buf_add_text(it->out, it->dialect->phrases->utc);
    *it->value = buf_span(it->out);
    return check_instant(it, &instant);
}

static enum fit fit_time(const struct fitting *it)
{
    const struct type *type = it->type;
    struct span value = span_trim(*it->value);
    struct instant instant, as_iso;
    if (!instant_parse(value, it->settings->date_format, &instant))
        return fit_special_time(it, value);
    bool loose = type->kind == TYPE_TIMESTAMP && type->traits & TYPE_LOOSE;
    if (loose && !span_has(value, '/') && instant_parse(value, NULL, &as_iso) &&
        as_iso.seconds == instant.seconds)
        return FIT_OK;
    enum fit fit = check_instant(it, &instant);
    if (fit)
        return fit;
    if (instant.seconds == DAY_SECONDS && !instant.has_date) /* 24:00, which would print as 00:00 */
        return FIT_OK;

    bool keeps_offset = loose ? instant.has_offset : type->traits & TYPE_KEEPS_OFFSET;
    if (!keeps_offset)
        instant.offset_seconds = 0;
    instant_fit_offset(&instant);
    instant.has_time = loose ? instant.has_time : type->kind != TYPE_DATE;
    if (type->traits & (TYPE_THIRDS | TYPE_MINUTES)) /* they refuse more digits than three */
        instant.nanoseconds -= instant.nanoseconds % instant_unit(3);
    instant_add(it->out, &instant);
    if (keeps_offset)
        instant_add_offset(it->out, &instant);
    else if (type->traits & TYPE_ZONED)
        buf_add_text(it->out, it->dialect->phrases->utc);
    *it->value = buf_span(it->out);
    return FIT_OK;
}

static enum fit fit_uuid(const struct fitting *it)
{
    if (!rule_spell_uuid(it->out, span_trim(*it->value)))
        return FIT_WRONG_KIND;
    *it->value = buf_span(it->out);
    return FIT_OK;
}

/* Bare digits could be decimal or binary where there is a leading zero. */
static enum fit fit_bits(const struct fitting *it)
{
    struct span value = span_trim(*it->value);
    if (value.size > 2 && value.data[1] == 'x')
        return (*it->value = rule_read_hex(value)).data ? FIT_OK : FIT_NOT_BITS;
    for (size_t i = 0; i < value.size; i++)
        if (!isdigit((unsigned char)value.data[i]) || (i && *value.data == '0'))
            return FIT_NOT_BITS;
    if (!value.size)
        return FIT_NOT_BITS;
    if (!fits_integer(value, it->type->size, true))
        return FIT_OUT_OF_RANGE;
    uint64_t number = 0;
    for (size_t i = 0; i < value.size; i++)
        number = number * 10 + (uint64_t)(value.data[i] - '0');
    buf_printf(it->out, "%0*" PRIx64, (it->type->size + 7) / 8 * 2, number);
    *it->value = buf_span(it->out);
    return FIT_OK;
}

static enum fit fit_binary(const struct fitting *it)
{
    const struct type *type = it->type;
    if (type->traits & TYPE_BITS)
        return fit_bits(it);
    if (!(*it->value = rule_read_hex(*it->value)).data)
        return FIT_WRONG_KIND;
    size_t bytes = it->value->size / 2, most = type->size ? (size_t)type->size : SIZE_MAX;
    if (bytes > most)
        return FIT_OUT_OF_RANGE;
    return type->traits & TYPE_PADDED && bytes < most ? FIT_PADDED : FIT_OK;
}

enum fit fit_value(struct span *value, const struct type *type, const struct dialect *dialect,
                   const struct fit_settings *settings, struct buf *scratch)
{
    struct fitting fitting = {value, type, dialect, settings, scratch};
    scratch->size = 0;
    switch (type->kind) {
    case TYPE_UNKNOWN:
    case TYPE_OTHER:
        return FIT_OK;
    case TYPE_TEXT:
        return fit_text(&fitting);
    case TYPE_INTEGER:
    case TYPE_DECIMAL:
    case TYPE_FLOAT:
        return fit_number(&fitting);
    case TYPE_BOOL:
        return fit_bool(&fitting);
    case TYPE_UUID:
        return fit_uuid(&fitting);
    case TYPE_BINARY:
        return fit_binary(&fitting);
    default:
        return fit_time(&fitting);
    }
}

const char *fit_explain(enum fit fit, struct span field, const struct type *type,
                        const char *column, const struct fit_settings *settings)
{
    static const char *const reasons[] = {
        [FIT_OUT_OF_RANGE] = "is out of its range\ncorrect the value, or widen the column",
        [FIT_TOO_LONG] =
            "is too long for it\nwiden the column, or give --truncate to cut the value",
        [FIT_ROUNDED] = "it would round\nwiden the column, or give --round to allow that",
        [FIT_LOSES_OFFSET] = "has an offset from UTC that it would drop\ngive the column a zone",
        [FIT_PADDED] =
            "it would fill up with zeros\ngive all its bytes, or make the column varbinary",
        [FIT_BECOMES_NUMBER] =
            "SQLite would store as a number, spelled another way\ndeclare the column TEXT",
        [FIT_KEY_TWICE] =
            "has a key twice, and would lose one\ncorrect the value, or make the column text",
        [FIT_NOT_BITS] = "is not a plain decimal number, or hex such as \\x05\ncorrect the value",
    };
    if (fit == FIT_WRONG_KIND)
        return rule_explain(
            field, (struct rule){type_rule(type) | RULE_TRIM, settings->date_format}, column);
    struct buf out = {0}, scratch = {0};
    buf_add_text(&out, "column ");
    text_add_quoted(&out, span_of(column));
    buf_add_text(&out, type->name ? " is " : " is numeric");
    if (type->name)
        text_add_quoted(&out, span_of(type->name));
    buf_add_text(&out, ", and has ");
    text_add_quoted(&out, field_value(field, &scratch));
    buf_printf(&out, ", which %s", reasons[fit]);
    buf_free(&scratch);
    return buf_string(&out);
}
