/* A row's changes in the terminal, each as "name: old → new". */
#ifndef DL_SHOW_CHANGES_H
#define DL_SHOW_CHANGES_H

#include "show/screen.h"
#include "show/view.h"

/* Continues the line with the current row's changes. Further lines start at `indent`. */
void changes_put(const struct view *view, struct screen *screen, size_t indent);

#endif
