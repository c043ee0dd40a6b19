/* UTF-8 text, by way of libunistring. */
#ifndef DL_TEXT_H
#define DL_TEXT_H

#include "base/buf.h"

/* The first byte that is not UTF-8, or NULL. */
const char *text_find_invalid(struct span text);
/* At most `bytes` of the text, ending between characters. */
struct span text_prefix(struct span text, size_t bytes);
/* The first `count` characters, or all of them. */
struct span text_first(struct span text, size_t count);
/* Its length as SQL Server and SSIS count it: a character of four bytes is two. */
size_t text_utf16_units(struct span text);
/* The terminal columns that it takes. */
size_t text_width(struct span text);
/* Appends the text under Unicode case folding. */
void text_add_folded(struct buf *out, struct span text);
/* Appends the text with control characters and stray bytes spelled out, as in \n or \x1b. */
void text_add_visible(struct buf *out, struct span text);
/* Likewise, in double quotes, and shortened if it is long. */
void text_add_quoted(struct buf *out, struct span text);
/* Appends the text as one word for a shell, in single quotes if it needs them. */
void text_add_shell_word(struct buf *out, const char *text);
/* Appends a JSON string that is also safe inside an HTML script element. */
void text_add_json(struct buf *out, struct span text);
/* Spells one byte for a JSON string, into at least 6 bytes; returns the end. */
char *text_put_json_byte(char *to, char byte);

#endif
