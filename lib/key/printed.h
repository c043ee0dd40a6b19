/* How databases print JSON and arrays. A value whose printed form is what a table holds is surely
 * unchanged, so these spare the database the question; where they give up, it is asked. */
#ifndef DL_PRINTED_H
#define DL_PRINTED_H

#include "base/buf.h"

/* PRINTING_KEY_TWICE is for JSON in which an object repeats a key. */
enum printing { PRINTING_DONE, PRINTING_GAVE_UP, PRINTING_KEY_TWICE };

/* Appends JSON as jsonb and MySQL print it: a space after each comma and colon, and keys in order
 * of length and then of bytes. Numbers stay as they are spelled. */
enum printing printed_add_json(struct buf *out, struct span json);
/* Appends a PostgreSQL array with no space and no quotes that it does not need. */
enum printing printed_add_array(struct buf *out, struct span array);

#endif
