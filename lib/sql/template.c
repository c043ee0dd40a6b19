#include "sql/template.h"

#include "base/diag.h"

static const char *value_of(const struct parts *parts, struct span name)
{
    for (; parts; parts = parts->more)
        for (size_t i = 0; i < parts->count; i++)
            if (span_is(name, parts->items[i].name))
                return parts->items[i].value ? parts->items[i].value : "";
    fail("a template has the unknown part %s; this is a bug in deltaload", quoted_span(name));
}

const char *template_next(const char **template, const struct parts *parts, struct span *text)
{
    const char *at = *template;
    size_t letters = *at == '{' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    if (letters && at[letters + 1] == '}') {
        *template += letters + strlen("{}");
        return value_of(parts, (struct span){at + 1, letters});
    }
    *text = (struct span){at, 1 + strcspn(at + 1, "{")};
    *template += text->size;
    return NULL;
}

char *fill_template(const char *template, const struct parts *parts)
{
    struct buf out = {0};
    while (template && *template) {
        struct span text = {0};
        const char *value = template_next(&template, parts, &text);
        buf_add_span(&out, value ? span_of(value) : text);
    }
    return buf_string(&out);
}

const struct parts *parts_keep(const struct parts *parts)
{
    struct parts *kept = NEW(struct parts);
    *kept = *parts;
    kept->items = memcpy(NEW_ARRAY(struct part, parts->count), parts->items,
                         parts->count * sizeof *parts->items);
    return kept;
}
