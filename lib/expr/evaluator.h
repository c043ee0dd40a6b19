/* One thread's working memory, and the reason why its last row failed. */
#ifndef DL_EVALUATOR_H
#define DL_EVALUATOR_H

#include "base/pool.h"
#include "expr/expr.h"

struct evaluator {
    const struct fields *row;
    struct pool strings; /* emptied for each row */
    struct buf reason, scratch, spare;
    struct code_page *code_pages;
};

/* Sets the reason, and returns false. */
bool evaluator_fail(struct evaluator *evaluator, const char *text, ...) PRINTF_LIKE(2, 3);
/* The same, for a decimal that is too long. */
bool evaluator_fail_digits(struct evaluator *evaluator);
/* A copy that lasts for the row. */
struct span evaluator_keep(struct evaluator *evaluator, struct span text);
/* Room for a result that lasts for the row, or NULL, with the reason set, if that is too much. */
char *evaluator_room(struct evaluator *evaluator, size_t size);

#endif
