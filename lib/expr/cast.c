#include <ctype.h>
#include <math.h>

#include "base/text.h"
#include "expr/code_page.h"
#include "expr/function.h"
#include "key/number.h"

/* DT_DATE counts days from 1899-12-30. */
#define DAYS_BEFORE_1970 25569

struct casting {
    const struct node *node;
    struct data_type from, to;
    struct evaluator *evaluator;
    struct value given, *value;
};

bool cast_is_possible(struct data_type from, struct data_type to)
{
    enum family a = family_of(from), b = family_of(to);
    if (is_text(from) || b == FAMILY_TEXT)
        return true;
    if (a == FAMILY_TIME && b == FAMILY_TIME)
        return !is_time_of_day(from) || to.id != DT_DBDATE;
    if (is_hex(from) || is_hex(to))
        return a == b;
    return (a != FAMILY_TIME || is_number(to)) && (b != FAMILY_TIME || is_number(from));
}

/* A number's type is named only if the user wrote it. */
static const char *target_name(const struct casting *it)
{
    if (it->node->is_implicit && is_number(it->to))
        return it->to.id == DT_I8 ? "an integer" : "a number";
    return type_facts[it->to.id].name;
}

static bool refuse(const struct casting *it, const char *problem, const char *advice)
{
    struct evaluator *evaluator = it->evaluator;
    struct buf *reason = &evaluator->reason, *text = &evaluator->spare;
    const struct node *operand = it->node->operands[0];
    reason->size = text->size = 0;
    if (operand->kind == NODE_COLUMN) {
        buf_add_text(reason, "in column ");
        text_add_quoted(reason, span_of(operand->name));
        buf_add_text(reason, ", ");
    }
    value_add_text(text, it->given, it->from);
    text_add_quoted(reason, buf_span(text));
    buf_printf(reason, " %s %s%s", problem, target_name(it), advice);
    return false;
}

static bool refuse_kind(const struct casting *it)
{
    bool is_empty = is_text(it->from) && !it->given.text.size;
    return refuse(it, "cannot be read as",
                  is_empty ? "\nif it stands for NULL, give --empty-is-null"
                  : family_of(it->to) == FAMILY_TIME
                      ? "\nif it is not ISO 8601, say how with --date-format"
                      : "");
}

static struct span spelled(const struct casting *it)
{
    struct buf *text = &it->evaluator->scratch;
    if (is_text(it->from))
        return it->value->text;
    if (it->from.id == DT_BOOL)
        return span_of(family_of(it->to) == FAMILY_TEXT ? (it->value->truth ? "True" : "False")
                                                        : (it->value->truth ? "-1" : "0"));
    text->size = 0;
    if (family_of(it->from) == FAMILY_TIME && is_number(it->to))
        buf_printf(text, "%.11f",
                   (double)it->value->time.seconds / DAY_SECONDS +
                       DAYS_BEFORE_1970 * it->value->time.has_date);
    else
        value_add_text(text, *it->value, it->from);
    return evaluator_keep(it->evaluator, buf_span(text));
}

static bool to_text(const struct casting *it)
{
    struct span text = it->value->text = spelled(it);
    struct evaluator *evaluator = it->evaluator;
    size_t size = it->to.code_page ? code_page_measure(&evaluator->code_pages, it->to.code_page,
                                                       text, &evaluator->spare)
                                   : text.size;
    if (size == SIZE_MAX)
        return refuse(it, "has a character outside the code page of", "");
    if (it->to.id == DT_WSTR && size > (size_t)it->to.length)
        size = text_utf16_units(text);
    return size <= (size_t)it->to.length || refuse(it, "would be truncated by", "");
}

static bool read_exact(const struct casting *it, struct exact *exact)
{
    struct span text = span_trim(spelled(it));
    if (exact_parse(text, exact))
        return true;
    if (!exact_is_number(text))
        return refuse_kind(it);
    /* Places that the cast would drop anyway need not count against the 38 digits. */
    bool drops_places = !it->node->is_implicit && it->to.scale != UNLIMITED;
    return (drops_places && exact_parse_cut(text, exact)) ||
           refuse(it, "has too many digits for", "");
}

static bool to_exact(const struct casting *it)
{
    struct exact *exact = &it->value->exact;
    bool is_integer = family_of(it->to) == FAMILY_INTEGER;
    if (family_of(it->from) != FAMILY_INTEGER && family_of(it->from) != FAMILY_DECIMAL &&
        !read_exact(it, exact))
        return false;
    struct exact before = *exact;
    enum rounding rounding = is_integer || it->to.id == DT_CY ? ROUND_HALF_AWAY : ROUND_CUT;
    bool fits = it->to.scale == UNLIMITED || exact_rescale(exact, it->to.scale, rounding);
    if (fits && it->node->is_implicit && exact_compare(before, *exact))
        return refuse_kind(it);
    if (is_integer || it->to.id == DT_CY)
        fits = fits && type_holds_integer(is_integer ? it->to.id : DT_I8, exact->digits);
    else if (it->to.length != UNLIMITED)
        fits = fits && exact_fits(*exact, it->to.length);
    return fits || refuse(it, "is too large for", "");
}

static bool to_real(const struct casting *it)
{
    if (family_of(it->from) != FAMILY_FLOAT) {
        struct span text = evaluator_keep(it->evaluator, span_trim(spelled(it)));
        struct number number;
        if (!number_parse(text, &number))
            return refuse_kind(it);
        it->value->real = it->to.id == DT_R4 ? strtof(text.data, NULL) : strtod(text.data, NULL);
    }
    if (it->to.id == DT_R4)
        it->value->real = (float)it->value->real;
    return isfinite(it->value->real) || refuse(it, "is too large for", "");
}

static bool to_bool(const struct casting *it)
{
    struct span text = span_trim(spelled(it));
    struct number number;
    int truth = rule_read_bool(text);
    if (truth < 0 && !number_parse(text, &number))
        return refuse_kind(it);
    it->value->truth = truth < 0 ? number.kind != NUMBER_ZERO : truth;
    return true;
}

static bool read_time(const struct casting *it, struct instant *time)
{
    const char *date_format = it->node->date_format;
    struct span text = span_trim(spelled(it));
    if (!is_number(it->from)) {
        bool is_literal = node_is_literal(it->node->operands[0]);
        return instant_parse(text, date_format, time) ||
               (is_literal && (instant_parse(text, "%m/%d/%Y %I:%M:%S %p", time) ||
                               instant_parse(text, "%m/%d/%Y %I:%M %p", time)));
    }
    double seconds = (strtod(text.data, NULL) - DAYS_BEFORE_1970) * DAY_SECONDS;
    *time = (struct instant){fabs(seconds) < 1e12 ? llround(seconds) : INT64_MAX, .has_date = true,
                             .has_time = true};
    return instant_is_in_range(time);
}

static bool to_time(const struct casting *it)
{
    struct instant time = it->value->time;
    if (family_of(it->from) != FAMILY_TIME && !read_time(it, &time))
        return refuse_kind(it);
    enum dt id = it->to.id;
    if (id != DT_MOMENT) {
        if (id != DT_DBTIMESTAMPOFFSET)
            time.offset_seconds = 0;
        int64_t of_day = (time.seconds % DAY_SECONDS + DAY_SECONDS) % DAY_SECONDS;
        if (is_time_of_day(it->to))
            time.seconds = of_day;
        else if (!time.has_date && id == DT_DBDATE)
            return refuse_kind(it);
        else if (!time.has_date)
            time.seconds += run_started(false).seconds / DAY_SECONDS * DAY_SECONDS;
        else if (id == DT_DBDATE)
            time.seconds -= of_day;
        time.has_date = !is_time_of_day(it->to);
        time.has_time = id != DT_DBDATE;
        time.has_offset = id == DT_DBTIMESTAMPOFFSET;
        int places = it->to.scale == UNLIMITED ? type_facts[id].scale : it->to.scale;
        time.nanoseconds -= time.nanoseconds % instant_unit(places);
    }
    /* Taking away an offset, or 24:00, can carry a date past the last year. */
    if (!instant_is_in_range(&(struct instant){time.seconds + time.offset_seconds}))
        return refuse(it, "is outside the years 1 to 9999 of", "");
    it->value->time = time;
    return true;
}

static bool to_hex(const struct casting *it)
{
    struct buf *out = &it->evaluator->scratch;
    struct span digits = rule_read_hex(it->value->text);
    out->size = 0;
    if (it->to.id == DT_GUID) {
        buf_add_byte(out, '{');
        if (!rule_spell_uuid(out, span_trim(it->value->text)))
            return refuse_kind(it);
        buf_add_byte(out, '}');
    } else if (!digits.data) {
        return refuse_kind(it);
    } else if (digits.size / 2 > (size_t)it->to.length) {
        return refuse(it, "would be truncated by", "");
    } else {
        buf_add_text(out, "\\x");
        buf_add_span(out, digits);
    }
    for (size_t i = 0; i < out->size; i++)
        out->data[i] =
            (char)(it->to.id == DT_GUID ? toupper : tolower)((unsigned char)out->data[i]);
    it->value->text = evaluator_keep(it->evaluator, buf_span(out));
    return true;
}

bool cast_value(const struct node *cast, struct evaluator *evaluator, struct value *value)
{
    static bool (*const converters[])(const struct casting *) = {
        [FAMILY_TEXT] = to_text,     [FAMILY_BOOL] = to_bool,  [FAMILY_INTEGER] = to_exact,
        [FAMILY_DECIMAL] = to_exact, [FAMILY_FLOAT] = to_real, [FAMILY_TIME] = to_time,
        [FAMILY_GUID] = to_hex,      [FAMILY_BYTES] = to_hex};
    return converters[family_of(cast->type)](
        &(struct casting){cast, cast->operands[0]->type, cast->type, evaluator, *value, value});
}
