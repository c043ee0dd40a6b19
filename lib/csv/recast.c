#include "csv/recast.h"

const struct syntax *recast_records(struct recast *recast, struct span *text,
                                    const struct syntax *syntax)
{
    recast->text.size = recast->added_lines.count = 0;
    recast->fault = RECORD_OK;
    if (!recast_is_needed(syntax))
        return syntax;
    recast->syntax = *syntax;
    buf_room(&recast->text, text->size);
    if (syntax->widths)
        recast_fixed(recast, *text, syntax);
    else if (syntax->escape)
        recast_escaped(recast, *text, syntax);
    else
        recast_spaced(recast, *text, syntax);
    *text = buf_span(&recast->text);
    return &recast->syntax;
}

size_t recast_original_line(const struct recast *recast, size_t line)
{
    size_t low = 0;
    for (size_t high = recast->added_lines.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (recast->added_lines.items[middle] < line)
            low = middle + 1;
        else
            high = middle;
    }
    return line - low;
}

void recast_free(struct recast *recast)
{
    buf_free(&recast->text);
    free(recast->added_lines.items);
}
