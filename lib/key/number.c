#include "key/number.h"

#include <endian.h>

#include "base/ascii.h"

enum { MOST_EXPONENT_DIGITS = 18, SHORT_EXPONENT = 120 };

static struct span take_digits(struct span *text)
{
    struct span digits = {text->data, 0};
    while (digits.size < text->size && ascii_is_digit(text->data[digits.size]))
        digits.size++;
    *text = span_from(*text, digits.size);
    return digits;
}

static bool take(struct span *text, char byte)
{
    bool found = text->size && text->data[0] == byte;
    *text = span_from(*text, found);
    return found;
}

static bool take_minus(struct span *text)
{
    return !take(text, '+') && take(text, '-');
}

static struct span without_leading_zeros(struct span digits)
{
    while (take(&digits, '0'))
        continue;
    return digits;
}

static struct span without_trailing_zeros(struct span digits)
{
    while (digits.size && digits.data[digits.size - 1] == '0')
        digits.size--;
    return digits;
}

static bool take_exponent(struct span *text, int64_t *exponent)
{
    bool negative = take_minus(text);
    struct span digits = take_digits(text);
    if (!digits.size || (digits = without_leading_zeros(digits)).size > MOST_EXPONENT_DIGITS)
        return false;
    for (size_t i = 0; i < digits.size; i++)
        *exponent = *exponent * 10 + (digits.data[i] - '0');
    *exponent *= negative ? -1 : 1;
    return true;
}

bool number_parse(struct span text, struct number *number)
{
    bool negative = take_minus(&text);
    struct span word = text, head = take_digits(&text), tail = {text.data, 0};
    if (take(&text, '.'))
        tail = take_digits(&text);
    *number = (struct number){.kind = NUMBER_ZERO, .head.data = head.data, .tail.data = tail.data};
    if (!head.size && !tail.size) {
        bool infinite =
            span_is_ignoring_case(word, "inf") || span_is_ignoring_case(word, "infinity");
        number->kind = !infinite ? NUMBER_NAN : negative ? NUMBER_MINUS_INFINITY : NUMBER_INFINITY;
        return infinite || span_is_ignoring_case(word, "nan");
    }
    int64_t exponent = 0;
    if (((take(&text, 'e') || take(&text, 'E')) && !take_exponent(&text, &exponent)) || text.size)
        return false;

    int64_t places = number->places_written = MAX((int64_t)tail.size - exponent, 0);
    head = without_leading_zeros(head);
    exponent += (int64_t)head.size;
    if (!head.size) {
        struct span significant = without_leading_zeros(tail);
        exponent -= (int64_t)(tail.size - significant.size);
        tail = significant;
    }
    if (!(tail = without_trailing_zeros(tail)).size)
        head = without_trailing_zeros(head);
    if (head.size || tail.size)
        *number = (struct number){negative ? NUMBER_NEGATIVE : NUMBER_POSITIVE, head, tail,
                                  exponent, places};
    return true;
}

void number_encode(struct buf *out, const struct number *number)
{
    char *to = buf_room(out, number->head.size + number->tail.size + 11);
    *to++ = (char)number->kind;
    char *magnitude = to;
    if (number->kind == NUMBER_NEGATIVE || number->kind == NUMBER_POSITIVE) {
        if (llabs(number->exponent) <= SHORT_EXPONENT) {
            *to++ = (char)(128 + number->exponent);
        } else {
            uint64_t exponent = htobe64((uint64_t)number->exponent);
            *to++ = number->exponent < 0 ? '\0' : '\xff';
            to = mempcpy(to, &exponent, sizeof exponent);
        }
        to = mempcpy(to, number->head.data, number->head.size);
        if (number->tail.size)
            to = mempcpy(to, number->tail.data, number->tail.size);
        *to++ = '\0';
    }
    for (; number->kind == NUMBER_NEGATIVE && magnitude < to; magnitude++)
        *magnitude = (char)~*magnitude;
    buf_end_at(out, to);
}

static char digit_at(const struct number *number, int64_t position)
{
    size_t at = (size_t)position;
    if (at < number->head.size)
        return number->head.data[at];
    return position >= 0 && at - number->head.size < number->tail.size
               ? number->tail.data[at - number->head.size]
               : '0';
}

/* Carries leftwards from `digit`. Some digit before it must be less than 9. */
static void add_one(char *digit)
{
    for (; *digit == '9' || *digit == '.'; digit--)
        if (*digit == '9')
            *digit = '0';
    ++*digit;
}

void number_add_plain(struct buf *out, const struct number *number, int64_t scale)
{
    scale = MIN(scale, number_scale(number));
    buf_add(out, "-", number->kind == NUMBER_NEGATIVE);
    size_t start = out->size;
    int64_t point = number->exponent;
    buf_add_byte(out, '0'); /* takes the carry, if there is one */
    for (int64_t at = MIN(point, 0); at < point + MAX(scale, 0); at++) {
        buf_add(out, ".", at == point);
        buf_add_byte(out, at < point + scale ? digit_at(number, at) : '0');
    }
    int64_t whole_digits_zeroed = MIN(MAX(-scale, 0), MAX(point, 0));
    if (digit_at(number, point + scale) >= '5')
        add_one(out->data + out->size - 1 - whole_digits_zeroed);
    if (point > 0 && out->data[start] == '0')
        memmove(out->data + start, out->data + start + 1, --out->size - start);
}
