/* strptime(3) reads some conversions and then drops what they said, so that two different times
 * pass for one. A format that has any is refused. */
#ifndef DL_DATE_FORMAT_H
#define DL_DATE_FORMAT_H

#include <stdbool.h>

/* False if it describes only a time of day. */
bool date_format_has_date(const char *date_format);
/* What is wrong with the format, and what to do; NULL if every part of it counts. */
const char *date_format_flaw(const char *date_format);

#endif
