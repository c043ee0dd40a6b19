#include "expr/evaluator.h"

#include "expr/code_page.h"
#include "expr/exact.h"

struct evaluator *evaluator_new(void)
{
    return parallel_alloc(sizeof(struct evaluator));
}

void evaluator_free(struct evaluator *evaluator)
{
    pool_free(&evaluator->strings);
    buf_free(&evaluator->reason);
    buf_free(&evaluator->scratch);
    buf_free(&evaluator->spare);
    code_pages_free(evaluator->code_pages);
    exact_release();
    free(evaluator);
}

bool evaluator_fail(struct evaluator *evaluator, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    evaluator->reason.size = 0;
    buf_printf_list(&evaluator->reason, text, arguments);
    va_end(arguments);
    return false;
}

bool evaluator_fail_digits(struct evaluator *evaluator)
{
    return evaluator_fail(evaluator, "the result has more than %d digits", EXACT_DIGITS);
}

const char *evaluator_reason(struct evaluator *evaluator)
{
    return buf_string(&evaluator->reason);
}

struct span evaluator_keep(struct evaluator *evaluator, struct span text)
{
    return pool_copy(&evaluator->strings, text);
}

char *evaluator_room(struct evaluator *evaluator, size_t size)
{
    if (size <= MAX_RECORD_BYTES && evaluator->strings.bytes <= 2 * MAX_RECORD_BYTES)
        return pool_take(&evaluator->strings, size);
    evaluator_fail(evaluator, "the text would be longer than the limit of %zu MiB",
                   MAX_RECORD_BYTES / MIB);
    return NULL;
}
