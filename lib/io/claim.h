/* The files that a run uses, so that it never writes over one that it needs. Two names are one file
 * if links lead both to the same place, whether or not anything is there yet. */
#ifndef DL_CLAIM_H
#define DL_CLAIM_H

#include <stdbool.h>

enum claim {
    CLAIM_INPUT,    /* an output may replace it, which happens only once it has been read */
    CLAIM_SOURCE,   /* nothing may: a load is run again from it */
    CLAIM_DATABASE, /* likewise */
    CLAIM_OUTPUT,
    CLAIM_STATS, /* written in place, so it can be nothing else */
};

/* A usage failure if the file has a use that rules this one out. Pipes and devices always pass. */
void claim_path(const char *path, enum claim use);
void claim_descriptor(int fd, const char *name, enum claim use);
/* Whether such a failure was over the CLAIM_STATS file, which must then be left as it was. */
bool claim_refused_stats(void);

/* The absolute path that links lead to, whether or not a file is there. NULL, with errno set, if
 * its folder is missing. */
char *claim_resolve(const char *path);

#endif
