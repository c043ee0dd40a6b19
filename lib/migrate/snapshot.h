/* The source's rows for every table of a plan, read once and kept on disk for all the targets. */
#ifndef DL_SNAPSHOT_H
#define DL_SNAPSHOT_H

#include "migrate/migrate.h"

/* Each fills in the extract of every sync. The first reads all the tables in one transaction. */
void snapshot_of_database(struct migration *migration);
/* From files named after the tables, or as the plan says. */
void snapshot_of_folder(struct migration *migration, const char *folder);
/* In place of the first, for one target's process: nothing is kept, and each table is read
 * as it is loaded. See struct extract. */
void snapshot_live(const struct migration *migration, bool *outgrew_design);

#endif
