/* The members of a zip archive, found from the directory at its end, so that a cut one is refused
 * before any is read. Damage ends the process. */
#ifndef DL_ZIP_H
#define DL_ZIP_H

#include "io/spool.h"

bool zip_is_one(struct stream *bytes);
/* Takes over the spool. */
struct zip *zip_open(struct spool spool, const char *name);
/* The next member's bytes, and its name for messages; NULL after the last. Folders and tools' notes
 * are passed over. Close each stream before asking for the next. */
struct stream *zip_next(struct zip *zip, const char **name);
void zip_close(struct zip *zip);

#endif
