/* The ways to look at a stream. Each shows what came before any fault, which it leaves in the
 * view's reader. */
#ifndef DL_SHOW_H
#define DL_SHOW_H

#include "show/pick.h"
#include "show/screen.h"
#include "show/view.h"

void show_rows(struct view *view, struct pick *pick, struct screen *screen, size_t most_rows);
void show_names(const struct view *view, struct screen *screen);
void show_summary(struct view *view, struct pick *pick, struct screen *screen);
/* The page's summary covers every picked row, however few it lists. */
void show_page(struct view *view, struct pick *pick, struct output *out, size_t most_rows);

#endif
