/* Gives every node its type, from the leaves up. Where an operand must be converted a cast is put
 * above it, so the evaluator meets only operands of the family it expects. What has only constants
 * below it is worked out here, once. */
#include "expr/function.h"

struct checker {
    struct expr *expr;
    const struct expr_scope *scope;
    struct evaluator *evaluator;
};

static enum family family_at(const struct node *node, size_t operand)
{
    return family_of(node->operands[operand]->type);
}

static void fold(const struct checker *checker, struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i]->kind != NODE_CONSTANT)
            return;
    struct value value;
    if (!evaluate(node, checker->evaluator, &value))
        expr_fail(checker->expr, node->at, "%s", evaluator_reason(checker->evaluator));
    if (!value.is_null && (is_text(node->type) || is_hex(node->type)))
        value.text = pool_copy(&checker->expr->memory, value.text);
    *node =
        (struct node){.kind = NODE_CONSTANT, .type = node->type, .at = node->at, .constant = value};
}

static void finish_cast(const struct checker *checker, struct node *cast)
{
    const struct node *operand = cast->operands[0];
    if (!cast_is_possible(operand->type, cast->type))
        expr_fail(checker->expr, cast->at, "%s cannot be cast to %s", type_described(operand->type),
                  type_facts[cast->type.id].name);
    cast->date_format = node_is_literal(operand) ? "%m/%d/%Y" : checker->scope->date_format;
    fold(checker, cast);
}

static void convert(const struct checker *checker, struct node **operand, enum dt id)
{
    struct node *cast = node_new(checker->expr, NODE_CAST, (*operand)->at);
    cast->type = type_plain(id);
    cast->is_implicit = true;
    cast->operands[cast->count++] = *operand;
    finish_cast(checker, *operand = cast);
}

/* `wanted` is a letter from a function's parameters; see function.h. */
static void require(const struct checker *checker, struct node **operand, char wanted)
{
    static const struct {
        char letter;
        enum family first, last;
        enum dt untyped;
        const char *words;
    } needs[] = {
        {'s', FAMILY_UNTYPED, FAMILY_TEXT, DT_UNTYPED, "text; cast it, as in (DT_WSTR, 50)"},
        {'b', FAMILY_BOOL, FAMILY_BOOL, DT_BOOL, "a Boolean; compare it with something"},
        {'i', FAMILY_INTEGER, FAMILY_INTEGER, DT_I8, "an integer; cast it, as in (DT_I4)"},
        {'n', FAMILY_INTEGER, FAMILY_FLOAT, DT_NUMERIC,
         "a number; cast it, as in (DT_NUMERIC, 18, 2)"},
        {'r', FAMILY_INTEGER, FAMILY_FLOAT, DT_R8, "a number; cast it, as in (DT_R8)"},
        {'d', FAMILY_TIME, FAMILY_TIME, DT_MOMENT, "a date; cast it, as in (DT_DBTIMESTAMP)"},
    };
    enum family family = family_of((*operand)->type);
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].letter != wanted)
            continue;
        if (family != FAMILY_UNTYPED && (family < needs[i].first || family > needs[i].last))
            expr_fail(checker->expr, (*operand)->at, "this is %s, but must be %s",
                      type_described((*operand)->type), needs[i].words);
        if (needs[i].untyped &&
            (family == FAMILY_UNTYPED || (wanted == 'r' && family != FAMILY_FLOAT)))
            convert(checker, operand, needs[i].untyped);
    }
}

static enum dt common_integer(const struct checker *checker, const struct node *node, enum dt a,
                              enum dt b)
{
    if (type_facts[a].is_unsigned == type_facts[b].is_unsigned)
        return MAX(a, b);
    static const enum dt signed_holder[] = {[DT_UI1] = DT_I2, [DT_UI2] = DT_I4, [DT_UI4] = DT_I8};
    enum dt signed_id = MIN(a, b), unsigned_id = MAX(a, b);
    if (unsigned_id == DT_UI8)
        expr_fail(checker->expr, node->at, "DT_UI8 and a signed integer need a cast to meet");
    return MAX(signed_id, signed_holder[unsigned_id]);
}

/* Brings two operands to one family, and returns the type that can hold either. */
static struct data_type unify(const struct checker *checker, struct node *node, struct node **pair)
{
    static const enum dt for_untyped[] = {
        [FAMILY_BOOL] = DT_BOOL,  [FAMILY_INTEGER] = DT_NUMERIC, [FAMILY_DECIMAL] = DT_NUMERIC,
        [FAMILY_FLOAT] = DT_R8,   [FAMILY_TIME] = DT_MOMENT,     [FAMILY_GUID] = DT_GUID,
        [FAMILY_BYTES] = DT_IMAGE};
    for (size_t i = 0; i < 2; i++) {
        enum family own = family_of(pair[i]->type), other = family_of(pair[!i]->type);
        bool is_literal = own == FAMILY_TEXT && pair[i]->kind == NODE_CONSTANT;
        if ((own == FAMILY_UNTYPED && other > FAMILY_TEXT) ||
            (is_literal && (other == FAMILY_TIME || other == FAMILY_GUID)) ||
            (is_number(pair[i]->type) && own != FAMILY_FLOAT && other == FAMILY_FLOAT))
            convert(checker, &pair[i], for_untyped[other]);
    }
    struct data_type a = pair[0]->type, b = pair[1]->type;
    node->text_rules = pair[0]->text_rules | pair[1]->text_rules;
    if (is_text(a) && is_text(b))
        return type_plain(a.id == DT_UNTYPED && b.id == DT_UNTYPED ? DT_UNTYPED : DT_WSTR);
    if (family_of(a) == FAMILY_INTEGER && family_of(b) == FAMILY_INTEGER)
        return type_plain(common_integer(checker, node, a.id, b.id));
    if (is_number(a) && is_number(b))
        return type_plain(family_of(a) == FAMILY_FLOAT ? MAX(a.id, b.id) : DT_NUMERIC);
    if (family_of(a) != family_of(b))
        expr_fail(checker->expr, node->at,
                  "this has %s on one side and %s on the other; cast one of them",
                  type_described(a), type_described(b));
    if (family_of(a) == FAMILY_TIME && MAX(a.id, b.id) != DT_MOMENT &&
        is_time_of_day(a) != is_time_of_day(b))
        expr_fail(checker->expr, node->at,
                  "this has a time of day on one side and a date on the other");
    struct data_type richer = a.id > b.id ? a : b;
    richer.scale = MAX(a.scale, b.scale);
    return richer;
}

/* A variable has the type that its value would have as a literal, but 007 is text. */
static enum dt type_of_variable(struct span text)
{
    struct exact number;
    struct instant time;
    if (exact_parse(text, &number))
        return text.size > 1 && text.data[0] == '0' && text.data[1] != '.' ? DT_WSTR : DT_NUMERIC;
    return instant_parse(text, NULL, &time) ? DT_MOMENT : DT_WSTR;
}

static bool are_both_untyped(const struct node *node)
{
    return family_at(node, 0) == FAMILY_UNTYPED && family_at(node, 1) == FAMILY_UNTYPED;
}

/* Two untyped operands could be text or numbers. Only a variable's spelling can settle it. */
static void settle_ambiguity(const struct checker *checker, struct node *node)
{
    for (size_t i = 0; i < 2 && are_both_untyped(node); i++) {
        if (node->operands[i]->kind != NODE_CONSTANT || node->operands[i]->constant.is_null)
            continue;
        enum dt id = type_of_variable(node->operands[i]->constant.text);
        convert(checker, &node->operands[i],
                id == DT_MOMENT && node->kind == NODE_ADD ? DT_WSTR : id);
    }
    if (are_both_untyped(node))
        expr_fail(checker->expr, node->at,
                  "these could be text or numbers; cast one, as in (DT_WSTR, 50) or (DT_I4), or "
                  "give --as");
}

static void check_arithmetic(const struct checker *checker, struct node *node)
{
    bool is_bitwise = node->kind <= NODE_BIT_AND;
    if (node->kind == NODE_ADD)
        settle_ambiguity(checker, node);
    bool joins = node->kind == NODE_ADD &&
                 (family_at(node, 0) == FAMILY_TEXT || family_at(node, 1) == FAMILY_TEXT);
    for (size_t i = 0; i < 2; i++)
        require(checker, &node->operands[i],
                joins                                        ? 's'
                : is_bitwise || node->kind == NODE_REMAINDER ? 'i'
                                                             : 'n');
    if (is_bitwise && type_facts[node->operands[0]->type.id].is_unsigned !=
                          type_facts[node->operands[1]->type.id].is_unsigned)
        expr_fail(checker->expr, node->at, "both sides must be signed, or both unsigned");
    node->type = unify(checker, node, node->operands);
    const struct node *right = node->operands[1];
    if (node_divides(node) && right->kind == NODE_CONSTANT && !right->constant.is_null &&
        value_is_zero(&right->constant, family_of(right->type)))
        expr_fail(checker->expr, right->at, "this divides by zero");
}

static void check_call(const struct checker *checker, struct node *node)
{
    const struct function *function = node->function;
    node->type = type_plain(function->result);
    for (size_t i = 0; i < node->count; i++) {
        char wanted = function->parameters[i];
        const struct node *operand = node->operands[i];
        if (wanted == 'p' &&
            (operand->kind != NODE_CONSTANT || operand->constant.is_null ||
             !is_text(operand->type) || date_part_named(operand->constant.text) < 0))
            expr_fail(checker->expr, operand->at,
                      "this must be a part of a date in quotes, such as \"day\"");
        if (wanted == 'l')
            wanted = family_at(node, i) == FAMILY_BYTES ? 'a' : 's';
        require(checker, &node->operands[i], wanted);
    }
    if (function->parameters[0] == '=') {
        /* REPLACENULL gives its first argument's type, so a typed one decides. */
        enum family first = family_at(node, 0), second = family_at(node, 1);
        bool both_numbers =
            is_number(node->operands[0]->type) && is_number(node->operands[1]->type);
        if (!function->result && first && second && first != second && !both_numbers)
            convert(checker, &node->operands[1], node->operands[0]->type.id);
        struct data_type common = unify(checker, node, node->operands);
        node->type = function->result ? node->type : common;
    } else if (!function->result) {
        node->type = node->operands[0]->type;
    }
}

static struct node *bind_column(const struct checker *checker, struct node *node)
{
    static const struct {
        unsigned rule;
        enum dt id;
    } typed[] = {{RULE_NUM, DT_NUMERIC}, {RULE_BOOL, DT_BOOL},
                 {RULE_TIME, DT_MOMENT}, {RULE_UUID, DT_GUID},
                 {RULE_HEX, DT_IMAGE},   {RULE_CI | RULE_TRIM | RULE_PAD, DT_WSTR}};
    const struct columns *columns = checker->scope->columns;
    char *whole = format("%s.%s", node->qualifier ? node->qualifier : "", node->name);
    node->column =
        columns_find(columns, node->qualifier && columns_has(columns, whole) ? whole : node->name);
    free(whole);
    if (node->column == NO_COLUMN)
        expr_fail(checker->expr, node->at, "%s has no such column; %s", columns->owner,
                  columns_suggest(columns, node->name));
    unsigned flags = checker->scope->rules[node->column].flags;
    for (size_t i = 0; i < COUNT_OF(typed) && node->kind == NODE_COLUMN; i++)
        if (flags & typed[i].rule)
            convert(checker, &node, typed[i].id);
    node->text_rules = flags & (RULE_CI | RULE_TRIM | RULE_PAD);
    return node;
}

static const char *without_namespace(const char *name)
{
    const char *colons = strstr(name, "::");
    return colons ? colons + 2 : name;
}

static void bind_variable(const struct checker *checker, struct node *node)
{
    const struct renames *variables = checker->scope->variables;
    const char *bare = without_namespace(node->name);
    node->kind = NODE_CONSTANT;
    for (size_t i = variables->count; i--;) {
        const char *name = variables->items[i].from;
        if (!strcmp(name, node->name) || !strcmp(name, bare) ||
            !strcmp(without_namespace(name), node->name)) {
            node->constant.text = span_of(variables->items[i].to);
            return;
        }
    }
    if (strcmp(bare, "StartTime") != 0 && strcmp(bare, "ContainerStartTime") != 0)
        expr_fail(checker->expr, node->at,
                  "this variable has no value; give it one with --var NAME=VALUE");
    node->type = type_plain(DT_DBTIMESTAMP);
    node->constant.time = run_started(false);
}

static void check_operator(const struct checker *checker, struct node *node)
{
    switch (node->kind) {
    case NODE_CHOICE:
        require(checker, &node->operands[0], 'b');
        node->type = unify(checker, node, node->operands + 1);
        break;
    case NODE_NEGATE:
    case NODE_INVERT:
        require(checker, &node->operands[0], node->kind == NODE_NEGATE ? 'n' : 'i');
        node->type = node->operands[0]->type;
        if (node->kind == NODE_NEGATE && type_facts[node->type.id].is_unsigned)
            expr_fail(checker->expr, node->at, "an unsigned integer cannot be negated");
        break;
    case NODE_NOT:
    case NODE_AND:
    case NODE_OR:
        for (size_t i = 0; i < node->count; i++)
            require(checker, &node->operands[i], 'b');
        node->type = type_plain(DT_BOOL);
        break;
    case NODE_LESS:
    case NODE_AT_MOST:
    case NODE_GREATER:
    case NODE_AT_LEAST:
        settle_ambiguity(checker, node);
        __attribute__((fallthrough));
    case NODE_EQUAL:
    case NODE_UNEQUAL:
        unify(checker, node, node->operands);
        node->type = type_plain(DT_BOOL);
        break;
    default:
        check_arithmetic(checker, node);
    }
}

static struct node *check(const struct checker *checker, struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        node->operands[i] = check(checker, node->operands[i]);
    if (node->kind == NODE_COLUMN)
        return bind_column(checker, node);
    if (node->kind == NODE_VARIABLE) {
        bind_variable(checker, node);
    } else if (node->kind == NODE_CAST) {
        finish_cast(checker, node);
    } else if (node->kind != NODE_CONSTANT) {
        (node->kind == NODE_CALL ? check_call : check_operator)(checker, node);
        fold(checker, node);
    }
    return node;
}

void expr_bind(struct expr *expr, const struct expr_scope *scope, bool is_condition)
{
    const struct checker checker = {expr, scope, evaluator_new()};
    if (!setjmp(expr->on_mistake)) {
        expr->root = check(&checker, expr->root);
        if (is_condition)
            require(&checker, &expr->root, 'b');
    }
    evaluator_free(checker.evaluator);
}
