/* A date as people write it, with or without a time: 23.11.2024, 1/13/2027 3:04:05 PM,
 * Fri, 1 Mar 2024, March 1, 2024, 01MAR2024 or 2024.03.01; or a time alone, as in 3:04 PM. */
#ifndef DL_LOCAL_DATE_H
#define DL_LOCAL_DATE_H

#include "base/span.h"

struct date_piece {
    struct span text;
    int value;
    bool is_name;
};

/* Which piece is which. */
struct date_order {
    uint8_t year, month, day;
};

struct local_date {
    struct span text, time;
    struct date_piece weekday, pieces[3];
    bool has_date, has_half_day;
};

/* False if the text does not have that shape. It must be padded. */
bool local_date_split(struct span text, struct local_date *date);
/* The order of its pieces; `is_month_first` counts only if they leave it open. */
struct date_order local_date_order(const struct local_date *date, bool is_month_first);
/* Writes it in ISO 8601, and returns the end; NULL if there is no such date. A year of two digits
 * is taken to be in this century. */
char *local_date_put(char *to, const struct local_date *date, struct date_order order);
/* All of the above, quickly, for a date with the digits of 23.11.2024. NULL for any other. */
char *local_date_put_usual(char *to, struct span text, bool is_month_first);
/* The --date-format that reads it so. The caller frees it. */
char *local_date_format(const struct local_date *date, struct date_order order);

#endif
