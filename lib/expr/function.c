#include "expr/function.h"

static bool is_null(struct call *call)
{
    call->result->truth = call->arguments[0].is_null;
    return true;
}

static bool replace_null(struct call *call)
{
    *call->result = call->arguments[call->arguments[0].is_null];
    return true;
}

static bool differs(struct call *call)
{
    struct value a = call->arguments[0], b = call->arguments[1];
    int order = a.is_null != b.is_null;
    bool compared =
        a.is_null || b.is_null || values_compare(call->node, &a, &b, call->evaluator, &order);
    call->result->truth = order;
    return compared;
}

static const struct function null_functions[] = {
    {"ISNULL", "a", DT_BOOL, is_null, true},
    {"REPLACENULL", "==", DT_UNTYPED, replace_null, true},
    {"DIFFERS", "==", DT_BOOL, differs, true},
    {0},
};

const struct function *function_named(const char *name)
{
    const struct function *lists[] = {null_functions, number_functions, text_functions,
                                      time_functions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct function *function = lists[i]; function->name; function++)
            if (strcasecmp(function->name, name) == 0)
                return function;
    return NULL;
}

bool take_count(struct call *call, size_t index, int least, size_t *count)
{
    wide_int value = call->arguments[index].exact.digits;
    *count = (size_t)MIN(value, INT32_MAX);
    return value >= least ||
           evaluator_fail(call->evaluator, "argument %zu of %s must be at least %d", index + 1,
                          call->node->function->name, least);
}
