/* The page is page.html followed by the data as JSON, which its script only ever sets as text. */
#include <inttypes.h>

#include "base/text.h"
#include "show/show.h"
#include "show/spell.h"
#include "show/tally.h"

__asm__(
    ".pushsection .rodata\n"
    "page_template: .incbin \"lib/show/page.html\"\n"
    ".byte 0\n"
    ".popsection");
extern const char page_template[] __attribute__((visibility("hidden")));

/* A value is null, a string, or if it cannot be shown as it is, {value, shown}. */
static void add_field(struct buf *out, struct span field, struct buf *scratch)
{
    if (!field.size) {
        buf_add_text(out, "null");
        return;
    }
    struct span value = field_value(field, scratch);
    if (spell_is_plain(value)) {
        text_add_json(out, value);
        return;
    }
    struct buf shown = {0};
    spell_add_quoted(&shown, value);
    buf_add_text(out, "{\"value\":");
    text_add_json(out, value);
    buf_add_text(out, ",\"shown\":");
    text_add_json(out, buf_span(&shown));
    buf_add_byte(out, '}');
    buf_free(&shown);
}

static void add_text(struct buf *out, const char *before, const char *text)
{
    buf_add_text(out, before);
    text_add_json(out, span_of(text ? text : ""));
}

/* A row is its label's position and its cells; a changed cell is [old, new]. */
static void add_row(struct buf *out, struct view *view, size_t label)
{
    buf_printf(out, "[%zu", label);
    for (size_t i = 0; i < view->count; i++) {
        bool is_changed = view->items[i].is_changed;
        buf_add_text(out, is_changed ? ",[" : ",");
        if (is_changed) {
            add_field(out, view_old_value(view, i), &view->scratch);
            buf_add_byte(out, ',');
        }
        add_field(out, view_value(view, i), &view->scratch);
        buf_add(out, "]", is_changed);
    }
    buf_add_byte(out, ']');
}

static void add_tally(struct buf *out, const struct tally *tally)
{
    const struct view *view = tally->view;
    add_text(out, "\"name\":", view->reader->name);
    add_text(out, ",\"fault\":", view->reader->failure);
    buf_printf(out, ",\"keys\":%zu,\"updates\":%" PRIu64 ",\"labels\":[", view->key_count,
               tally->updates);
    for (size_t i = 0; i < tally->label_count; i++) {
        add_text(out, i ? ",{\"name\":" : "{\"name\":", tally->labels[i].name);
        buf_printf(out, ",\"rows\":%" PRIu64 "}", tally->labels[i].rows);
    }
    buf_add_text(out, "],\"columns\":[");
    for (size_t i = 0; i < view->count; i++) {
        add_text(out, i ? ",{\"name\":" : "{\"name\":", view->items[i].name);
        add_text(out, ",\"why\":", tally_explain(tally, i));
        buf_printf(out, ",\"changed\":%" PRIu64 "}", tally->columns[i].changed);
    }
    buf_add_text(out, "],\"advice\":[");
    for (const struct advice *first = tally_advise(tally), *advice = first; advice->reason;
         advice++) {
        add_text(out, advice > first ? ",[" : "[", advice->reason);
        add_text(out, ",", advice->options);
        buf_add_byte(out, ']');
    }
    buf_add_byte(out, ']');
}

void show_page(struct view *view, struct pick *pick, struct output *out, size_t most_rows)
{
    struct tally *tally = tally_new(view);
    struct buf *text = &out->pending;
    const char *picked = pick_describe(pick);
    bool is_first = true, lists_unchanged = *picked;
    out->ending = NULL;
    buf_add_text(text, page_template);
    buf_add_text(text, "<script type=\"application/json\" id=\"data\">{\"rows\":[");
    while (view_next_block(view))
        for (size_t row = 0; row < block_rows(&view->block); row++) {
            view_select_row(view, row);
            if (!pick_row(pick))
                continue;
            size_t label = tally_row(tally);
            /* The limit is per operation, so that many updates cannot crowd out the deletes. */
            if (tally->labels[label].rows > most_rows ||
                (view->op == OP_UNCHANGED && !lists_unchanged))
                continue;
            buf_add_text(text, is_first ? "\n" : ",\n");
            is_first = false;
            add_row(text, view, label);
            output_drain(out);
        }
    buf_add_text(text, "],\n");
    add_tally(text, tally);
    add_text(text, ",\"picked\":", picked);
    buf_printf(text, ",\"listsUnchanged\":%d,\"unselected\":%zu", lists_unchanged,
               view->all_count - view->count);
    buf_add_text(text, "}</script>\n");
}
