#include "spelling/column.h"

#include "base/text.h"
#include "csv/field.h"

char *spelled_option(const struct spelled_column *column, const char *option, const char *value)
{
    struct buf word = {0}, quoted_word = {0}, out = {0};
    struct span name = span_of(column->name);
    if (strpbrk(column->name, "=%\"") || span_trim(name).size < name.size)
        field_add_quoted(&word, name);
    else
        buf_add_span(&word, name);
    buf_printf(&word, "=%s", value);
    text_add_shell_word(&quoted_word, buf_string(&word));
    buf_printf(&out, "%s ", option);
    text_add_visible(&out, buf_span(&quoted_word));
    buf_free(&word);
    buf_free(&quoted_word);
    return buf_string(&out);
}

const char *spelled_describe(const struct spelled_column *column, struct span value)
{
    return format("column %s has %s", quoted(column->name), quoted_span(value));
}

const char *spelled_witness(const struct settled_column *settled)
{
    return format("the first rows of %s", settled->settled_by->name);
}
