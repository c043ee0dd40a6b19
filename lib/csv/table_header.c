#include "csv/table_header.h"

#include "csv/columns.h"
#include "csv/own_streams.h"

void table_header_write(struct output *out, const struct strings *names)
{
    columns_add_header(&out->pending, names);
    if (!own_streams_has_header(names))
        requote_start(&out->requoter, buf_span(&out->pending), true);
}

void table_header_assume(struct output *out, const struct strings *names)
{
    struct buf header = {0};
    columns_add_header(&header, names);
    if (!own_streams_has_header(names))
        requote_start(&out->requoter, buf_span(&header), false);
    buf_free(&header);
}
