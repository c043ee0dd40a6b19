/* The language's functions. */
#ifndef DL_FUNCTION_H
#define DL_FUNCTION_H

#include "expr/node.h"

struct call {
    const struct node *node;
    struct evaluator *evaluator;
    struct value arguments[MOST_OPERANDS];
    struct value *result; /* starts as zero */
};

struct function {
    const char *name;
    /* A letter for each: s text, i integer, n number, r float, d date, p part of a date, a
     * anything, l text or bytes; == for two that are brought to one type. */
    const char *parameters;
    enum dt result; /* DT_UNTYPED for that of the first argument */
    bool (*run)(struct call *call);
    bool takes_null; /* otherwise a NULL argument gives NULL */
};

/* Each list ends with a NULL name. */
extern const struct function number_functions[], text_functions[], time_functions[];

/* NULL if there is none. */
const struct function *function_named(const char *name);

/* Negative if there is none. */
int date_part_named(struct span name);
/* One reading of the clock serves the whole run, so that every row gets the same. */
struct instant run_started(bool in_utc);

static inline bool give_integer(struct call *call, wide_int value)
{
    call->result->exact = (struct exact){value, 0};
    return true;
}

/* An integer argument that must be at least `least`; larger ones are capped. */
bool take_count(struct call *call, size_t index, int least, size_t *count);

#endif
