/* Windows code pages, which DT_STR and DT_TEXT name by number. */
#ifndef DL_CODE_PAGE_H
#define DL_CODE_PAGE_H

#include "base/buf.h"

/* A list of the converters that one thread has opened. NULL is an empty one. */
struct code_page;

bool code_page_is_known(int number);
/* The bytes that the text takes in a known code page, or SIZE_MAX if it has no place there. */
size_t code_page_measure(struct code_page **list, int number, struct span text,
                         struct buf *scratch);
void code_pages_free(struct code_page *list);

#endif
