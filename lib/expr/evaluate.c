/* The operators, with three-valued logic. */
#include <math.h>
#include <unicase.h>

#include "base/text.h"
#include "expr/function.h"

/* Stands for a product that overflows, since no integer type holds it. */
#define TOO_LARGE ((wide_int)1 << 126)

/* From NODE_ADD on. */
static const char arithmetic_signs[] = "+-*/";

static struct span under_rules(struct span text, unsigned rules, struct buf *scratch)
{
    if (rules & (RULE_TRIM | RULE_PAD))
        text = rules & RULE_TRIM ? span_trim(text) : span_trim_end(text);
    if (!(rules & RULE_CI))
        return text;
    scratch->size = 0;
    text_add_folded(scratch, text);
    return buf_span(scratch);
}

/* Like a Windows collation: by letter first, and lower case before upper only as a last resort. */
static int order_texts(struct span a, struct span b)
{
    int order = 0;
    u8_casecmp((const uint8_t *)a.data, a.size, (const uint8_t *)b.data, b.size, NULL, UNINORM_NFD,
               &order);
    order = order ? order : memcmp(b.data, a.data, MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool check_comparable(const struct instant *a, const struct instant *b, struct evaluator *evaluator)
{
    return a->has_date == b->has_date ||
           evaluator_fail(evaluator, "a time of day is compared with a date");
}

bool values_compare(const struct node *node, const struct value *a, const struct value *b,
                    struct evaluator *evaluator, int *order)
{
    switch (family_of(node->operands[0]->type)) {
    case FAMILY_BOOL:
        *order = b->truth - a->truth; /* TRUE is -1 */
        return true;
    case FAMILY_INTEGER:
    case FAMILY_DECIMAL:
        *order = exact_compare(a->exact, b->exact);
        return true;
    case FAMILY_FLOAT:
        *order = (a->real > b->real) - (a->real < b->real);
        return true;
    case FAMILY_TIME:
        *order = a->time.seconds != b->time.seconds
                     ? (a->time.seconds > b->time.seconds ? 1 : -1)
                     : (int)a->time.nanoseconds - (int)b->time.nanoseconds;
        return check_comparable(&a->time, &b->time, evaluator);
    default: {
        struct span left = under_rules(a->text, node->text_rules, &evaluator->scratch);
        struct span right = under_rules(b->text, node->text_rules, &evaluator->spare);
        *order = !span_equal(left, right);
        if (*order && node->kind >= NODE_LESS)
            *order = order_texts(left, right);
        return true;
    }
    }
}

static bool compare(const struct node *node, struct value *a, const struct value *b,
                    struct evaluator *evaluator)
{
    int order;
    if (!values_compare(node, a, b, evaluator, &order))
        return false;
    enum node_kind kind = node->kind;
    a->truth = order == 0  ? kind == NODE_EQUAL || kind == NODE_AT_MOST || kind == NODE_AT_LEAST
               : order < 0 ? kind == NODE_UNEQUAL || kind == NODE_LESS || kind == NODE_AT_MOST
                           : kind == NODE_UNEQUAL || kind == NODE_GREATER || kind == NODE_AT_LEAST;
    return true;
}

bool check_range(const struct node *node, struct evaluator *evaluator, struct value *value)
{
    enum family family = family_of(node->type);
    if (node->type.id == DT_R4)
        value->real = (float)value->real;
    return (family == FAMILY_INTEGER ? type_holds_integer(node->type.id, value->exact.digits)
                                     : family != FAMILY_FLOAT || isfinite(value->real)) ||
           evaluator_fail(evaluator, "the result is too large for %s",
                          type_facts[node->type.id].name);
}

static wide_int integer_result(enum node_kind kind, wide_int a, wide_int b)
{
    wide_int product;
    switch (kind) {
    case NODE_BIT_OR:
        return a | b;
    case NODE_BIT_XOR:
        return a ^ b;
    case NODE_BIT_AND:
        return a & b;
    case NODE_ADD:
        return a + b;
    case NODE_SUBTRACT:
        return a - b;
    case NODE_MULTIPLY:
        return __builtin_mul_overflow(a, b, &product) ? TOO_LARGE : product;
    default:
        return kind == NODE_DIVIDE ? a / b : a % b;
    }
}

static bool join_texts(struct span *a, struct span b, struct evaluator *evaluator)
{
    char *joined = evaluator_room(evaluator, a->size + b.size);
    if (joined) {
        memcpy(mempcpy(joined, a->data, a->size), b.data, b.size);
        *a = (struct span){joined, a->size + b.size};
    }
    return joined;
}

static bool compute(const struct node *node, struct value *a, const struct value *b,
                    struct evaluator *evaluator)
{
    enum family family = family_of(node->type);
    if (family == FAMILY_TEXT)
        return join_texts(&a->text, b->text, evaluator);
    if (node_divides(node) && value_is_zero(b, family))
        return evaluator_fail(evaluator, "division by zero");
    if (family == FAMILY_DECIMAL)
        return exact_compute(arithmetic_signs[node->kind - NODE_ADD], a->exact, b->exact,
                             &a->exact) ||
               evaluator_fail_digits(evaluator);
    if (family == FAMILY_INTEGER)
        a->exact.digits = integer_result(node->kind, a->exact.digits, b->exact.digits);
    else
        a->real = node->kind == NODE_ADD        ? a->real + b->real
                  : node->kind == NODE_SUBTRACT ? a->real - b->real
                  : node->kind == NODE_MULTIPLY ? a->real * b->real
                                                : a->real / b->real;
    return check_range(node, evaluator, a);
}

static bool apply_prefix(const struct node *node, struct evaluator *evaluator, struct value *value)
{
    const struct type_facts *facts = &type_facts[node->type.id];
    if (node->kind == NODE_NOT)
        value->truth = !value->truth;
    else if (node->kind == NODE_INVERT)
        value->exact.digits =
            ~value->exact.digits + (facts->is_unsigned ? (wide_int)1 << facts->length : 0);
    else if (facts->family == FAMILY_FLOAT)
        value->real = -value->real;
    else
        value->exact.digits = -value->exact.digits;
    return check_range(node, evaluator, value);
}

/* The right side is skipped when the left decides. */
static bool apply_logic(const struct node *node, struct evaluator *evaluator, struct value *left)
{
    bool decisive = node->kind == NODE_OR;
    struct value right;
    if (!left->is_null && left->truth == decisive)
        return true;
    if (!evaluate(node->operands[1], evaluator, &right))
        return false;
    if (right.is_null || right.truth == decisive)
        *left = right;
    return true;
}

static bool call(const struct node *node, struct evaluator *evaluator, struct value *result)
{
    struct call call; /* zeroing the arguments would cost more than most functions do */
    call.node = node;
    call.evaluator = evaluator;
    call.result = result;
    bool any_null = false;
    for (size_t i = 0; i < node->count; i++) {
        if (!evaluate(node->operands[i], evaluator, &call.arguments[i]))
            return false;
        any_null |= call.arguments[i].is_null;
    }
    *result = (struct value){.is_null = any_null && !node->function->takes_null};
    return result->is_null || (node->function->run(&call) &&
                               (result->is_null || check_range(node, evaluator, result)));
}

static void read_column(const struct node *node, struct evaluator *evaluator, struct value *result)
{
    struct span field = fields_get(evaluator->row, node->column);
    result->is_null = !field.size;
    result->text = field_value(field, &evaluator->scratch);
    if (result->text.data == evaluator->scratch.data)
        result->text = evaluator_keep(evaluator, result->text);
}

bool evaluate(const struct node *node, struct evaluator *evaluator, struct value *result)
{
    if (node->kind == NODE_CALL)
        return call(node, evaluator, result);
    if (node->kind == NODE_CONSTANT)
        *result = node->constant;
    else if (node->kind == NODE_COLUMN)
        read_column(node, evaluator, result);
    else if (!evaluate(node->operands[0], evaluator, result))
        return false;

    if (node->kind == NODE_OR || node->kind == NODE_AND)
        return apply_logic(node, evaluator, result);
    if (!node->count || result->is_null)
        return true;
    if (node->kind == NODE_CAST)
        return cast_value(node, evaluator, result);
    if (node->kind == NODE_CHOICE)
        return evaluate(node->operands[result->truth ? 1 : 2], evaluator, result);
    if (node->count == 1)
        return apply_prefix(node, evaluator, result);

    struct value right;
    if (!evaluate(node->operands[1], evaluator, &right))
        return false;
    if ((result->is_null = right.is_null))
        return true;
    return node->type.id == DT_BOOL ? compare(node, result, &right, evaluator)
                                    : compute(node, result, &right, evaluator);
}
