#include "show/view.h"

#include "delta/header.h"

static void pair_columns(struct view *view, const struct columns *new, size_t first_new,
                         const struct columns *old, size_t first_old)
{
    size_t *twins = old->names.count ? columns_pair(new, old) : NULL;
    bool *is_paired = NEW_ARRAY(bool, old->names.count);
    view->items = NEW_ARRAY(struct view_column, new->names.count + old->names.count);
    for (size_t i = 0; i < new->names.count; i++) {
        bool has_twin = twins && twins[i] != NO_COLUMN;
        view->items[view->count++] = (struct view_column){
            new->names.items[i], first_new + i, has_twin ? first_old + twins[i] : NO_COLUMN};
        if (has_twin)
            view->has_old = is_paired[twins[i]] = true;
    }
    for (size_t i = 0; i < old->names.count && view->kind == STREAM_JOINED; i++)
        if (!is_paired[i])
            view->items[view->count++] = (struct view_column){
                view->reader->columns.names.items[first_old + i], NO_COLUMN, first_old + i};
    free(twins);
    free(is_paired);
}

/* Puts the key's columns first, then the selected ones, then the rest. */
static void arrange(struct view *view, const struct strings *key, const struct strings *selected)
{
    struct view_column *unarranged = view->items;
    struct strings names = {0};
    for (size_t i = 0; i < view->count; i++)
        APPEND(&names, unarranged[i].name);
    struct columns columns = columns_new(view->reader->name, names);
    bool *is_placed = NEW_ARRAY(bool, names.count);
    size_t placed = 0;
    view->items = NEW_ARRAY(struct view_column, names.count);
    for (size_t i = 0; i < key->count + selected->count; i++) {
        bool is_key = i < key->count;
        size_t at = is_key ? columns_require(&columns, key->items[i], "--key")
                           : columns_require(&columns, selected->items[i - key->count], "--select");
        if (is_key && is_placed[at])
            fail_usage("--key names %s twice", quoted(unarranged[at].name));
        if (!is_placed[at])
            view->items[placed++] = unarranged[at];
        is_placed[at] = true;
    }
    view->key_count = key->count;
    view->has_selection = selected->count > 0;
    view->all_count = names.count;
    view->count = view->has_selection ? placed : names.count;
    for (size_t i = 0; i < names.count; i++)
        if (!is_placed[i])
            view->items[placed++] = unarranged[i];
    columns_free(&columns);
    free(names.items);
    free(is_placed);
    free(unarranged);
}

struct view *view_open(struct reader *reader, const struct strings *key,
                       const struct strings *selected, struct affix affix)
{
    const struct columns *all = &reader->columns;
    struct view *view = NEW(struct view);
    *view =
        (struct view){reader, .changed_field = NO_COLUMN, .fields = fields_new(all->names.count)};
    struct columns new = *all, old = columns_part(all, 0, 0);
    size_t first_new = 0, first_old = 0;
    if (delta_is_one(all) && delta_values_end(all) > 1) {
        size_t end = delta_values_end(all);
        view->kind = STREAM_DELTA;
        view->changed_field = end < all->names.count ? end : NO_COLUMN;
        first_new = 1;
        new = columns_part(all, first_new, end - first_new);
        first_old = end + 1;
        old = delta_old_columns(all, first_old);
        reader->needs_final_newline = true;
        reader->max_record_bytes = MAX_PAIR_BYTES;
    } else if (columns_has(all, JOINED_MARK)) {
        struct joined joined = joined_open(reader, affix);
        view->kind = STREAM_JOINED;
        view->label_field = joined.mark;
        new = joined.source;
        old = joined.target;
        first_old = joined.mark + 1;
    }
    pair_columns(view, &new, first_new, &old, first_old);
    arrange(view, key, selected);
    reader->keeps_failure = true;
    return view;
}

bool view_next_block(struct view *view)
{
    view->has_ended = !reader_next(view->reader, &view->block);
    return !view->has_ended;
}

static void mark_changes(struct view *view, bool is_paired)
{
    const struct fields *fields = &view->fields;
    /* A column that the comparison ignored may differ, but is not among those in _changed. */
    bool has_list = is_paired && view->changed_field != NO_COLUMN;
    if (has_list)
        listed_read(&view->listed,
                    field_value(fields_get(fields, view->changed_field), &view->scratch));
    view->changes = 0;
    for (size_t i = 0; i < view->all_count; i++) {
        struct view_column *column = &view->items[i];
        column->is_changed =
            is_paired && column->new != NO_COLUMN && column->old != NO_COLUMN &&
            !field_equal(fields_get(fields, column->new), fields_get(fields, column->old)) &&
            (!has_list || listed_has(&view->listed, column->name));
        view->changes += column->is_changed;
    }
}

void view_select_row(struct view *view, size_t row)
{
    const struct fields *fields = &view->fields;
    fields_split(&view->fields, block_row(&view->block, row));
    view->label = view->kind == STREAM_TABLE ? span_of("")
                                             : field_text(fields_get(fields, view->label_field));
    view->op = op_named(view->label);
    if (view->kind == STREAM_JOINED)
        view->op = span_is(view->label, "both")     ? OP_UNCHANGED
                   : span_is(view->label, "target") ? OP_DELETE
                                                    : OP_INSERT;

    bool is_paired = view->kind == STREAM_JOINED ? view->op == OP_UNCHANGED
                                                 : view->op != OP_INSERT && view->op != OP_DELETE;
    mark_changes(view, is_paired);
    if (view->changes && view->op == OP_UNCHANGED)
        view->op = OP_UPDATE;
}

size_t view_unselected_changes(const struct view *view)
{
    size_t changes = 0;
    for (size_t i = view->count; i < view->all_count; i++)
        changes += view->items[i].is_changed;
    return changes;
}

struct span view_old_value(const struct view *view, size_t column)
{
    return fields_get(&view->fields, view->items[column].old);
}

struct span view_value(const struct view *view, size_t column)
{
    const struct view_column *it = &view->items[column];
    bool lacks_new = it->new == NO_COLUMN || (view->kind == STREAM_JOINED && view->op == OP_DELETE);
    return fields_get(&view->fields, lacks_new && it->old != NO_COLUMN ? it->old : it->new);
}
