/* A value goes in only if it is known to come back as the same value. For the common types C knows
 * (sql/fit.h). For the rest, and for all of them where there is no catalog, the database judges:
 * each value is staged as it was given too, and the dialect's typed_loss compares the two. */
#ifndef DL_JUDGE_H
#define DL_JUDGE_H

#include "load/load.h"

/* Between the values in a column of given text. One of these in a value is given as the next byte
 * down, which is as long and means as little. */
#define GIVEN_SEPARATOR '\x1f'

/* Marks the columns to be judged, and sets how many stage columns hold their text. */
void judge_choose_columns(struct load *load);
/* Those columns, as a list that is made from a template with {staged}. */
const char *judge_given_columns(const struct load *load, const char *template);
/* Which of them has a judged column's text. */
size_t judge_given_index(const struct load *load, const struct load_column *column);

/* Where the database cannot judge, C tries a value on each type that its column could have. */
void judge_try_candidates(struct load *load, size_t column, struct span value, uint64_t line);

/* Refuses a staged value that its column would not keep. */
void judge_check(const struct load *load);

#endif
