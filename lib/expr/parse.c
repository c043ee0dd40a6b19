/* Recursive descent, with precedence climbing for the operators that take two operands. */
#include <ctype.h>

#include "base/text.h"
#include "expr/code_page.h"
#include "expr/function.h"
#include "expr/token.h"

struct parser {
    struct expr *expr;
    const char *at;
    size_t depth;
};

/* Longer spellings come before their prefixes. */
static const struct infix {
    const char *spelling;
    enum node_kind kind;
    int precedence;
} operators[] = {
    {"||", NODE_OR, 1},       {"&&", NODE_AND, 2},     {"|", NODE_BIT_OR, 3},
    {"^", NODE_BIT_XOR, 4},   {"&", NODE_BIT_AND, 5},  {"==", NODE_EQUAL, 6},
    {"!=", NODE_UNEQUAL, 6},  {"<=", NODE_AT_MOST, 7}, {">=", NODE_AT_LEAST, 7},
    {"<", NODE_LESS, 7},      {">", NODE_GREATER, 7},  {"+", NODE_ADD, 8},
    {"-", NODE_SUBTRACT, 8},  {"*", NODE_MULTIPLY, 9}, {"/", NODE_DIVIDE, 9},
    {"%", NODE_REMAINDER, 9},
};

/* What people bring from SQL. */
static const char *const habits[][2] = {
    {"<>", "!="},
    {"=", "=="},
    {"AND ", "&&"},
    {"OR ", "||"},
    {"'", "double quotes"},
    {"IS ", "ISNULL(x)"},
    {"#", "the column's name in place of its lineage number"},
};

static struct node *parse_choice(struct parser *parser);

static const char *here(struct parser *parser)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return parser->at;
}

static bool take(struct parser *parser, char symbol)
{
    bool found = *here(parser) == symbol;
    parser->at += found;
    return found;
}

static noreturn void fail_expecting(struct parser *parser, const char *wanted)
{
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strncasecmp(here(parser), habits[i][0], strlen(habits[i][0])) == 0)
            expr_fail(parser->expr, parser->at, "SSIS expressions use %s here", habits[i][1]);
    expr_fail(parser->expr, parser->at, "expected %s", wanted);
}

static void expect(struct parser *parser, const char *symbol)
{
    if (!take(parser, *symbol))
        fail_expecting(parser, symbol);
}

static const char *take_name(struct parser *parser)
{
    here(parser);
    return token_name(parser->expr, &parser->at);
}

static int parse_parameter(struct parser *parser, char letter, const struct data_type *type)
{
    const struct type_facts *facts = &type_facts[type->id];
    const char *what = letter == 'c'            ? "code page"
                       : letter == 's'          ? "scale"
                       : type->id == DT_NUMERIC ? "precision"
                                                : "length";
    if (!take(parser, ',') || !isdigit((unsigned char)*here(parser)))
        expr_fail(parser->expr, parser->at, "%s needs a comma and its %s here", facts->name, what);
    const char *start = parser->at;
    long number = strtol(start, (char **)&parser->at, 10);
    int most = letter == 'l' ? facts->length : type->id == DT_NUMERIC ? type->length : facts->scale;
    if (letter == 'c' && (number > UINT16_MAX || !code_page_is_known((int)number)))
        expr_fail(parser->expr, start, "this code page is not known");
    if (letter != 'c' && (number > most || number < (letter == 'l')))
        expr_fail(parser->expr, start, "the %s must be from %d to %d", what, letter == 'l', most);
    return (int)number;
}

/* What follows the opening parenthesis of a cast or of NULL(; false if no type's name does. */
static bool parse_type(struct parser *parser, struct data_type *type)
{
    const char *start = here(parser);
    enum dt id = *start == '[' || !token_name(parser->expr, &parser->at)
                     ? DT_UNTYPED
                     : type_named(span_between(start, parser->at));
    if (id == DT_UNTYPED) {
        parser->at = start;
        return false;
    }
    *type = type_plain(id);
    for (const char *letter = type_facts[id].parameters; *letter; letter++) {
        int *parameter = *letter == 'l'   ? &type->length
                         : *letter == 's' ? &type->scale
                                          : &type->code_page;
        *parameter = parse_parameter(parser, *letter, type);
    }
    expect(parser, ")");
    return true;
}

static struct node *parse_call(struct parser *parser, struct node *node)
{
    if (strcasecmp(node->name, "NULL") == 0) {
        node->kind = NODE_CONSTANT;
        node->constant.is_null = true;
        if (!parse_type(parser, &node->type))
            fail_expecting(parser, "a type, as in NULL(DT_I4)");
        return node;
    }
    node->kind = NODE_CALL;
    if (!(node->function = function_named(node->name)))
        expr_fail(parser->expr, node->at, "there is no such function");
    size_t wanted = strlen(node->function->parameters);
    while (node->count < wanted && *here(parser) != ')' && (!node->count || take(parser, ',')))
        node_add_operand(parser->expr, node, parse_choice(parser));
    if (*here(parser) == ',' || (*parser->at == ')' && node->count < wanted) ||
        (!wanted && *parser->at != ')'))
        expr_fail(parser->expr, parser->at, "%s takes %zu argument%s", node->function->name, wanted,
                  wanted == 1 ? "" : "s");
    expect(parser, ")");
    return node;
}

static struct node *parse_named(struct parser *parser)
{
    struct node *node = node_new(parser->expr, NODE_COLUMN, here(parser));
    if (take(parser, '@'))
        node->kind = NODE_VARIABLE;
    if (!(node->name = token_name(parser->expr, &parser->at)))
        fail_expecting(parser, "a value");
    if (node->kind == NODE_VARIABLE)
        return node;
    if (take(parser, '('))
        return parse_call(parser, node);
    if (take(parser, '.')) {
        node->qualifier = node->name;
        if (!(node->name = take_name(parser)))
            fail_expecting(parser, "a column's name");
    } else if (*node->at != '[' &&
               (!strcasecmp(node->name, "TRUE") || !strcasecmp(node->name, "FALSE"))) {
        node->kind = NODE_CONSTANT;
        node->type = type_plain(DT_BOOL);
        node->constant.truth = !strcasecmp(node->name, "TRUE");
    } else if (*node->at != '[' && !strcasecmp(node->name, "NULL")) {
        expr_fail(parser->expr, node->at,
                  "there is no bare NULL; write ISNULL(x), or NULL(DT_WSTR, 10)");
    }
    return node;
}

/* A pair of parentheses descends twice: into an operand, and into the choice inside it. */
static void descend(struct parser *parser)
{
    if (++parser->depth > 2 * (size_t)EXPR_MAX_DEPTH)
        expr_fail_too_deep(parser->expr, parser->at);
}

static struct node *parse_operand(struct parser *parser)
{
    struct expr *expr = parser->expr;
    const char *start = here(parser);
    struct node *node = NULL;
    struct data_type type;
    descend(parser);
    if (take(parser, '-') || take(parser, '!') || take(parser, '~')) {
        node = node_new(expr,
                        *start == '-'   ? NODE_NEGATE
                        : *start == '!' ? NODE_NOT
                                        : NODE_INVERT,
                        start);
        node_add_operand(expr, node, parse_operand(parser));
    } else if (!take(parser, '(')) {
        node = token_number(expr, &parser->at);
        node = node ? node : token_string(expr, &parser->at);
        node = node ? node : parse_named(parser);
    } else if (parse_type(parser, &type)) {
        node = node_new(expr, NODE_CAST, start);
        node->type = type;
        node_add_operand(expr, node, parse_operand(parser));
    } else {
        node = parse_choice(parser);
        expect(parser, ")");
    }
    parser->depth--;
    return node;
}

static const struct infix *next_operator(struct parser *parser)
{
    if (strncmp(here(parser), "<>", 2) == 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strncmp(parser->at, operators[i].spelling, strlen(operators[i].spelling)) == 0)
            return &operators[i];
    return NULL;
}

static struct node *parse_binary(struct parser *parser, int above)
{
    struct node *left = parse_operand(parser);
    for (const struct infix *found; (found = next_operator(parser)) && found->precedence > above;) {
        struct node *node = node_new(parser->expr, found->kind, parser->at);
        parser->at += strlen(found->spelling);
        node_add_operand(parser->expr, node, left);
        node_add_operand(parser->expr, node, parse_binary(parser, found->precedence));
        left = node;
    }
    return left;
}

static struct node *parse_choice(struct parser *parser)
{
    descend(parser);
    struct node *node = parse_binary(parser, 0);
    if (take(parser, '?')) {
        struct node *condition = node;
        node = node_new(parser->expr, NODE_CHOICE, parser->at - 1);
        node_add_operand(parser->expr, node, condition);
        node_add_operand(parser->expr, node, parse_choice(parser));
        expect(parser, ":");
        node_add_operand(parser->expr, node, parse_choice(parser));
    }
    parser->depth--;
    return node;
}

static void parse_whole(struct expr *expr)
{
    struct parser parser = {expr, expr->text, 0};
    const char *invalid = text_find_invalid(span_of(expr->text));
    if (invalid)
        expr_fail(expr, invalid, "this is not UTF-8");
    expr->root = parse_choice(&parser);
    if (*here(&parser))
        fail_expecting(&parser, "an operator, or the end");
}

struct expr *expr_parse(const char *text)
{
    struct expr *volatile expr = NEW(struct expr);
    expr->text = text;
    if (!setjmp(expr->on_mistake))
        parse_whole(expr);
    return expr;
}
