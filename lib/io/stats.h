/* A run's counts: one JSON object for --stats, on failure too, and one line on a terminal. */
#ifndef DL_STATS_H
#define DL_STATS_H

#include "base/alloc.h"

/* `path` may be NULL. An earlier report is emptied now, so that a killed run leaves no stale
 * success. Other contents stay until the end, since the file may yet turn out to be an input; and
 * if one of `arguments` names it or its folder, a failure leaves it alone. */
void stats_open(const char *path, const struct strings *arguments);
/* A counter that starts at zero; the same name gives the same counter. */
uint64_t *stats_counter(const char *name);
/* Whether the report has a member of its own by this name, which no counter may take. */
bool stats_reserves(const char *name);
/* Adds members to the JSON object, each after a comma. */
void stats_add_json(const char *members);
/* Adds a text to a list in the JSON object, unless it is there already. Any thread may. */
void stats_add_to_list(const char *list, const char *text);
#define STATS_SETTLED "settled_options"
#define STATS_MISSING "missing_columns"
#define STATS_SKIPPED "skipped_headers"
/* The counts in words, as in "2 insert, 1 update". */
char *stats_summary(void);
/* Before a commit: fails unless the report can be written. Until stats_finish a named file says
 * that the outcome is unknown, which is what a killed run leaves. */
void stats_prepare(void);
void stats_finish(void);

#endif
