/* Where any column can hold any kind of value, as in SQLite, 42 and '42' must stay apart on their
 * way to another table. So there a value is a number if it reads as one, and else text, unless it
 * starts with one of these bytes. Tags never leave the program. */
#ifndef DL_TAGGED_H
#define DL_TAGGED_H

#include "key/number.h"

#define TAG_TEXT '\x01'
#define TAG_BINARY '\x02' /* before \x00ff */

static inline bool is_tagged(struct span value)
{
    return value.size && (*value.data == TAG_TEXT || *value.data == TAG_BINARY);
}

static inline bool reads_as_number(struct span value)
{
    /* Most text starts with a letter that neither Inf nor NaN does. */
    char first = value.size ? (char)(*value.data | ' ') : 'a';
    struct number number;
    return (first < 'a' || first == 'i' || first == 'n') && number_parse(value, &number);
}

#endif
