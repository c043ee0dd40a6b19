/* Keeps --date-format to the source, where the format would also read the target's ISO dates, and
 * read them wrongly: under %Y-%d-%m, an exported 2024-03-04 would be the third of April. See
 * instant_format_misreads_iso.
 *
 * Each of these reads `from` and respells the columns that are flagged. Lines are kept. The new
 * reader has no `input` of its own, so look at, set up and close `from`. */
#ifndef DL_DATES_H
#define DL_DATES_H

#include "csv/reader.h"

/* For a source: its dates come in ISO 8601, and must not be read by the format again. Values that
 * do not read are left alone. */
struct reader *dates_as_iso(struct reader *from, const bool *columns, const char *format);

/* For a target whose rows go into a stream beside the source's. A date that the format would
 * misread comes in ISO 8601's basic form, 20240304, so that it is read rightly by every later
 * stage, with the format or without. A date that only the format reads ends the process. */
struct reader *dates_kept_from_format(struct reader *from, const bool *columns, const char *format);

#endif
