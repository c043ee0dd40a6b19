/* Rows are known by one line number, which keeps rising across the files of an input that has many.
 * This turns such a number back into a file and its own line. Any thread may use it. */
#ifndef DL_LOCATION_H
#define DL_LOCATION_H

#include "base/span.h"

struct location {
    const char *file; /* as messages name it; the input's own name if it is one plain file */
    uint64_t line;
};

/* The input's lines after `lines_before` are those of `file`. Call in rising order. */
void location_add_file(const char *input, const char *file, uint64_t lines_before);

/* `input` is a reader's name. */
struct location location_of(const char *input, uint64_t line);

/* As in: "a.csv", line 3. The caller may free it. */
char *location_text(const char *input, uint64_t line);
/* As in: line 3 of "a.csv". */
char *location_phrase(const char *input, uint64_t line);
/* For a message about the line `here`: just "line 3", unless it is in another file. */
char *location_text_beside(const char *input, uint64_t line, uint64_t here);
/* A message that may have "line 3 of INPUT" or "INPUT, line 3", with each such place as its own
 * file has it. For text from SQL, which knows only the one number. */
const char *location_restate(const char *message);

#endif
