/* The pieces of SQL that checks and changes are both made of. */
#ifndef DL_EXPRESSIONS_H
#define DL_EXPRESSIONS_H

#include "load/facts.h"
#include "load/load.h"

/* What a staged row is for. */
#define STAGED_INSERT "I"
#define STAGED_UPDATE "U"
#define STAGED_DELETE "D"
#define STAGED_UPSERT "M"
#define STAGED_NOTHING "N"
/* These are worked out in the database. */
#define STAGED_REVIVAL "R" /* an insert that reopens a soft-deleted row, or an empty version */
#define STAGED_VERSION "V" /* an update that closes the current row and opens another */
#define STAGED_FILL "F"    /* the real values for a placeholder */
#define STAGED_NEW STAGED_INSERT STAGED_REVIVAL
#define STAGED_WRITTEN STAGED_INSERT STAGED_UPDATE STAGED_REVIVAL STAGED_VERSION STAGED_FILL
#define STAGED_PARKED "1234" /* an insert, an update, a revival or a fill; see set_aside_park */
/* These are for reconcile.h. */
#define STAGED_INSERT_LEFT_OUT "J"
#define STAGED_DELETE_LEFT_OUT "G"
#define STAGED_RESPELLED "S"
#define STAGED_CANCELLED "X"

/* Fills a template from the load's own parts, and these. */
#define SQL(load, template, ...) FILL_WITH((load)->parts, template, __VA_ARGS__)

bool load_applies_deletes(const struct load_settings *settings);
bool may_insert(const struct load *load);
bool may_update(const struct load *load);
bool may_write(const struct load *load); /* either of those */
/* Whether a delete only marks or closes its row. */
bool keeps_deleted_rows(const struct load *load);
/* Whether some staged keys' rows are to be taken out of the table. */
bool removes_staged_keys(const struct load *load);
/* Whether the catalog shows that no key can be on two rows. */
bool key_is_enforced(const struct load *load);
bool refers_to_itself(const struct load *load);
/* Whether its foreign keys are switched off while rows go in, and checked afterwards. */
bool suspends_references(const struct load *load);
/* Whether bad rows are set aside, and the rest loaded. */
bool sets_rows_aside(const struct load *load);
/* What a row is rejected as, if the database refuses one of its values. */
enum reject_kind bad_value_kind(const struct load *load);
/* The load's column of that name in the catalog, if every written row takes its staged value. */
const struct load_column *written_column(const struct load *load, const char *name);

typedef bool column_test(const struct load *load, const struct load_column *column);

column_test is_key;
column_test is_fixed;
column_test needs_the_database; /* to say whether a value fits it */
column_test is_updated;         /* an update sets it */
column_test is_filled;          /* it is set in a placeholder, even if it is kept */
column_test is_compared;        /* and a change to it is a reason to update */
column_test is_historic;        /* a change to it opens a new version */

/* The template filled for each column that passes (all, for NULL), with commas between. It may use
 * {column}, {staged}, {assigned} and {name_literal}. */
const char *column_list(const struct load *load, const char *template, column_test *test);
/* Likewise for every column of the stage, with `old_template` for those that hold old values. */
const char *stage_column_list(const struct load *load, const char *template,
                              const char *old_template);

/* Likewise, by one of the dialect's typed_ questions, with two such templates for its pieces. */
const char *columns_composed(const struct load *load, const char *question, const char *first,
                             const char *second, column_test *test);

/* x and s have the same key. */
const char *keys_match(const struct load *load);
/* The rows s and `alias` have the same staged key, spelled alike. */
const char *staged_keys_match(const struct load *load, const char *alias);
/* Also, s is one of `ops` (as in "UD"), and x is in scope. */
const char *row_matches(const struct load *load, const char *ops);
/* As in 'U', 'D'. */
const char *roles_as_literals(const char *ops);
/* s is one of `ops`. */
const char *staged_as(const char *ops);
/* That, or x meets --where; "" if there is no --where. */
const char *is_chosen_or_staged_as(const struct load *load, const char *ops);
/* After an outer join from s: there is an x. */
const char *is_matched(const struct load *load);
/* What follows FROM, for the pairs of s and x that meet the condition. */
const char *joined_on(const struct load *load, const char *condition);
const char *exists_in_table(const struct load *load, const char *condition);
/* What follows FROM, for all the rows that the load is about. */
const char *rows_in_extent(const struct load *load);
/* Some column differs between x and s, or s's old value. "" if no column passes. */
const char *any_differs(const struct load *load, column_test *test, bool from_old);

/* A staged key's columns under their rules, to group by; and the same as a select list. */
const char *key_groups(const struct load *load);
const char *key_selection(const struct load *load);

/* One of the typed_ questions, with {may_round} and {may_truncate} filled in. */
const char *with_allowances(const struct load *load, const char *question);

#endif
