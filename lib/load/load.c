/* Works out a load's columns from the delta's header and the settings. */
#include "load/load.h"

#include <ctype.h>

#include "delta/header.h"
#include "join/joined.h"
#include "load/expressions.h"
#include "load/judge.h"
#include "load/proof.h"
#include "load/stage.h"

/* Staged columns are named apart from the target's, so that a bare name in --where means the
 * target's; the original is kept in the name for the sake of the database's messages. */
static const char *staged_name(const char *prefix, size_t index, const char *name)
{
    struct buf bare = {0};
    buf_printf(&bare, "%s%zu_", prefix, index + 1);
    for (const char *at = name; *at && bare.size < 48; at++)
        buf_add_byte(&bare,
                     (char)(isalnum((unsigned char)*at) ? tolower((unsigned char)*at) : '_'));
    return buf_string(&bare);
}

/* How many fields come before the values. */
static size_t check_stream_kind(const struct load_settings *settings, const struct columns *header)
{
    bool is_delta = delta_is_one(header);
    if (settings->origin)
        return 2;
    if (is_delta && settings->op)
        fail("%s is a delta, so it takes no --op", header->owner);
    if (!is_delta && columns_has(header, JOINED_MARK))
        fail("%s is a joined stream, not a delta\npipe it through dl-split first", header->owner);
    if (!is_delta && !settings->op)
        fail("%s is not a delta: its first column is not " DELTA_OP
             "\n"
             "pipe in dl-split or dl-diff, or say what to do with a plain table with --op",
             header->owner);
    return is_delta;
}

static void refuse_maintained(const struct columns *values, const char *name, const char *option)
{
    if (name && columns_has(values, name))
        fail("%s has the column %s, which %s is to maintain\nleave it out with --drop",
             values->owner, quoted(name), option);
}

static void refuse_bookkeeping_columns(const struct scope *scope, const struct columns *values)
{
    refuse_maintained(values, scope->soft_delete, "--soft-delete");
    refuse_maintained(values, scope->inferred, "--inferred");
    refuse_maintained(values, scope->history.from, "--history");
    refuse_maintained(values, scope->history.to, "--history");
    refuse_maintained(values, scope->history.current, "--history");
}

static void apply_catalog(struct load_column *column, const struct load_settings *settings)
{
    const struct table *table = settings->catalog;
    size_t found = columns_require(&table->columns, column->name, "the source");
    const struct table_column *details = &table->details[found];
    struct column_note note = settings->notes ? settings->notes[found] : (struct column_note){0};
    column->name = table->columns.names.items[found];
    if (details->type.kind != TYPE_UNKNOWN)
        column->type = details->type;
    if (note.is_tagged)
        column->type =
            (struct type){TYPE_TEXT, TYPE_TAGGED, TYPE_NO_LIMIT, .name = details->type.name};
    column->type.not_null = details->type.not_null && !details->fills_in_null;
    column->is_identity = details->is_identity;
    column->is_kept |= details->is_identity;
    column->is_picky = details->is_picky;
    column->is_ignored = note.is_ignored;
    column->is_trusted = note.is_trusted;
    column->is_loose = note.is_loose;
    column->follows_spelling = note.is_loose && settings->is_exact;
}

static void describe_columns(struct load *load, const struct columns *values, const size_t *fields)
{
    const struct load_settings *settings = load->settings;
    struct key key = key_bind(settings->rules, values, true);
    struct rule *rules = rules_by_column(settings->rules, values);
    bool *kept = columns_flag(values, &settings->keep, "--keep");
    bool *overwritten = columns_flag(values, &settings->overwrite, "--overwrite");
    bool *fixed = columns_flag(values, &settings->fixed, "--fixed");
    load->column_count = load->count_with_old = values->names.count;
    load->key_count = key.count;
    load->columns = NEW_ARRAY(struct load_column, load->column_count);
    for (size_t part = 0; part < key.count; part++)
        load->columns[key.columns[part]].is_key = true;
    for (size_t i = 0; i < load->column_count; i++) {
        struct load_column *column = &load->columns[i];
        const char *name = values->names.items[i];
        columns_find(values, name); /* fails if two columns have it */
        *column = (struct load_column){
            .name = name,
            .staged = staged_name("dl", i, name),
            .field = fields[i],
            /* A key's rule says how to match it, which does not make the column of that type. */
            .type = type_of_rule(column->is_key ? rules[i].flags & (RULE_TIME | RULE_HEX)
                                                : rules[i].flags),
            .rule_flags = rules[i].flags,
            .is_key = column->is_key,
            .is_kept = kept[i],
            .is_overwritten = overwritten[i],
            .is_fixed = fixed[i]};
        if (settings->catalog)
            apply_catalog(column, settings);
        column->quoted = quote_name(load->dialect, column->name);
    }
    free(rules);
    free(kept);
    free(overwritten);
    free(fixed);
}

/* A delete is refused if any value of its row has changed, even one that the source lacks. */
static void add_old_values(struct load *load, const struct columns *values,
                           const struct columns *header, size_t first)
{
    const struct table *catalog = load->settings->catalog;
    struct columns old = delta_old_columns(header, first);
    size_t *twins = columns_pair(&old, values);
    load->columns =
        alloc_resize(load->columns, load->column_count + old.names.count, sizeof *load->columns);
    for (size_t i = 0; i < old.names.count; i++) {
        size_t index = twins[i] == NO_COLUMN ? load->count_with_old : twins[i];
        struct load_column *column = &load->columns[index];
        if (twins[i] == NO_COLUMN) {
            if (is_partial_mark(old.names.items[i]) || !load_applies_deletes(load->settings))
                continue;
            *column = (struct load_column){.name = old.names.items[i]};
            if (catalog)
                apply_catalog(column, load->settings);
            column->quoted = quote_name(load->dialect, column->name);
            load->count_with_old++;
        }
        if (!column->is_key) {
            column->old_field = first + i;
            column->staged_old = staged_name("dl_old", index, column->name);
        }
    }
    free(twins);
}

/* Only where the database's own errors are all the checks that are needed, and name their rows. */
static bool may_load_directly(const struct load *load)
{
    const struct load_settings *settings = load->settings;
    const struct table *table = settings->catalog;
    if (!settings->into_empty_table || sets_rows_aside(load) || settings->only_compares ||
        load->judged_count || load->dialect->always_stages || load->steps->stages_before_begin ||
        settings->scope.where || scope_columns(&settings->scope).count || table->is_view ||
        table->references.count)
        return false;
    /* The other columns' defaults must not see the zone that the rows are sent in. */
    if (stage_shifts_zone(load) && load->column_count < table->columns.names.count)
        return false;
    return settings->is_new || proof_inserts_are_plain(load);
}

struct load *load_begin(struct steps *steps, size_t part, const struct load_settings *settings,
                        const struct columns *header)
{
    const struct dialect *dialect = steps->dialect;
    const struct strings *names = &header->names;
    size_t first = check_stream_kind(settings, header);
    size_t end = settings->origin ? first + settings->value_count
                 : settings->op   ? names->count
                                  : delta_values_end(header);
    struct strings loaded = {0};
    size_t *fields = NEW_ARRAY(size_t, names->count);
    for (size_t field = first; field < end; field++) {
        if (is_partial_mark(names->items[field]))
            continue;
        fields[loaded.count] = field;
        APPEND(&loaded, names->items[field]);
    }
    if (!loaded.count)
        fail("%s has no columns to load", header->owner);
    struct columns values = columns_new(header->owner, loaded);
    if (!settings->catalog)
        rules_require(settings->rules, &values);
    refuse_bookkeeping_columns(&settings->scope, &values);

    struct load *load = NEW(struct load);
    *load = (struct load){.steps = steps,
                          .dialect = dialect,
                          .settings = settings,
                          .part = part,
                          .comparisons = NEW(struct comparison_memo *),
                          .rows = quote_rows(dialect, settings->table, settings->without_heirs),
                          .origin = settings->origin ? settings->origin : header->owner};
    load->stage = steps_temporary(steps, format("dl_stage%zu", part));
    load->parts = parts_keep(
        PARTS(table_parts(dialect, settings->table), {"rows", load->rows}, {"stage", load->stage}));
    describe_columns(load, &values, fields);
    free(fields);
    if (end < names->count)
        add_old_values(load, &values, header, end + 1);
    judge_choose_columns(load);
    load->is_direct = may_load_directly(load);
    stage_begin(load, names->count);
    return load;
}
