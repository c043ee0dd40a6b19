#include "schema/ladder.h"

#include "base/text.h"
#include "key/instant.h"
#include "sql/fit.h"
#include "sql/tagged.h"

enum { LONGEST_PADDED = 255, USUAL_KEY_CHARACTERS = 255, DIGITS_OF_64_BITS = 20 };

struct building {
    const struct design *design;
    const struct declarations *all;
    struct designed_column *column;
};

static void add(struct building it, const char *template, int size, int scale)
{
    APPEND(&it.column->ladder,
           FILL(template, {"size", format("%d", size)}, {"scale", format("%d", scale)}));
}

/* 0 if there is none. */
static int index_limit(struct building it)
{
    return it.column->index_width ? it.all->most_indexed / (int)it.column->index_width : 0;
}

static void add_bounded_text(struct building it, const char *template, int size)
{
    bool is_exact = it.column->index_width && it.all->exact_collation;
    add(it, format("%s%s", template, is_exact ? it.all->exact_collation : ""), size, 0);
}

static void add_text(struct building it)
{
    int limit = index_limit(it);
    if (limit > USUAL_KEY_CHARACTERS)
        add_bounded_text(it, it.all->varchar, USUAL_KEY_CHARACTERS);
    if (limit)
        add_bounded_text(it, it.all->varchar, limit);
    else
        add(it, it.all->text, 0, 0);
}

static void add_sized_text(struct building it, int size, bool is_padded, int *row_characters)
{
    int limit = index_limit(it) ? index_limit(it) : it.all->most_varchar;
    if (size < 1 || size > limit ||
        (it.all->row_characters && !index_limit(it) &&
         *row_characters + size > it.all->row_characters))
        return;
    *row_characters += size;
    add_bounded_text(it, is_padded && size <= LONGEST_PADDED ? it.all->padded : it.all->varchar,
                     size);
}

static void add_binary(struct building it)
{
    add(it, index_limit(it) ? it.all->varbinary : it.all->binary, index_limit(it), 0);
}

static void add_numbers(struct building it, int size, int scale)
{
    if (size <= it.all->most_digits && scale <= it.all->most_scale && scale >= 0 && scale <= size)
        add(it, it.all->decimal, size, scale);
    for (const char *const *each = it.all->numbers; *each; each++)
        add(it, *each, 0, 0);
}

static void add_integers(struct building it, int bits)
{
    if (bits > 64)
        add_numbers(it, DIGITS_OF_64_BITS, 0);
    else
        add(it,
            bits <= 16   ? it.all->smallint
            : bits <= 32 ? it.all->integer
                         : it.all->bigint,
            0, 0);
}

static void add_times(struct building it, bool is_zoned, int scale)
{
    scale = MIN(scale, it.all->most_fraction);
    add(it, is_zoned ? it.all->zoned : it.all->timestamp, 0, scale);
    if (!is_zoned || it.all->zoned_ends_in_2038)
        add(it, is_zoned ? it.all->timestamp : it.all->zoned, 0, scale);
}

/* SQLite holds any value in any column, so its declaration is only where to start. */
static void add_for_affinity(struct building it, const struct type *from, int *row_characters)
{
    struct declaration declared = type_split(from->name ? from->name : "");
    if (from->kind == TYPE_BOOL)
        add(it, it.all->boolean, 0, 0);
    if (from->kind == TYPE_UUID)
        add(it, it.all->uuid, 0, 0);
    if (from->kind == TYPE_TEXT)
        add_sized_text(it, declared.numbers[0], false, row_characters);
    if (from->kind == TYPE_UNKNOWN && strstr(declared.words, "blob"))
        add_binary(it);
    else if (from->kind == TYPE_BOOL || from->kind == TYPE_DECIMAL || from->kind == TYPE_UNKNOWN)
        add_integers(it, 64);
    if (from->kind == TYPE_FLOAT && !(from->traits & TYPE_LOOSE))
        add(it, it.all->double_precision, 0, 0);
    else if (from->kind == TYPE_FLOAT)
        add_numbers(it, declared.numbers[0],
                    declared.numbers[1] == TYPE_NO_LIMIT ? 0 : declared.numbers[1]);
    else if (from->kind == TYPE_DECIMAL ||
             (from->kind == TYPE_UNKNOWN && !strstr(declared.words, "blob")))
        add_numbers(it, TYPE_NO_LIMIT, 0);
    if (from->kind != TYPE_TIMESTAMP)
        return;
    if (strstr("|date|time|", declared.words))
        add(it, declared.words[1] == 'd' ? it.all->date : it.all->time, 0, it.all->most_fraction);
    if (strcmp(declared.words, "|time|") != 0)
        add_times(it, strstr(declared.words, "zone"), it.all->most_fraction);
}

/* Returns whether some value may not fit the first. */
static bool add_for_type(struct building it, const struct type *from, int *row_characters)
{
    const struct declarations *all = it.all;
    bool is_dynamic = it.design->dialect->is_dynamically_typed;
    switch (from->traits & TYPE_BITS && from->kind == TYPE_BINARY ? TYPE_INTEGER : from->kind) {
    case TYPE_INTEGER:
        /* There the only exact number that is wider than a bigint is text. */
        if (is_dynamic && from->traits & TYPE_BITS && from->size == 64) {
            add_text(it);
            return false;
        }
        add_integers(it, from->size + !!(from->traits & (TYPE_UNSIGNED | TYPE_BITS)));
        return is_dynamic && !(from->traits & TYPE_BITS) && from->traits & TYPE_UNSIGNED;
    case TYPE_DECIMAL:
        add_numbers(it, from->size, from->scale);
        return true;
    case TYPE_FLOAT:
        add(it, from->size == 32 ? all->real : all->double_precision, 0, 0);
        return !all->has_nan;
    case TYPE_BOOL:
        add(it, all->boolean, 0, 0);
        add_integers(it, 16);
        return from->traits & TYPE_LOOSE;
    case TYPE_DATE:
    case TYPE_TIME:
        add(it, from->kind == TYPE_DATE ? all->date : all->time, 0,
            MIN(from->scale, all->most_fraction));
        return true;
    case TYPE_TIMESTAMP:
        add_times(it, from->traits & TYPE_ZONED, from->scale);
        return true;
    case TYPE_UUID:
        add(it, all->uuid, 0, 0);
        return false;
    case TYPE_BINARY:
        add_binary(it);
        return false;
    case TYPE_TEXT:
        if (!(from->traits & TYPE_IN_BYTES))
            add_sized_text(it, from->size, from->traits & TYPE_PADDED, row_characters);
        return it.design->dialect->takes_rows_as_text && it.column->ladder.count;
    default:
        return false;
    }
}

/* Returns likewise. A value that does not fit its rule is the load's to refuse. */
static bool add_for_rule(struct building it, unsigned rule_flags)
{
    switch (rule_flags & RULE_TYPES) {
    case RULE_NUM:
        if (it.column->is_key && it.all->numbers[1])
            add_integers(it, 64);
        add_numbers(it, TYPE_NO_LIMIT, 0);
        break;
    case RULE_BOOL:
        add(it, it.all->boolean, 0, 0);
        break;
    case RULE_TIME:
        add_times(it, false, it.all->most_fraction);
        break;
    case RULE_UUID:
        add(it, it.all->uuid, 0, 0);
        break;
    case RULE_HEX:
        add_binary(it);
        break;
    default:
        add_text(it);
    }
    return it.column->ladder.count > 1;
}

static void read_first(const struct design *design, struct designed_column *column)
{
    const char *declaration = *column->ladder.items, *collation = strstr(declaration, " COLLATE ");
    column->type = design->dialect->type_declared(
        collation ? alloc_string(span_between(declaration, collation)) : declaration);
}

void ladder_fix(const struct design *design, struct designed_column *column,
                const char *declaration)
{
    column->ladder = (struct strings){0};
    APPEND(&column->ladder, declaration);
    read_first(design, column);
}

void ladder_widen(const struct design *design, struct designed_column *column)
{
    const char *const *numbers = design->dialect->declarations->numbers;
    if (strcmp(*column->ladder.items, *numbers) != 0)
        return;
    while (numbers[1])
        numbers++;
    ladder_fix(design, column, *numbers);
}

void ladder_start(const struct design *design, struct designed_column *column, int *row_characters)
{
    struct building it = {design, design->dialect->declarations, column};
    const struct type *from = column->from;
    if (!from || column->rule_flags & RULE_TYPES) {
        column->is_surveyed = add_for_rule(it, column->rule_flags);
    } else if (design->origin.dialect == design->dialect && column->origin &&
               column->origin->declaration) {
        APPEND(&column->ladder, column->origin->declaration);
    } else if (design->origin.dialect == design->dialect && design->dialect->is_dynamically_typed) {
        APPEND(&column->ladder, from->name); /* a query's, which may be none at all */
    } else {
        column->is_surveyed = true;
        if (from->traits & TYPE_TAGGED)
            add_for_affinity(it, from, row_characters);
        else
            column->is_surveyed = add_for_type(it, from, row_characters);
        column->is_surveyed |= !column->ladder.count && index_limit(it);
        if (from->kind != TYPE_BINARY && !(from->kind == TYPE_UNKNOWN && column->ladder.count == 1))
            add_text(it);
    }
    column->is_surveyed &= column->field != NO_COLUMN;
    read_first(design, column);
}

static bool is_between_1970_and_2038(struct span value)
{
    struct instant time;
    return instant_parse(value, NULL, &time) && time.seconds >= 1 && time.seconds < INT32_MAX;
}

static bool fits(const struct design *design, const struct designed_column *column,
                 struct span value, struct buf *scratch)
{
    const struct declarations *all = design->dialect->declarations;
    const struct type *type = &column->type;
    bool is_number = type_rule(type) == RULE_NUM;
    struct number number;
    if (type->kind == TYPE_BINARY || type->kind == TYPE_UNKNOWN)
        return true;
    if (column->from && column->from->traits & TYPE_TAGGED && is_tagged(value)) {
        if (type->kind != TYPE_TEXT)
            return false;
        value = span_from(value, 1);
    }
    if (is_number && !all->has_nan && number_parse(value, &number) && !number_is_finite(&number))
        return false;
    if (type->kind == TYPE_TEXT && design->dialect->takes_rows_as_text &&
        text_utf16_units(value) > (size_t)type->size)
        return false;
    struct instant time;
    if (!column->from && type->kind == TYPE_TIMESTAMP && column->ladder.count > 1 &&
        !(type->traits & TYPE_ZONED) && instant_parse(value, design->date_format, &time) &&
        time.has_offset && !all->zoned_ends_in_2038)
        return false;
    enum fit fit = fit_value(&value, type, design->dialect,
                             &(struct fit_settings){design->date_format}, scratch);
    if (fit == FIT_WRONG_KIND && !column->from)
        return true;
    return !fit && !(type->traits & TYPE_ZONED && all->zoned_ends_in_2038 &&
                     !is_between_1970_and_2038(value));
}

bool ladder_climb(const struct design *design, struct designed_column *column, struct span value,
                  struct buf *scratch)
{
    struct building it = {design, design->dialect->declarations, column};
    if (column->from && column->from->traits & TYPE_TAGGED && is_tagged(value) &&
        *value.data == TAG_BINARY && column->type.kind != TYPE_BINARY &&
        column->type.kind != TYPE_UNKNOWN) {
        column->ladder = (struct strings){0};
        add_binary(it);
        read_first(design, column);
    }
    while (!fits(design, column, value, scratch)) {
        if (column->ladder.count == 1)
            return false;
        column->ladder = (struct strings){column->ladder.items + 1, column->ladder.count - 1};
        read_first(design, column);
    }
    return true;
}
