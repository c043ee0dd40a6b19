/* The tree that the parser makes, the checker types, and the evaluator walks. */
#ifndef DL_NODE_H
#define DL_NODE_H

#include <setjmp.h>

#include "expr/evaluator.h"
#include "expr/types.h"

enum node_kind {
    NODE_CONSTANT,
    NODE_COLUMN,
    NODE_VARIABLE,
    NODE_CAST,
    NODE_CALL,
    NODE_CHOICE,
    NODE_NEGATE,
    NODE_NOT,
    NODE_INVERT,
    /* The rest take two operands. */
    NODE_OR,
    NODE_AND,
    NODE_BIT_OR,
    NODE_BIT_XOR,
    NODE_BIT_AND,
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_AT_MOST,
    NODE_GREATER,
    NODE_AT_LEAST,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER,
};

enum { MOST_OPERANDS = 3, EXPR_MAX_DEPTH = 1000 };

struct node {
    enum node_kind kind;
    struct data_type type;
    struct node *operands[MOST_OPERANDS];
    size_t count, depth;
    const char *at; /* in the expression's text */
    struct value constant;
    const char *name, *qualifier; /* of a column or variable */
    size_t column;
    unsigned text_rules;     /* ci, trim and pad, from --as */
    const char *date_format; /* for a cast from text */
    bool is_implicit;        /* a cast that the user did not write, and which may not round */
    const struct function *function;
};

static inline bool node_divides(const struct node *node)
{
    return node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER;
}

/* Whether the expression itself gives the value, and not --var. */
static inline bool node_is_literal(const struct node *node)
{
    return node->kind == NODE_CONSTANT && node->type.id != DT_UNTYPED;
}

struct expr {
    const char *text;
    struct node *root;
    struct pool memory;
    struct buf mistake, literal;
    jmp_buf on_mistake;
};

/* Records a mistake and jumps to on_mistake. */
noreturn void expr_fail(struct expr *expr, const char *at, const char *text, ...) PRINTF_LIKE(3, 4);
noreturn void expr_fail_too_deep(struct expr *expr, const char *at);
struct node *node_new(struct expr *expr, enum node_kind kind, const char *at);
void node_add_operand(struct expr *expr, struct node *node, struct node *operand);

/* False, with the reason in the evaluator, if the row cannot be evaluated. */
bool evaluate(const struct node *node, struct evaluator *evaluator, struct value *result);
/* Fails unless a result fits the node's type. */
bool check_range(const struct node *node, struct evaluator *evaluator, struct value *value);
/* Fails if only one of the two has a date. */
bool check_comparable(const struct instant *a, const struct instant *b,
                      struct evaluator *evaluator);
/* For two values, neither NULL, of the node's operands' types. */
bool values_compare(const struct node *node, const struct value *a, const struct value *b,
                    struct evaluator *evaluator, int *order);

/* Converts a value that is not NULL from the cast's operand's type to its own. */
bool cast_value(const struct node *cast, struct evaluator *evaluator, struct value *value);
bool cast_is_possible(struct data_type from, struct data_type to);
/* Appends a value that is not NULL. */
void value_add_text(struct buf *out, struct value value, struct data_type type);

#endif
