#include <inttypes.h>

#include "base/text.h"
#include "show/show.h"
#include "show/tally.h"

enum { BAR = 20, WIDEST_NAME = 32 };

struct bars {
    struct screen *screen;
    size_t name_width;
    int number_width;
};

static void put_bar(const struct bars *bars, const char *name, uint64_t some, uint64_t all,
                    enum colour colour)
{
    struct screen *screen = bars->screen;
    screen_put(screen, screen_spell_name(screen, name), bars->name_width, PLAIN);
    screen_move_to(screen, bars->name_width);
    screen_say(screen, format("  %*" PRIu64 "%s", bars->number_width, some, some ? "  " : ""),
               PLAIN);
    struct buf bar = {0};
    for (uint64_t i = 0; some && i < MIN(howmany(some * BAR, MAX(all, 1)), BAR); i++)
        buf_add_text(&bar, "█");
    screen_say(screen, buf_string(&bar), colour);
}

static void make_room_for_name(struct bars *bars, const char *name)
{
    size_t width = text_width(screen_spell_name(bars->screen, name));
    bars->name_width = MAX(bars->name_width, MIN(width, WIDEST_NAME));
}

static void put_heading(struct screen *screen, const char *text)
{
    screen_end_line(screen);
    screen_say(screen, text, BOLD);
    screen_end_line(screen);
}

static void put_columns(const struct bars *bars, const struct tally *tally)
{
    const struct view *view = tally->view;
    struct screen *screen = bars->screen;
    bool is_table = view->kind == STREAM_TABLE, is_first = true;
    for (size_t i = 0; i < view->count; i++) {
        uint64_t count = is_table ? tally->columns[i].nulls : tally->columns[i].changed;
        if (!count && !is_table)
            continue;
        if (is_first)
            put_heading(screen, is_table ? "NULLs by column" : "Changes by column");
        is_first = false;
        put_bar(bars, view->items[i].name, count, is_table ? tally->rows : tally->updates,
                is_table ? DIM : YELLOW);
        const char *explanation = tally_explain(tally, i);
        size_t start = bars->name_width + (size_t)bars->number_width + BAR + 3 * (size_t)SCREEN_GAP;
        if (explanation && start + strlen(explanation) > screen->width) {
            screen_end_line(screen);
            start = 2;
        }
        if (explanation) {
            screen_move_to(screen, start);
            screen_say(screen, explanation, PLAIN);
        }
        screen_end_line(screen);
    }
}

void show_summary(struct view *view, struct pick *pick, struct screen *screen)
{
    struct tally *tally = tally_new(view);
    while (view_next_block(view))
        for (size_t row = 0; row < block_rows(&view->block); row++) {
            view_select_row(view, row);
            if (pick_row(pick))
                tally_row(tally);
        }
    if (*pick_describe(pick)) {
        screen_put_wrapped(
            screen, span_of(format("Only the rows that match %s", pick_describe(pick))), 0, BOLD);
        screen_end_line(screen);
    }
    struct bars bars = {screen, strlen("unchanged"), (int)strlen(format("%" PRIu64, tally->rows))};
    for (size_t i = 0; i < view->count; i++)
        if (view->kind == STREAM_TABLE || tally->columns[i].changed)
            make_room_for_name(&bars, view->items[i].name);
    for (size_t i = 0; i < tally->label_count; i++)
        make_room_for_name(&bars, tally->labels[i].name);
    for (const struct label_tally *label = tally->labels;
         label < tally->labels + tally->label_count; label++) {
        put_bar(&bars, label->name, label->rows, tally->rows, colour_of(label->op));
        screen_end_line(screen);
    }
    put_columns(&bars, tally);
    screen->width = SIZE_MAX; /* options are for pasting, so they are never cut */
    for (const struct advice *advice = tally_advise(tally); advice->reason; advice++) {
        put_heading(screen, advice->reason);
        screen_move_to(screen, 2);
        screen_put(screen, screen_spell_name(screen, advice->options), SIZE_MAX, PLAIN);
        screen_end_line(screen);
    }
}
