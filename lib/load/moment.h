/* The times that a load writes of its own: when a version begins or ends, or a row was deleted.
 *
 * They are in UTC, and cut to what the column keeps. A database would round them up, and a version
 * that was closed just now would then still look current. */
#ifndef DL_MOMENT_H
#define DL_MOMENT_H

#include "key/instant.h"
#include "load/scope.h"

/* The user's --as-of, or else the time of the first call. */
struct instant moment_as_of(const struct scope *scope);
/* The later of that and now. A version that ends after it is current. */
struct instant moment_horizon(const struct scope *scope);

/* An expression for the time, spelled for `column`, and no finer than `partner`, which may be NULL,
 * can keep it either. */
const char *moment_spell(const struct dialect *dialect, const struct parts *table,
                         struct instant time, const char *column, const char *partner);
/* Asks for that. Without a table, the answer is just a literal. */
const char *moment_ask(struct steps *steps, const struct parts *table, struct instant time,
                       const char *column, const char *partner);
/* What a current version ends at. */
const char *moment_ask_open_end(struct steps *steps, const struct parts *table,
                                const struct scope *scope);
/* The text `value`, as the column's type where the database would not convert it by itself. */
const char *moment_typed(struct steps *steps, const struct parts *table, const char *column,
                         const char *value);

#endif
