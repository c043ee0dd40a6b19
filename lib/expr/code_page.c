#include "expr/code_page.h"

#include <iconv.h>
#include <stdio.h>

#include "base/alloc.h"

enum { PAGE_ASCII = 20127, PAGE_ISO_8859_1 = 28591, PAGE_ISO_8859_15 = 28605, PAGE_UTF_8 = 65001 };

struct code_page {
    int number;
    iconv_t from_utf8;
    struct code_page *next;
};

static iconv_t open_converter(int number)
{
    if (number == PAGE_UTF_8)
        return iconv_open("UTF-8", "UTF-8");
    if (number == PAGE_ASCII)
        return iconv_open("ASCII", "UTF-8");
    char name[16];
    if (number >= PAGE_ISO_8859_1 && number <= PAGE_ISO_8859_15)
        snprintf(name, sizeof name, "ISO-8859-%d", number - PAGE_ISO_8859_1 + 1);
    else
        snprintf(name, sizeof name, "CP%d", number);
    return iconv_open(name, "UTF-8");
}

bool code_page_is_known(int number)
{
    iconv_t converter = open_converter(number);
    return (intptr_t)converter != -1 && iconv_close(converter) == 0;
}

static iconv_t find_converter(struct code_page **list, int number)
{
    while (*list && (*list)->number != number)
        list = &(*list)->next;
    if (!*list) {
        *list = NEW(struct code_page);
        **list = (struct code_page){number, open_converter(number)};
    }
    return (*list)->from_utf8;
}

size_t code_page_measure(struct code_page **list, int number, struct span text, struct buf *scratch)
{
    size_t room = 4 * text.size;
    char *from = (char *)text.data, *start = buf_room(scratch, room), *to = start;
    bool is_exact = iconv(find_converter(list, number), &from, &text.size, &to, &room) == 0;
    return is_exact ? (size_t)(to - start) : SIZE_MAX;
}

void code_pages_free(struct code_page *list)
{
    for (struct code_page *next; list; list = next) {
        next = list->next;
        iconv_close(list->from_utf8);
        free(list);
    }
}
