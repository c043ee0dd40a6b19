/* Classes of ASCII bytes. Unlike those in ctype.h they take any char, and cost no call. */
#ifndef DL_ASCII_H
#define DL_ASCII_H

#include "base/span.h"

static inline bool ascii_is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

static inline bool ascii_is_letter(char byte)
{
    return (unsigned char)((byte | ' ') - 'a') < 26;
}

/* False for an empty text. */
static inline bool ascii_is_all_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

#endif
