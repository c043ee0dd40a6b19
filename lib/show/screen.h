/* Text for a person at a terminal. Data is shown, and never obeyed. */
#ifndef DL_SCREEN_H
#define DL_SCREEN_H

#include "delta/op.h"
#include "io/output.h"

enum colour { PLAIN, BOLD, DIM, GREEN, YELLOW, RED };
enum { SCREEN_GAP = 2 }; /* between two things on a line */

struct screen {
    struct output *out;
    size_t width; /* SIZE_MAX if there is no limit */
    bool has_colour;
    size_t used; /* of the current line */
    struct buf cell, scratch;
};

/* `width` is 0 for the terminal's own. */
struct screen screen_new(struct output *out, size_t width);

static inline enum colour colour_of(enum op op)
{
    return op == OP_INSERT ? GREEN : op == OP_UPDATE ? YELLOW : op == OP_DELETE ? RED : PLAIN;
}

/* A field as it is shown: NULL, or as spell.h has it. The result lasts until the next call. */
struct span screen_spell_field(struct screen *screen, struct span field);
struct span screen_spell_name(struct screen *screen, const char *name);

/* Writes text that has been spelled, cut to `room` columns with an ellipsis. */
void screen_put(struct screen *screen, struct span text, size_t room, enum colour colour);
/* Writes all of it, on as many lines as it takes. `indent` is at most half of the screen. */
void screen_put_wrapped(struct screen *screen, struct span text, size_t indent, enum colour colour);
/* Moves past a gap, or to `indent` on a new line if `width` more columns would not fit there. */
void screen_make_room(struct screen *screen, size_t indent, size_t width);
void screen_say(struct screen *screen, const char *text, enum colour colour);
void screen_move_to(struct screen *screen, size_t column);
void screen_end_line(struct screen *screen);

#endif
