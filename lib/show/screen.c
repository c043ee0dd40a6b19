#include "show/screen.h"

#include <sys/ioctl.h>

#include "base/text.h"
#include "csv/field.h"
#include "show/spell.h"

enum { USUAL_WIDTH = 80, LEAST_WIDTH = 20 };

static bool wants_colour(const struct output *out)
{
    const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
    return out->is_terminal && !(no_colour && *no_colour) && !(term && !strcmp(term, "dumb"));
}

struct screen screen_new(struct output *out, size_t width)
{
    struct winsize window = {0};
    const char *columns = getenv("COLUMNS");
    if (!width && columns)
        width = strtoull(columns, NULL, 10);
    if (!width && ioctl(out->fd, TIOCGWINSZ, &window) == 0)
        width = window.ws_col ? window.ws_col : USUAL_WIDTH;
    out->ending = NULL;
    return (struct screen){out, width ? MAX(width, LEAST_WIDTH) : SIZE_MAX, wants_colour(out)};
}

struct span screen_spell_field(struct screen *screen, struct span field)
{
    if (!field.size)
        return span_of("NULL");
    struct span value = field_value(field, &screen->scratch);
    if (spell_is_plain(value))
        return value;
    screen->cell.size = 0;
    spell_add_quoted(&screen->cell, value);
    return buf_span(&screen->cell);
}

struct span screen_spell_name(struct screen *screen, const char *name)
{
    screen->cell.size = 0;
    text_add_visible(&screen->cell, span_of(name));
    return buf_span(&screen->cell);
}

/* As much of the start of the text as takes at most `room` columns. */
static struct span fitting_start(struct span text, size_t room)
{
    struct span rest = text;
    for (size_t width = 0; rest.size && (width += text_width(text_first(rest, 1))) <= room;)
        rest = span_from(rest, text_first(rest, 1).size);
    return span_between(text.data, rest.data);
}

void screen_put(struct screen *screen, struct span text, size_t room, enum colour colour)
{
    static const char *const codes[] = {[BOLD] = "\033[1m",
                                        [DIM] = "\033[2m",
                                        [GREEN] = "\033[32m",
                                        [YELLOW] = "\033[33m",
                                        [RED] = "\033[31m"};
    struct buf *out = &screen->out->pending;
    size_t width = text_width(text);
    room = MIN(room, screen->width - MIN(screen->used, screen->width));
    if (!room)
        return;
    bool is_cut = width > room, is_coloured = screen->has_colour && colour != PLAIN;
    if (is_cut) {
        text = fitting_start(text, room - 1);
        width = text_width(text) + 1;
    }
    buf_add_text(out, is_coloured ? codes[colour] : "");
    buf_add_span(out, text);
    buf_add_text(out, is_cut ? "…" : "");
    buf_add_text(out, is_coloured ? "\033[0m" : "");
    screen->used += width;
}

void screen_put_wrapped(struct screen *screen, struct span text, size_t indent, enum colour colour)
{
    while (true) {
        struct span line = fitting_start(text, screen->width - screen->used);
        screen_put(screen, line, SIZE_MAX, colour);
        text = span_from(text, line.size);
        if (!text.size)
            return;
        screen_end_line(screen);
        screen_move_to(screen, indent);
    }
}

void screen_make_room(struct screen *screen, size_t indent, size_t width)
{
    size_t start = MAX(indent, screen->used ? screen->used + SCREEN_GAP : 0);
    if (start > indent && start + width > screen->width) {
        screen_end_line(screen);
        start = indent;
    }
    screen_move_to(screen, start);
}

void screen_say(struct screen *screen, const char *text, enum colour colour)
{
    screen_put(screen, span_of(text), SIZE_MAX, colour);
}

void screen_move_to(struct screen *screen, size_t column)
{
    column = MIN(column, screen->width);
    if (column > screen->used)
        buf_add_repeated(&screen->out->pending, ' ', column - screen->used);
    screen->used = MAX(screen->used, column);
}

void screen_end_line(struct screen *screen)
{
    buf_add_byte(&screen->out->pending, '\n');
    screen->used = 0;
    output_drain(screen->out);
}
