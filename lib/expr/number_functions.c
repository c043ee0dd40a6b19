#include <math.h>

#include "expr/function.h"

static bool is_float(const struct call *call)
{
    return family_of(call->node->operands[0]->type) == FAMILY_FLOAT;
}

static int sign_of(const struct call *call)
{
    struct value x = call->arguments[0];
    return is_float(call) ? (x.real > 0) - (x.real < 0)
                          : (x.exact.digits > 0) - (x.exact.digits < 0);
}

static bool sign(struct call *call)
{
    return give_integer(call, sign_of(call));
}

static bool absolute(struct call *call)
{
    *call->result = call->arguments[0];
    if (is_float(call))
        call->result->real = fabs(call->result->real);
    else
        call->result->exact.digits *= sign_of(call);
    return true;
}

/* The result keeps the argument's scale: 123.74 rounds up to 124.00. */
static bool round_to(struct call *call, size_t places, enum rounding rounding,
                     double (*of_float)(double))
{
    struct value *x = call->result;
    *x = call->arguments[0];
    if (is_float(call)) {
        double unit = pow(10, (double)places), scaled = x->real * unit;
        x->real = fabs(scaled) < 0x1p52 ? of_float(scaled) / unit : x->real;
        return true;
    }
    int scale = x->exact.scale;
    return (exact_rescale(&x->exact, (int)MIN(places, (size_t)scale), rounding) &&
            exact_rescale(&x->exact, scale, rounding)) ||
           evaluator_fail_digits(call->evaluator);
}

static bool round_up(struct call *call)
{
    return round_to(call, 0, ROUND_UP, ceil);
}

static bool round_down(struct call *call)
{
    return round_to(call, 0, ROUND_DOWN, floor);
}

static bool round_nearest(struct call *call)
{
    size_t places;
    return take_count(call, 1, 0, &places) && round_to(call, places, ROUND_HALF_AWAY, round);
}

/* What has no value is NULL. */
static bool give_real(struct call *call, double real)
{
    *call->result = (struct value){isnan(real), .real = real};
    return true;
}

static bool square(struct call *call)
{
    return give_real(call, call->arguments[0].real * call->arguments[0].real);
}

static bool square_root(struct call *call)
{
    return sign_of(call) >= 0 ? give_real(call, sqrt(call->arguments[0].real))
                              : evaluator_fail(call->evaluator, "SQRT of a negative number");
}

static bool exponential(struct call *call)
{
    return give_real(call, exp(call->arguments[0].real));
}

static bool natural_log(struct call *call)
{
    return give_real(call, sign_of(call) > 0 ? log(call->arguments[0].real) : NAN);
}

static bool common_log(struct call *call)
{
    return give_real(call, sign_of(call) > 0 ? log10(call->arguments[0].real) : NAN);
}

static bool power(struct call *call)
{
    if (!sign_of(call) && call->arguments[1].real < 0)
        return evaluator_fail(call->evaluator, "zero to a negative power");
    return give_real(call, pow(call->arguments[0].real, call->arguments[1].real));
}

const struct function number_functions[] = {
    {"ABS", "n", DT_UNTYPED, absolute},
    {"CEILING", "n", DT_UNTYPED, round_up},
    {"FLOOR", "n", DT_UNTYPED, round_down},
    {"ROUND", "ni", DT_UNTYPED, round_nearest},
    {"SIGN", "n", DT_I4, sign},
    {"SQUARE", "r", DT_R8, square},
    {"SQRT", "r", DT_R8, square_root},
    {"EXP", "r", DT_R8, exponential},
    {"LN", "r", DT_R8, natural_log},
    {"LOG", "r", DT_R8, common_log},
    {"POWER", "rr", DT_R8, power},
    {0},
};
