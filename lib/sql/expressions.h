/* The pieces of SQL that checks and changes are both made of. */
#ifndef DL_EXPRESSIONS_H
#define DL_EXPRESSIONS_H

#include "sql/load.h"

typedef bool column_test(const struct load *load, const struct load_column *column);

column_test is_key;
column_test is_updated;  /* an update sets it */
column_test is_historic; /* a change to it opens a new version */

/* The template filled for each column that passes (all, for NULL), with commas between. {0} is the
 * column in the target, {1} in the stage, and {2} its name as a literal. */
const char *column_list(const struct load *load, const char *template, column_test *test);
/* Likewise for every column of the stage, those for old values too. */
const char *stage_column_list(const struct load *load, const char *template);
const char *about_column(const char *template, const struct load *load,
                         const struct load_column *column);

/* A staged key's column, under its rule. */
const char *key_expression(const struct load_column *column, const char *value);
/* x and s have the same key. */
const char *keys_match(const struct load *load);
/* Also, s is one of `ops` (as in "UD"), and x is in scope. */
const char *row_matches(const struct load *load, const char *ops);
const char *staged_as(const char *ops);
/* Some column differs between x and s, or s's old value. "" if no column passes. */
const char *any_differs(const struct load *load, column_test *test, bool from_old);

const char *concatenate(const struct dialect *dialect, const struct strings *parts);
/* Text for a message. {0} and on are expressions; the rest is literal. */
const char *message(const struct load *load, const char *template, const struct strings *values);
/* As in: id = 7 (line 3 of "new.csv"), for a group of staged rows. */
const char *describe_group(const struct load *load);

/* When this load happened, or the user's --as-of, as a literal. */
const char *as_of(const struct load *load);

#endif
