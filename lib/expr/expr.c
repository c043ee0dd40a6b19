#include "base/text.h"
#include "expr/node.h"

enum { SHOWN_AROUND = 60 };

void expr_free(struct expr *expr)
{
    pool_free(&expr->memory);
    buf_free(&expr->literal);
    buf_free(&expr->mistake);
    free(expr);
}

static void add_caret(struct buf *out, const char *text, const char *at)
{
    const char *start = at;
    while (start > text && start[-1] != '\n' &&
           (at - start < SHOWN_AROUND || (*start & 0xc0) == 0x80))
        start--;
    buf_add_text(out, "\n  ");
    size_t line = out->size;
    text_add_visible(out, span_between(start, at));
    size_t width = text_width(span_from(buf_span(out), line));
    text_add_visible(out, text_prefix((struct span){at, strcspn(at, "\r\n")}, SHOWN_AROUND));
    buf_printf(out, "\n  %*s^", (int)width, "");
}

void expr_fail(struct expr *expr, const char *at, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    buf_printf_list(&expr->mistake, text, arguments);
    va_end(arguments);
    add_caret(&expr->mistake, expr->text, at);
    buf_string(&expr->mistake);
    longjmp(expr->on_mistake, 1);
}

void expr_fail_too_deep(struct expr *expr, const char *at)
{
    expr_fail(expr, at, "the expression is nested more than %d deep", EXPR_MAX_DEPTH);
}

const char *expr_mistake(const struct expr *expr)
{
    return expr->mistake.data;
}

struct node *node_new(struct expr *expr, enum node_kind kind, const char *at)
{
    struct node *node = pool_take(&expr->memory, sizeof *node);
    *node = (struct node){.kind = kind, .type = type_plain(DT_UNTYPED), .at = at};
    return node;
}

void node_add_operand(struct expr *expr, struct node *node, struct node *operand)
{
    node->operands[node->count++] = operand;
    node->depth = MAX(node->depth, operand->depth + 1);
    if (node->depth > EXPR_MAX_DEPTH)
        expr_fail_too_deep(expr, node->at);
}

static void list_columns(const struct node *node, struct strings *names)
{
    if (node->kind == NODE_COLUMN)
        APPEND(names, node->name);
    for (size_t i = 0; i < node->count; i++)
        list_columns(node->operands[i], names);
}

void expr_list_columns(const struct expr *expr, struct strings *names)
{
    list_columns(expr->root, names);
}

static bool evaluate_row(const struct expr *expr, const struct fields *row,
                         struct evaluator *evaluator, struct value *value)
{
    pool_empty(&evaluator->strings);
    evaluator->row = row;
    return evaluate(expr->root, evaluator, value);
}

bool expr_write(const struct expr *expr, const struct fields *row, struct evaluator *evaluator,
                struct buf *field)
{
    struct value value;
    if (!evaluate_row(expr, row, evaluator, &value))
        return false;
    if (!value.is_null && is_text(expr->root->type))
        field_add(field, value.text);
    else if (!value.is_null)
        value_add_text(field, value, expr->root->type);
    return true;
}

bool expr_test(const struct expr *expr, const struct fields *row, struct evaluator *evaluator,
               bool *holds)
{
    struct value value;
    if (!evaluate_row(expr, row, evaluator, &value))
        return false;
    *holds = !value.is_null && value.truth;
    return !value.is_null || evaluator_fail(evaluator,
                                            "the condition is NULL, since it met a NULL value\n"
                                            "use DIFFERS(a, b) for a != b, or test ISNULL first");
}
