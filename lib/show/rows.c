/* Rows in aligned columns. The widths come from the first block, so that it can be shown at once.
 *
 *   _op     id  name  city                         _op     id  name  city
 *   insert  2   Bo    Oslo                         insert  2   Bo    Oslo
 *   update  1   name: Anne → Ann                   update  1   Ann   Rome  name: Anne → Ann
 *
 * The columns that say which row it is are never cut or left out. They are the key's, as on the
 * left, or all of them where no key was named, as on the right. A row in which they do not fit the
 * screen is wrapped, as "name: value" pairs. */
#include "base/text.h"
#include "show/changes.h"
#include "show/show.h"

enum { NARROWEST = 9, WIDEST = 60, SAMPLE = 1000 };

struct grid {
    struct view *view;
    struct pick *pick;
    struct screen *screen;
    size_t whole; /* how many columns, from the first, are never cut */
    size_t shown; /* how many, from the first, fit the screen */
    size_t spare; /* the width that is left over, for cells that are wider than their column */
    size_t label_width, *widths;
    bool is_wrapped; /* the whole columns are too wide for there to be a grid */
};

/* How many of `count` columns get a cell. A row with a key and changes is folded to just those. */
static size_t unfolded(const struct view *view, size_t count)
{
    bool is_folded = view->key_count && !view->has_selection && view->changes;
    return is_folded ? view->key_count : count;
}

static void measure_row(struct grid *it)
{
    const struct view *view = it->view;
    if (view->label.size)
        it->label_width = MAX(it->label_width, MIN(text_width(view->label), WIDEST) + SCREEN_GAP);
    for (size_t i = 0, count = unfolded(view, view->count); i < count; i++) {
        size_t width = text_width(screen_spell_field(it->screen, view_value(view, i)));
        it->widths[i] = MAX(it->widths[i], MIN(width, WIDEST));
    }
}

/* Reads up to the first block with a picked row, and measures it. False if there is none. */
static bool measure(struct grid *it, size_t most_rows)
{
    struct view *view = it->view;
    it->label_width = view->kind == STREAM_TABLE ? 0 : strlen("source") + SCREEN_GAP;
    for (size_t i = 0; i < view->count; i++)
        it->widths[i] = text_width(screen_spell_name(it->screen, view->items[i].name));
    size_t measured = 0;
    while (most_rows && !measured && view_next_block(view))
        for (size_t row = 0; row < block_rows(&view->block) && measured < most_rows; row++) {
            view_select_row(view, row);
            if (pick_row(it->pick)) {
                measure_row(it);
                measured++;
            }
        }
    return measured;
}

static size_t narrowed(const struct grid *it, size_t column, size_t most)
{
    return column < it->whole ? it->widths[column] : MIN(it->widths[column], most);
}

static size_t total_width(const struct grid *it, size_t most)
{
    size_t total = it->label_width;
    for (size_t i = 0; i < it->shown; i++)
        total += narrowed(it, i, most) + SCREEN_GAP;
    return total - SCREEN_GAP;
}

/* Narrows the widest columns, and then leaves out the last ones. */
static void fit(struct grid *it)
{
    size_t most = WIDEST, width = it->screen->width;
    it->shown = MAX(it->whole, 1);
    size_t least = total_width(it, NARROWEST);
    it->is_wrapped = it->whole && least > width;
    while (it->shown < it->view->count &&
           (least += SCREEN_GAP + narrowed(it, it->shown, NARROWEST)) <= width)
        it->shown++;
    while (most > NARROWEST && total_width(it, most) > width)
        most--;
    for (size_t i = 0; i < it->shown; i++)
        it->widths[i] = narrowed(it, i, most);
    it->spare = most < WIDEST ? 0 : width - MIN(total_width(it, SIZE_MAX), width);
}

/* A cell may spill into the gap after it and push the rest along, as far as there is room. */
static void put_cell(const struct grid *it, size_t column, size_t *start, struct span text,
                     enum colour colour)
{
    struct screen *screen = it->screen;
    screen_move_to(screen, MAX(*start, screen->used ? screen->used + 1 : 0));
    size_t pushed = screen->used - MIN(*start, screen->used);
    size_t room = it->widths[column] + it->spare - MIN(pushed, it->spare);
    screen_put(screen, text, column < it->whole ? SIZE_MAX : room, colour);
    *start += it->widths[column] + SCREEN_GAP;
}

/* A later row may be wider than those that were measured. This follows put_cell. */
static bool fits_grid(const struct grid *it)
{
    if (it->screen->width == SIZE_MAX)
        return true;
    size_t start = it->label_width, end = 0;
    for (size_t i = 0; i < it->whole; i++) {
        end = MAX(start, end ? end + 1 : 0) +
              text_width(screen_spell_field(it->screen, view_value(it->view, i)));
        start += it->widths[i] + SCREEN_GAP;
    }
    return end <= it->screen->width;
}

static void put_header(const struct grid *it)
{
    const struct view *view = it->view;
    size_t start = it->label_width;
    if (start)
        screen_say(it->screen, view->kind == STREAM_DELTA ? DELTA_OP : JOINED_MARK, BOLD);
    for (size_t i = 0; i < it->shown; i++)
        put_cell(it, i, &start, screen_spell_name(it->screen, view->items[i].name), BOLD);
    screen_end_line(it->screen);
}

static void put_aligned(const struct grid *it)
{
    const struct view *view = it->view;
    size_t start = it->label_width;
    for (size_t i = 0; i < unfolded(view, it->shown); i++)
        put_cell(it, i, &start, screen_spell_field(it->screen, view_value(view, i)),
                 view_value(view, i).size ? PLAIN : DIM);
    bool has_room = start <= it->screen->width / 2;
    changes_put(view, it->screen, has_room ? start : it->label_width);
}

static void put_wrapped(const struct grid *it)
{
    const struct view *view = it->view;
    struct screen *screen = it->screen;
    size_t indent = MIN(it->label_width, screen->width / 2);
    for (size_t i = 0; i < unfolded(view, view->count); i++) {
        struct span field = view_value(view, i);
        size_t width = text_width(screen_spell_name(screen, view->items[i].name)) + strlen(": ");
        screen_make_room(screen, indent, width + text_width(screen_spell_field(screen, field)));
        screen_put_wrapped(screen, screen_spell_name(screen, view->items[i].name), indent, DIM);
        screen_put_wrapped(screen, span_of(": "), indent, DIM);
        screen_put_wrapped(screen, screen_spell_field(screen, field), indent,
                           field.size ? PLAIN : DIM);
    }
    if (view->changes) /* so that they stand out from the other pairs */
        screen_end_line(screen);
    changes_put(view, screen, indent);
}

static void put_row(const struct grid *it)
{
    const struct view *view = it->view;
    if (it->label_width)
        screen_put(it->screen,
                   screen_spell_field(it->screen, fields_get(&view->fields, view->label_field)),
                   it->label_width - SCREEN_GAP, colour_of(view->op));
    if (it->is_wrapped || !fits_grid(it))
        put_wrapped(it);
    else
        put_aligned(it);
    screen_end_line(it->screen);
}

static void put_footer(const struct grid *it)
{
    size_t left_out = it->view->count - it->shown;
    const char *advice = NULL;
    if (it->is_wrapped && !it->view->key_count)
        advice = "any column may be the key; name it with -k for shorter rows";
    else if (!it->is_wrapped && left_out)
        advice = format("%zu more %s not fit; use --select or --width", left_out,
                        left_out == 1 ? "column does" : "columns do");
    if (advice) {
        screen_put_wrapped(it->screen, span_of(advice), 0, DIM);
        screen_end_line(it->screen);
    }
}

void show_rows(struct view *view, struct pick *pick, struct screen *screen, size_t most_rows)
{
    struct grid it = {view, pick, screen, .widths = NEW_ARRAY(size_t, view->count)};
    it.whole = view->key_count || view->kind == STREAM_TABLE ? view->key_count : view->count;
    view->reader->is_eager = true;
    bool has_rows = measure(&it, MIN(SAMPLE, most_rows));
    fit(&it);
    if (!it.is_wrapped)
        put_header(&it);
    while (has_rows) {
        for (size_t row = 0; row < block_rows(&view->block) && most_rows; row++) {
            view_select_row(view, row);
            if (pick_row(pick)) {
                put_row(&it);
                most_rows--;
            }
        }
        output_flush(screen->out);
        has_rows = most_rows && view_next_block(view);
    }
    put_footer(&it);
    free(it.widths);
}

void show_names(const struct view *view, struct screen *screen)
{
    screen->width = SIZE_MAX;
    for (size_t i = 0; i < view->count; i++) {
        screen_put(screen, screen_spell_name(screen, view->items[i].name), SIZE_MAX, PLAIN);
        screen_end_line(screen);
    }
}
