/* Keeps --date-format to the source, where the format would also read the target's ISO dates, and
 * read them wrongly: under %Y-%d-%m, an exported 2024-03-04 would be the third of April. See
 * instant_format_misreads_iso.
 *
 * Each of these reads `from` and respells some of its columns. Lines are kept. The new
 * reader has no `input` of its own, so look at, set up and close `from`. */
#ifndef DL_DATES_H
#define DL_DATES_H

#include "key/key.h"

/* For a source: the flagged columns come in ISO 8601, and must not be read by the format again.
 * Values that do not read are left alone. */
struct reader *dates_as_iso(struct reader *from, const bool *columns, const char *format);

/* For a target whose rows go into a stream beside the source's. A date that the format would
 * misread comes with slashes, as 2024/03/04, so that it is read rightly by every later
 * stage, with the format or without. A date that only the format reads ends the process.
 *
 * `target` is the last of the reader's columns, or all of them, and those with the time rule are
 * the ones respelled. Returns `from` itself if nothing could be misread. */
struct reader *dates_kept_from_format(struct reader *from, const struct columns *target,
                                      const struct rules *rules);

#endif
