/* Turns the library's failures into a jump back to the fuzzer; the linker wraps them. */
#include <setjmp.h>
#include <stdnoreturn.h>

#include "base/buf.h"

static jmp_buf on_failure;

#define SURVIVE(name)                                                                              \
    noreturn void survive_##name(void) __asm__("__wrap_" #name);                                   \
    noreturn void survive_##name(void)                                                             \
    {                                                                                              \
        longjmp(on_failure, 1);                                                                    \
    }

SURVIVE(fail)
SURVIVE(fail_at)
SURVIVE(fail_usage)

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

static struct buf padded_copy(const uint8_t *data, size_t size)
{
    struct buf copy = {0};
    buf_add(&copy, data, size);
    buf_string(&copy);
    return copy;
}
