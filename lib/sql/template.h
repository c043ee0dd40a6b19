/* Text with named parts, as in "DELETE FROM {table}". */
#ifndef DL_TEMPLATE_H
#define DL_TEMPLATE_H

#include "base/buf.h"

struct part {
    const char *name, *value;
};

struct parts {
    const struct part *items;
    size_t count;
    const struct parts *more; /* searched next; may be NULL */
};

#define PARTS(more, ...)                                                                           \
    (&(struct parts){(const struct part[]){__VA_ARGS__},                                           \
                     COUNT_OF(((const struct part[]){__VA_ARGS__})), more})

/* What is put in is not looked at again, so users' text is safe as a value, though never as a
 * template. A part that is not given ends the process. A NULL template gives "". */
char *fill_template(const char *template, const struct parts *parts);
#define FILL(template, ...) fill_template(template, PARTS(NULL, __VA_ARGS__))
#define FILL_WITH(more, template, ...) fill_template(template, PARTS(more, __VA_ARGS__))

/* Moves *template past its next piece, which is text or else a part. Returns the part's value, or
 * NULL with the text in *text. */
const char *template_next(const char **template, const struct parts *parts, struct span *text);

/* A copy that outlives the block that PARTS was used in. */
const struct parts *parts_keep(const struct parts *parts);

#define ALL_OF(...) join_strings(STRINGS(__VA_ARGS__), " AND ")
#define LIST_OF(...) join_strings(STRINGS(__VA_ARGS__), ", ")

#endif
