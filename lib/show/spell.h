/* How a value is written for a person, in the terminal and on the page, so that nothing in it is
 * unseen and it cannot be taken for NULL.
 *
 *   Ann                      Ann
 *   the empty string         ""
 *   two double quotes        "\"\""
 *   a, no-break space, b     "a\u00a0b"
 *   e, combining acute       "e\u0301" */
#ifndef DL_SHOW_SPELL_H
#define DL_SHOW_SPELL_H

#include "base/buf.h"

/* Whether the value can be shown as it is. */
bool spell_is_plain(struct span value);
/* Appends the value in double quotes, with backslash escapes. */
void spell_add_quoted(struct buf *out, struct span value);

#endif
