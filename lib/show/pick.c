#include "show/pick.h"

struct pick *pick_new(const struct view *view, struct strings ops, struct strings values,
                      struct ruled_columns key)
{
    if (ops.count && view->kind == STREAM_TABLE)
        fail("%s is a table, which has no operations for --op to pick", view->reader->name);
    struct pick *pick = NEW(struct pick);
    *pick = (struct pick){
        view, ops, values, NEW_ARRAY(struct buf, values.count), key, NEW_ARRAY(bool, ops.count)};
    for (size_t i = 0; i < values.count; i++)
        field_add(&pick->fields[i], span_of(values.items[i]));
    return pick;
}

static bool has_wanted_op(struct pick *pick)
{
    const struct view *view = pick->view;
    bool is_wanted = !pick->ops.count;
    for (size_t i = 0; i < pick->ops.count; i++) {
        const char *word = pick->ops.items[i];
        if (span_is_ignoring_case(view->label, word) ||
            (view->op != OP_COUNT && strcasecmp(op_name(view->op), word) == 0))
            is_wanted = pick->is_op_seen[i] = true;
    }
    return is_wanted;
}

static bool has_in_key(struct pick *pick, size_t part, struct span wanted)
{
    struct span field = view_value(pick->view, part);
    struct rule rule = {pick->key.items[part].flags};
    return field_equal(field, wanted) ||
           (rule.flags && rule_equal(field, wanted, rule, &pick->scratch));
}

static bool has_anywhere(const struct view *view, struct span wanted)
{
    for (size_t i = 0; i < view->all_count; i++)
        if (field_equal(view_value(view, i), wanted) ||
            (view->items[i].is_changed && field_equal(view_old_value(view, i), wanted)))
            return true;
    return false;
}

bool pick_row(struct pick *pick)
{
    bool is_picked = has_wanted_op(pick);
    for (size_t i = 0; is_picked && i < pick->values.count; i++) {
        struct span wanted = buf_span(&pick->fields[i]);
        is_picked =
            pick->key.count ? has_in_key(pick, i, wanted) : has_anywhere(pick->view, wanted);
    }
    pick->has_picked |= is_picked;
    return is_picked;
}

const char *pick_describe(const struct pick *pick)
{
    struct strings words = {0};
    if (pick->ops.count)
        APPEND(&words, format("--op %s", quoted(join_strings(&pick->ops, ","))));
    for (size_t i = 0; i < pick->values.count; i++)
        APPEND(&words, format("--find %s", quoted(pick->values.items[i])));
    return join_strings(&words, " ");
}

void pick_report(const struct pick *pick)
{
    if (!pick->view->has_ended)
        return;
    /* dl-split --when can give any name, so a slip shows only once the stream has ended. */
    for (size_t i = 0; i < pick->ops.count; i++)
        if (!pick->is_op_seen[i] && op_named(span_of(pick->ops.items[i])) == OP_COUNT)
            notice("no row has the operation %s\nthe usual ones are insert, update and delete",
                   quoted(pick->ops.items[i]));
    if (!pick->has_picked && *pick_describe(pick))
        notice("no row matches %s", pick_describe(pick));
}
