/* Types seldom change, so each thread tries its block on a copy of the columns. Only if that or the
 * design's own have changed is the block tried again, in its turn. */
#include "schema/survey.h"

#include "csv/field.h"
#include "schema/ladder.h"

struct numbers {
    int64_t *items;
    size_t count, capacity;
};

struct survey {
    struct design *design;
    pthread_mutex_t lock; /* of the design's columns */
    size_t widenings;
    bool has_passed_rows, was_widened_late;
    struct designed_column *serial; /* NULL unless its values must be known to differ */
    struct numbers serials;
};

enum finding { ALL_FIT = 0, WIDENED = 1, FOUND_NULL = 2, TOO_LONG = 4, MISFIT = 8 };

static struct designed_column *serial_in_wider_key(const struct design *design)
{
    for (size_t i = 0; i < design->count && design->dialect->declarations->rowid; i++) {
        struct designed_column *column = &design->items[i];
        if (column->is_key && column->origin && column->origin->is_serial &&
            design->table.indexes.items->columns.count > 1)
            return column;
    }
    return NULL;
}

bool survey_needs_every_row(const struct design *design)
{
    for (size_t i = 0; i < design->count; i++)
        if (design->items[i].is_distinct)
            return true;
    return false;
}

bool survey_is_needed(const struct design *design)
{
    for (size_t i = 0; i < design->count; i++)
        if (design->items[i].is_surveyed || design->items[i].may_be_null_in_key)
            return true;
    return serial_in_wider_key(design) != NULL;
}

static enum finding try_value(const struct design *design, struct designed_column *column,
                              struct span value, struct buf *scratch)
{
    const char **before = column->ladder.items;
    bool fits = ladder_climb(design, column, value, scratch);
    if (!fits && column->index_width && column->type.kind == TYPE_TEXT)
        return TOO_LONG;
    if (column->ladder.items != before)
        return WIDENED;
    return fits ? ALL_FIT : MISFIT;
}

/* Returns its findings. `columns` are the design's own, or a copy. */
static unsigned try_rows(const struct design *design, struct designed_column *columns,
                         const struct block *rows)
{
    struct fields fields = fields_new(design->origin.columns->names.count);
    struct buf unquoted = {0}, scratch = {0};
    unsigned found = ALL_FIT;
    for (size_t row = 0; row < block_rows(rows); row++) {
        fields_split(&fields, block_row(rows, row));
        for (struct designed_column *each = columns;
             each < columns + design->count && each->field != NO_COLUMN; each++) {
            struct span field = fields_get(&fields, each->field);
            if (!field.size && each->may_be_null_in_key && !each->has_null) {
                each->has_null = true;
                found |= FOUND_NULL;
            }
            if (field.size && each->is_surveyed)
                found |= try_value(design, each, field_value(field, &unquoted), &scratch);
            if (found & TOO_LONG && columns == design->items)
                block_fail(rows, row,
                           "column %s has a value that is too long for %s, which is the most that "
                           "its index can have\n"
                           "make the table yourself",
                           quoted(each->name), each->type.name);
        }
    }
    fields_free(&fields);
    buf_free(&unquoted);
    buf_free(&scratch);
    return found;
}

static void note_serials(struct survey *it, const struct block *rows)
{
    struct fields fields = fields_new(it->design->origin.columns->names.count);
    for (size_t row = 0; row < block_rows(rows); row++) {
        fields_split(&fields, block_row(rows, row));
        struct span field = fields_get(&fields, it->serial->field);
        APPEND(&it->serials, field.size ? strtoll(field.data, NULL, 10) : 0);
    }
    fields_free(&fields);
}

static struct designed_column *copy_columns(const struct design *design)
{
    return memcpy(NEW_ARRAY(struct designed_column, design->count), design->items,
                  design->count * sizeof *design->items);
}

static void survey_block(void *context, struct block *rows)
{
    struct survey *it = context;
    struct design *design = it->design;
    pthread_mutex_lock(&it->lock);
    struct designed_column *copy = copy_columns(design);
    size_t widenings = it->widenings;
    pthread_mutex_unlock(&it->lock);
    bool fits = try_rows(design, copy, rows) == ALL_FIT;
    block_take_turn(rows);
    if (!fits || widenings != it->widenings) {
        pthread_mutex_lock(&it->lock);
        for (; try_rows(design, design->items, rows) & WIDENED; it->widenings++)
            it->was_widened_late = it->has_passed_rows;
        pthread_mutex_unlock(&it->lock);
    }
    it->has_passed_rows = true;
    if (it->serial)
        note_serials(it, rows);
    free(copy);
}

static int compare_numbers(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static bool are_distinct(struct numbers numbers)
{
    if (numbers.count)
        qsort(numbers.items, numbers.count, sizeof *numbers.items, compare_numbers);
    for (size_t i = 1; i < numbers.count; i++)
        if (numbers.items[i] == numbers.items[i - 1])
            return false;
    return true;
}

bool survey_rows(struct design *design, struct reader *rows, size_t threads)
{
    struct survey it = {design, PTHREAD_MUTEX_INITIALIZER, .serial = serial_in_wider_key(design)};
    reader_each(rows, threads, survey_block, &it);
    if (it.serial)
        it.serial->is_distinct = are_distinct(it.serials);
    free(it.serials.items);
    return !it.was_widened_late;
}

struct guard {
    const struct design *design;
    bool *is_outgrown;
};

static void *guard_every_part(void *guard, struct block *sample)
{
    (void)sample;
    return guard;
}

static const char *guard_block(void *context, struct block *rows)
{
    const struct guard *guard = context;
    struct designed_column *copy = copy_columns(guard->design);
    if (try_rows(guard->design, copy, rows) != ALL_FIT) {
        *guard->is_outgrown = true;
        fail("%s has values that its first rows did not show, so the copy starts again",
             rows->reader->name);
    }
    free(copy);
    return NULL;
}

void survey_guard(const struct design *design, struct reader *rows, bool *is_outgrown)
{
    if (!survey_is_needed(design))
        return;
    struct guard *guard = NEW(struct guard);
    *guard = (struct guard){design, is_outgrown};
    rows->reviser = (struct reviser){guard_every_part, guard_block, guard};
}
