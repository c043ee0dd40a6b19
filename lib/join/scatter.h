/* Deals a table's rows into files by key, so that equal keys land in the same one anywhere. */
#ifndef DL_SCATTER_H
#define DL_SCATTER_H

#include "base/resources.h"
#include "io/output.h"
#include "join/join.h"

enum { SCATTER_MOST_PARTS = 4096 };

/* The path of one part in a folder of them. */
static inline const char *part_path(const char *folder, size_t number)
{
    return format("%s/part-%05zu.csv", folder, number);
}

struct output **scatter_open(const char *folder, size_t count);
/* Writes the rows, and no header. */
void scatter(const struct side *table, struct output **parts, size_t count,
             const struct resources *resources);

#endif
