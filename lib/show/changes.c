#include "show/changes.h"

#include <stdio.h>

#include "base/text.h"
#include "show/spell.h"

enum { ARROW_WIDTH = 3, CONTEXT_BYTES = 8 };

struct side {
    struct span field;
    struct buf text;
    enum colour colour;
};

static struct side side_new(struct screen *screen, struct span field, enum colour colour)
{
    struct side side = {field, .colour = field.size ? colour : DIM};
    buf_add_span(&side.text, screen_spell_field(screen, field));
    return side;
}

static bool is_quoted(const struct side *side)
{
    return span_starts_with(buf_span(&side->text), span_of("\""));
}

/* How many bytes to leave out of two long texts, so that both start just before they differ. */
static size_t shared_start(struct screen *screen, struct side *old, struct side *new)
{
    if (!old->field.size || !new->field.size)
        return 0;
    /* Texts can be compared only if they are spelled the same way. */
    if (is_quoted(old) != is_quoted(new)) {
        struct side *plain = is_quoted(old) ? new : old;
        plain->text.size = 0;
        spell_add_quoted(&plain->text, field_value(plain->field, &screen->scratch));
    }
    size_t size = MIN(old->text.size, new->text.size);
    size_t shared = MIN(mismatch_padded(old->text.data, new->text.data, size), size);
    if (shared <= 2 * (size_t)CONTEXT_BYTES)
        return 0;
    return text_prefix(buf_span(&old->text), shared - CONTEXT_BYTES).size;
}

static void put_side(struct screen *screen, const struct side *side, size_t skipped_bytes)
{
    if (skipped_bytes)
        screen_say(screen, "…", DIM);
    screen_put(screen, span_from(buf_span(&side->text), skipped_bytes), SIZE_MAX, side->colour);
}

static void put_change(const struct view *view, struct screen *screen, size_t column, size_t indent)
{
    const char *name = view->items[column].name;
    struct side old = side_new(screen, view_old_value(view, column), RED);
    struct side new = side_new(screen, view_value(view, column), GREEN);
    size_t old_width = text_width(buf_span(&old.text)), new_width = text_width(buf_span(&new.text));
    size_t values_width = old_width + ARROW_WIDTH + new_width;
    screen_make_room(screen, indent,
                     text_width(screen_spell_name(screen, name)) + strlen(": ") + values_width);
    screen_put(screen, screen_spell_name(screen, name), screen->width / 3, BOLD);
    screen_say(screen, ": ", PLAIN);

    size_t values_start = screen->used;
    bool is_too_long = values_start + MAX(old_width, new_width) > screen->width;
    size_t skipped_bytes = is_too_long ? shared_start(screen, &old, &new) : 0;
    put_side(screen, &old, skipped_bytes);
    if (values_start + values_width > screen->width) {
        screen_end_line(screen);
        screen_move_to(screen, MAX(values_start, ARROW_WIDTH) - ARROW_WIDTH);
    }
    screen_say(screen, " → ", PLAIN);
    put_side(screen, &new, skipped_bytes);
    buf_free(&old.text);
    buf_free(&new.text);
}

void changes_put(const struct view *view, struct screen *screen, size_t indent)
{
    for (size_t i = 0; i < view->count; i++)
        if (view->items[i].is_changed)
            put_change(view, screen, i, indent);
    size_t others = view_unselected_changes(view);
    if (others) {
        char note[64];
        snprintf(note, sizeof note, "(%zu other column%s changed)", others, others > 1 ? "s" : "");
        screen_make_room(screen, indent, strlen(note));
        screen_say(screen, note, DIM);
    }
}
