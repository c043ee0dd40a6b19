#include "show/listed.h"

static int compare_parts(const void *a, const void *b)
{
    const struct span *left = a, *right = b;
    if (left->size != right->size)
        return left->size < right->size ? -1 : 1;
    return memcmp(left->data, right->data, left->size);
}

/* Removes the first part. After the last one, the text's data is NULL. */
static struct span take_part(struct span *text)
{
    const char *bar = memchr(text->data, '|', text->size);
    struct span part = bar ? span_between(text->data, bar) : *text;
    *text = bar ? span_from(*text, part.size + 1) : (struct span){0};
    return part;
}

void listed_read(struct listed *listed, struct span text)
{
    listed->count = 0;
    do
        APPEND(listed, take_part(&text));
    while (text.data);
    qsort(listed->items, listed->count, sizeof *listed->items, compare_parts);
}

bool listed_has(const struct listed *listed, const char *name)
{
    for (struct span rest = span_of(name); rest.data;) {
        struct span part = take_part(&rest);
        if (!bsearch(&part, listed->items, listed->count, sizeof part, compare_parts))
            return false;
    }
    return true;
}
