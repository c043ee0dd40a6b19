/* Turns whole records in a form that the scanner does not read into one that it does: fixed widths,
 * escapes, or spaces after the delimiters. */
#ifndef DL_RECAST_H
#define DL_RECAST_H

#include "csv/irregular.h"

/* All zeroes is a new one. */
struct recast {
    struct buf text;
    struct syntax syntax;    /* of `text` */
    enum record_fault fault; /* of the record that `text` stops before */
    struct {
        size_t *items;
        size_t count, capacity;
    } added_lines; /* the lines of `text`, from 0, that end only because an escape said so */
};

static inline bool recast_is_needed(const struct syntax *syntax)
{
    return syntax->widths || syntax->escape || syntax->is_spaced;
}

/* Replaces the last result, and points *text, which must be padded, at the new one. Returns the
 * syntax that it is then in. Text that needs no recasting stays as it is. */
const struct syntax *recast_records(struct recast *recast, struct span *text,
                                    const struct syntax *syntax);
/* The line of the original that a line of the result lies in. */
size_t recast_original_line(const struct recast *recast, size_t line);
void recast_free(struct recast *recast);

/* The three forms, for recast_records. */
void recast_fixed(struct recast *recast, struct span text, const struct syntax *syntax);
void recast_escaped(struct recast *recast, struct span text, const struct syntax *syntax);
void recast_spaced(struct recast *recast, struct span text, const struct syntax *syntax);

#endif
