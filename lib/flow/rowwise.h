/* What deriving and splitting by condition share: expressions over each row, on several threads,
 * with a place for the rows that fail. */
#ifndef DL_ROWWISE_H
#define DL_ROWWISE_H

#include "csv/marked.h"
#include "expr/expr.h"

/* The name of the counter of rejected rows. */
#define ROWWISE_REJECTED "rejected"

struct named_expr {
    const char *name;  /* of the column or output */
    const char *label; /* for messages */
    struct expr *expr;
};

struct named_exprs {
    struct named_expr *items;
    size_t count, capacity;
};

/* Parses one more; a mistake is a usage error. `name` may be NULL. */
void named_exprs_add(struct named_exprs *list, const char *option, const char *name,
                     const char *text);
void named_exprs_list_columns(const struct named_exprs *list, struct strings *names);

struct rowwise_settings {
    const struct rules *rules;
    struct renames variables;
    struct output *rejects; /* if NULL, a row that fails ends the process */
    bool is_unmarked;       /* tables do not get PARTIAL_MARK */
    const char *temp_dir;
    size_t threads;
};

void named_exprs_bind(const struct named_exprs *list, const struct reader *reader,
                      const struct rowwise_settings *settings, bool are_conditions);

/* One thread's state. */
struct rowwise_worker {
    struct block *block;
    size_t row;
    struct fields fields; /* of that row */
    struct evaluator *evaluator;
    struct buf *pending; /* per output */
    uint64_t *counts;    /* per counter */
    struct buf rejected;
    uint64_t rejections;
    size_t number;
};

struct rowwise {
    const struct rowwise_settings *settings;
    struct marked *outputs;
    uint64_t **counters;
    size_t output_count, counter_count;
    /* Handles the worker's row. Returns the expression that failed, having left nothing pending. */
    const struct named_expr *(*handle)(void *context, struct rowwise_worker *worker);
    void *context;
    /* Optional: whether the worker's counts show a row that was set aside from this output. */
    bool (*sets_aside)(void *context, const struct rowwise_worker *worker, size_t output);
};

/* A table among the outputs, which is marked if a row is rejected or otherwise set aside. */
struct marked rowwise_table(const struct rowwise_settings *settings, struct output *out,
                            struct strings names, bool may_set_aside);
void rowwise_run(const struct rowwise *job, struct reader *reader);

#endif
