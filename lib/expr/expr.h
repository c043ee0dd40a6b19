/* The SSIS expression language. See deltaload-expressions(7). */
#ifndef DL_EXPR_H
#define DL_EXPR_H

#include "key/key.h"

/* What an expression may refer to. */
struct expr_scope {
    const struct columns *columns;
    const struct rule *rules; /* per column */
    const struct renames *variables;
    const char *date_format;
};

/* Never NULL; see expr_mistake. */
struct expr *expr_parse(const char *text);
void expr_free(struct expr *expr);
/* Appends the names of the columns that it uses. */
void expr_list_columns(const struct expr *expr, struct strings *names);
/* Resolves names and checks types. A condition must be Boolean. */
void expr_bind(struct expr *expr, const struct expr_scope *scope, bool is_condition);
/* NULL, or what parsing or binding found wrong, with a caret under the place. */
const char *expr_mistake(const struct expr *expr);

/* One thread's working memory. */
struct evaluator *evaluator_new(void);
void evaluator_free(struct evaluator *evaluator);
/* Why the last evaluation failed. */
const char *evaluator_reason(struct evaluator *evaluator);

/* These return false if the row cannot be evaluated. */
bool expr_write(const struct expr *expr, const struct fields *row, struct evaluator *evaluator,
                struct buf *field);
/* A condition that is NULL fails. */
bool expr_test(const struct expr *expr, const struct fields *row, struct evaluator *evaluator,
               bool *holds);

#endif
