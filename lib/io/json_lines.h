#ifndef DL_JSON_LINES_H
#define DL_JSON_LINES_H

#include "io/stream.h"

/* Whether the text starts with a JSON object. Fails if it is JSON, but not one object to a line. */
bool json_lines_is_one(struct stream *text, const char *name);

/* The same lines, with each object's numbers, arrays and inner objects turned into strings of their
 * own spelling. A JSON parser would pass numbers through a double. */
struct stream *json_lines_as_strings(struct stream *text);

#endif
