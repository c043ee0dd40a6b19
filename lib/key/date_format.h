/* strptime(3) reads some conversions and then drops what they said, so that two different times
 * pass for one. A format that has any is refused. */
#ifndef DL_DATE_FORMAT_H
#define DL_DATE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

/* False if it describes only a time of day. */
bool date_format_has_date(const char *date_format);
/* If it starts with numbers that nothing parts, as %d%m%Y does, how many digits they have; else 0.
 * With fewer, strptime would guess which number is short. */
size_t date_format_leading_digits(const char *date_format);
/* What is wrong with the format, and what to do; NULL if every part of it counts. */
const char *date_format_flaw(const char *date_format);

#endif
