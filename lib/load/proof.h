/* Proves a table's end state before the commit, where something other than our own statements could
 * have changed it: a trigger, a rule, a policy, a view, or a foreign key's action.
 *
 * Every row that the delta names must then be there, or be gone. Where other rows could be reached,
 * an image of each is kept beforehand and must be found again, and the table must have just the
 * number of rows that was planned. Elsewhere the table is not read. */
#ifndef DL_PROOF_H
#define DL_PROOF_H

#include "load/load.h"

/* Whether it is known, now, that an insert does nothing else. */
bool proof_inserts_are_plain(const struct load *load);

/* Before any change: asks what could reach each table. */
void proofs_ask(struct load **loads, size_t count);
/* The answer: not 0 if rows that the delta does not name could change. */
const char *proof_is_reached(const struct load *load);
/* Where steps are run: whether any of the loads runs code of the user's; and whether some other
 * table has a policy, or the like, that could keep rows from us. */
bool proof_has_code(const struct load *load);
bool proof_may_hide_rows(const struct load *load, struct table_name table);
/* Keeps the images of the rows that a reload does not clear, or that the delta does not name. */
void proof_keep_bystanders(struct load *load);
/* After changes_plan: likewise for the rows that are to be updated. */
void proof_keep_updated(struct load *load);
/* Checks that say which staged row breaks a foreign key. */
struct strings proof_of_references(const struct load *load);
/* Those, where the database was told not to check. */
void proof_check_references(const struct load *load);
void proof_check_scope(const struct load *load);
void proof_check(struct load *load);

#endif
