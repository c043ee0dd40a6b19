#include "expr/exact.h"

#include <gmp.h>

#include "key/number.h"

_Static_assert(GMP_NUMB_BITS == 64, "a wide_int is two limbs");

static _Thread_local struct {
    mpz_t a, b, power, remainder;
    bool is_ready;
} work;

static void prepare(void)
{
    if (!work.is_ready)
        mpz_inits(work.a, work.b, work.power, work.remainder, NULL);
    work.is_ready = true;
}

void exact_release(void)
{
    if (work.is_ready)
        mpz_clears(work.a, work.b, work.power, work.remainder, NULL);
    work.is_ready = false;
}

static wide_int power_of_ten(int exponent)
{
    static const uint64_t small[] = {1,      10,      100,      1000,      10000,
                                     100000, 1000000, 10000000, 100000000, 1000000000};
    wide_int power = small[exponent % 9];
    for (; exponent >= 9; exponent -= 9)
        power *= small[9];
    return power;
}

static wide_int magnitude_of(wide_int value)
{
    return value < 0 ? -value : value;
}

bool exact_fits(struct exact number, int digits)
{
    return (digits > 19 && magnitude_of(number.digits) <= INT64_MAX) ||
           magnitude_of(number.digits) < power_of_ten(digits);
}

/* Sets `to` to digits * 10^shift. A negative shift counts as none. */
static void widen(mpz_t to, wide_int digits, int shift)
{
    wide_int magnitude = magnitude_of(digits);
    mp_limb_t *limbs = mpz_limbs_write(to, 2);
    limbs[0] = (mp_limb_t)magnitude;
    limbs[1] = (mp_limb_t)(magnitude >> 64);
    mpz_limbs_finish(to, digits < 0 ? -2 : 2);
    for (; shift > 0; shift -= 18)
        mpz_mul_ui(to, to, (unsigned long)power_of_ten(MIN(shift, 18)));
}

static bool narrow(const mpz_t from, int scale, struct exact *result)
{
    if (mpz_size(from) > 2 || mpz_getlimbn(from, 1) >> 63)
        return false;
    wide_int magnitude = (wide_int)mpz_getlimbn(from, 1) << 64 | mpz_getlimbn(from, 0);
    *result = (struct exact){mpz_sgn(from) < 0 ? -magnitude : magnitude, scale};
    return scale <= EXACT_DIGITS && exact_fits(*result, EXACT_DIGITS);
}

static void divide(mpz_t quotient, const mpz_t dividend, const mpz_t divisor,
                   enum rounding rounding)
{
    int sign = mpz_sgn(dividend) * mpz_sgn(divisor);
    mpz_tdiv_qr(quotient, work.remainder, dividend, divisor);
    mpz_mul_2exp(work.remainder, work.remainder, 1);
    bool away = rounding == ROUND_HALF_AWAY
                    ? mpz_cmpabs(work.remainder, divisor) >= 0
                    : mpz_sgn(work.remainder) && rounding == (sign < 0 ? ROUND_DOWN : ROUND_UP);
    if (away)
        (sign < 0 ? mpz_sub_ui : mpz_add_ui)(quotient, quotient, 1);
}

/* Gives up as few places as it must. The number is in work.a. */
static bool settle(int scale, struct exact *result)
{
    if (narrow(work.a, scale, result))
        return true;
    for (int lost = 1; lost <= scale; lost++) {
        widen(work.power, 1, lost);
        divide(work.b, work.a, work.power, ROUND_HALF_AWAY);
        if (narrow(work.b, scale - lost, result))
            return true;
    }
    return false;
}

static bool compute_quotient(struct exact a, struct exact b, struct exact *result)
{
    int scale = MAX(MAX(a.scale, b.scale), QUOTIENT_SCALE), least = MAX(a.scale - b.scale, 0);
    widen(work.a, a.digits, scale - a.scale + b.scale);
    widen(work.b, b.digits, 0);
    divide(work.a, work.a, work.b, ROUND_HALF_AWAY);
    for (; scale > least && mpz_divisible_ui_p(work.a, 10); scale--)
        mpz_divexact_ui(work.a, work.a, 10);
    return settle(scale, result);
}

bool exact_compute(char op, struct exact a, struct exact b, struct exact *result)
{
    prepare();
    if (op == '/')
        return compute_quotient(a, b, result);
    if (op == '*') {
        widen(work.a, a.digits, 0);
        widen(work.b, b.digits, 0);
        mpz_mul(work.a, work.a, work.b);
        return settle(a.scale + b.scale, result);
    }
    int scale = MAX(a.scale, b.scale);
    widen(work.a, a.digits, scale - a.scale);
    widen(work.b, b.digits, scale - b.scale);
    (op == '+' ? mpz_add : mpz_sub)(work.a, work.a, work.b);
    return settle(scale, result);
}

bool exact_rescale(struct exact *number, int scale, enum rounding rounding)
{
    if (scale == number->scale)
        return true;
    prepare();
    widen(work.a, number->digits, scale - number->scale);
    if (scale < number->scale) {
        widen(work.power, 1, number->scale - scale);
        divide(work.a, work.a, work.power, rounding);
    }
    return narrow(work.a, scale, number);
}

int exact_compare(struct exact a, struct exact b)
{
    if (a.scale == b.scale)
        return (a.digits > b.digits) - (a.digits < b.digits);
    prepare();
    widen(work.a, a.digits, b.scale - a.scale);
    widen(work.b, b.digits, a.scale - b.scale);
    return mpz_cmp(work.a, work.b);
}

/* The scale leaves room for all of the number's digits. */
static inline struct exact exact_of(const struct number *number, int64_t scale)
{
    wide_int digits = 0;
    for (size_t i = 0; i < number->head.size; i++)
        digits = digits * 10 + (number->head.data[i] - '0');
    for (size_t i = 0; i < number->tail.size; i++)
        digits = digits * 10 + (number->tail.data[i] - '0');
    int64_t count = (int64_t)(number->head.size + number->tail.size);
    digits *= power_of_ten((int)(number->exponent - count + scale));
    return (struct exact){number->kind == NUMBER_NEGATIVE ? -digits : digits, (int)scale};
}

bool exact_parse(struct span text, struct exact *result)
{
    struct number number;
    if (!number_parse(text, &number) || !number_is_finite(&number))
        return false;
    int64_t whole = MAX(number.exponent, 0);
    int64_t scale = MAX(number_scale(&number), MIN(number.places_written, EXACT_DIGITS - whole));
    if (whole + scale > EXACT_DIGITS)
        return false;
    *result = exact_of(&number, scale);
    return true;
}

bool exact_parse_cut(struct span text, struct exact *result)
{
    struct number number;
    if (!number_parse(text, &number) || !number_is_finite(&number) ||
        number.exponent > EXACT_DIGITS)
        return false;
    int64_t scale = EXACT_DIGITS - MAX(number.exponent, 0);
    size_t kept = (size_t)MAX(number.exponent + scale, 0);
    number.head.size = MIN(number.head.size, kept);
    number.tail.size = MIN(number.tail.size, kept - number.head.size);
    *result = kept ? exact_of(&number, scale) : (struct exact){0, (int)scale};
    return true;
}

bool exact_is_number(struct span text)
{
    struct number number;
    return number_parse(text, &number) && number_is_finite(&number);
}

void exact_add_text(struct buf *out, struct exact number)
{
    char digits[EXACT_DIGITS + 3];
    prepare();
    widen(work.a, magnitude_of(number.digits), 0);
    size_t count = strlen(mpz_get_str(digits, 10, work.a)), scale = (size_t)number.scale;
    size_t whole = count - MIN(count, scale);
    buf_add(out, "-", number.digits < 0);
    buf_add(out, whole ? digits : "0", MAX(whole, 1));
    buf_add(out, ".", scale > 0);
    buf_add_repeated(out, '0', scale - (count - whole));
    buf_add(out, digits + whole, count - whole);
}
