#include "csv/names.h"

#include "base/ascii.h"
#include "base/text.h"

#define UNNAMED "column"

struct placed_name {
    const char *name;
    size_t column;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct placed_name *)a)->name, ((const struct placed_name *)b)->name);
}

static int compare_placed(const void *a, const void *b)
{
    const struct placed_name *left = a, *right = b;
    int order = compare_names(a, b);
    return order ? order : (left->column > right->column) - (left->column < right->column);
}

static bool is_among(const char *name, const struct placed_name *sorted, size_t count)
{
    return bsearch(&(struct placed_name){name}, sorted, count, sizeof *sorted, compare_names);
}

static const char *next_unused(const char *stem, size_t *suffix, const struct placed_name *sorted,
                               size_t count)
{
    for (;;) {
        char *name = format("%s_%zu", stem, ++*suffix);
        if (!is_among(name, sorted, count))
            return name;
        free(name);
    }
}

struct strings names_complete(struct strings names)
{
    struct strings complete = strings_copy(names);
    struct placed_name *sorted = NEW_ARRAY(struct placed_name, names.count);
    /* Of two that are alike, the one that the header spelled out keeps its name. */
    for (size_t i = 0; i < names.count; i++) {
        bool is_blank = !*names.items[i];
        if (is_blank)
            complete.items[i] = format(UNNAMED "%zu", i + 1);
        sorted[i] = (struct placed_name){complete.items[i], i + is_blank * names.count};
    }
    qsort(sorted, names.count, sizeof *sorted, compare_placed);
    for (size_t i = 1, suffix = 1; i < names.count; i++)
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            complete.items[sorted[i].column % names.count] =
                next_unused(sorted[i].name, &suffix, sorted, names.count);
        else
            suffix = 1;
    free(sorted);
    return complete;
}

bool names_is_numbered(const char *name)
{
    return strncmp(name, UNNAMED, strlen(UNNAMED)) == 0 &&
           ascii_is_all_digits(name + strlen(UNNAMED));
}

size_t names_stem_size(const char *name)
{
    const char *last = strrchr(name, '_');
    return last && ascii_is_all_digits(last + 1) && strcmp(last, "_1") != 0 ? (size_t)(last - name)
                                                                            : 0;
}

char *names_fold(const char *name)
{
    struct buf folded = {0};
    text_add_folded(&folded, span_trim(span_of(name)));
    char *text = alloc_string(buf_span(&folded)); /* a buffer is padded, and names can be many */
    buf_free(&folded);
    return text;
}
