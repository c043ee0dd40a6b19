/* Writes --insert, --update, --delete and --unchanged, by what the database says each row is. */
#ifndef DL_TABLES_H
#define DL_TABLES_H

#include "sync/sync.h"

/* Once the load is checked, and before it changes anything. */
void tables_write(struct sync *sync);

#endif
