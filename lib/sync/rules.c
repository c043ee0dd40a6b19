#include "sync/rules.h"

#include "db/catalog.h"

static struct ruled_columns choose_key(const struct sync *sync)
{
    const struct load_settings *settings = &sync->settings;
    struct ruled_columns key = settings->rules->key;
    if (sync->by_whole_rows)
        return (struct ruled_columns){0};
    struct scope versioning = {.history = settings->scope.history};
    struct columns unneeded = columns_new("--history", scope_columns(&versioning));
    struct strings found = table_choose_key(settings->catalog, &sync->source->columns, &unneeded);
    for (size_t i = 0; i < found.count && !settings->rules->key.count; i++)
        APPEND(&key, (struct ruled_column){found.items[i]});
    if (!key.count && !sync->fetches_nothing)
        fail(
            "%s has neither a primary key nor just one unique index whose columns are all in %s\n"
            "name the key with %s, or give --whole-rows",
            settings->catalog->columns.owner, sync->source->name,
            sync->is_planned ? "LookupColumns" : "--key");
    return key;
}

static unsigned implied_rule(const struct type *type, bool is_key)
{
    unsigned rule = type_rule(type);
    if (is_key && rule == RULE_BOOL && type->traits & TYPE_LOOSE)
        rule = RULE_NUM;
    if (!is_key && type->traits & (TYPE_JSON | TYPE_ARRAY))
        return type->traits & TYPE_JSON ? RULE_JSON : RULE_ARRAY;
    /* A number or a date is the same with spaces around it. */
    return rule & RULE_TYPES & ~RULE_HEX ? rule | RULE_TRIM : rule;
}

/* Whether the column may store a value as another that the source does not spell so. */
static bool may_alter(const struct type *type, const struct fit_settings *fit)
{
    return type->kind == TYPE_TEXT ? fit->may_truncate : fit->may_round;
}

static bool is_loose(const struct table_column *column)
{
    const struct type *type = &column->type;
    bool may_hold_hex = type->kind == TYPE_UNKNOWN && type->name && strcasestr(type->name, "blob");
    return type->kind == TYPE_OTHER || may_hold_hex ||
           type->traits & (TYPE_JSON | TYPE_BITS | TYPE_JUDGED) ||
           (type->kind == TYPE_TEXT && column->is_collated);
}

/* One column of the source, and its twin in the table. */
struct twin {
    size_t source;
    const struct table_column *column;
    struct column_note *note;
    unsigned given;
    bool is_key;
};

static void note_types(const struct sync *sync, struct sync_rules *rules, struct twin twin,
                       const struct dialect *dialect, bool is_empty)
{
    const struct type *from = &sync->extract->export.items[twin.source].type,
                      *to = &twin.column->type;
    bool have_no_affinity =
        from->kind == TYPE_UNKNOWN && to->kind == TYPE_UNKNOWN && dialect->is_dynamically_typed;
    bool is_same = sync->extract->dialect == dialect &&
                   (have_no_affinity || strcasecmp(from->name, to->name) == 0);
    /* A key that was stored as text is still that row's, though the source has it as a number. */
    bool may_be_respelled = twin.is_key && !is_empty && to->kind == TYPE_UNKNOWN;
    bool stays_a_number =
        from->kind == TYPE_INTEGER && !(from->traits & TYPE_TAGGED) && to->kind == TYPE_UNKNOWN;
    twin.note->is_tagged = (is_same || stays_a_number) && dialect->is_dynamically_typed &&
                           !twin.given && !may_be_respelled;
    twin.note->is_trusted =
        !dialect->is_dynamically_typed &&
        ((is_same && to->kind != TYPE_OTHER && !(to->traits & TYPE_JUDGED)) ||
         (from->kind == TYPE_FLOAT && to->kind == TYPE_FLOAT && !(from->traits & TYPE_TAGGED) &&
          from->size <= to->size && to->scale == TYPE_NO_LIMIT));
    if (!(twin.given & RULE_TYPES))
        rules->conversions[twin.source].to = twin.note->is_tagged ? from : to;
}

static void add_rules(struct sync_rules *rules, const char *name, struct twin twin,
                      const struct fit_settings *fit)
{
    unsigned implied = twin.given & RULE_TYPES || twin.note->is_tagged
                           ? 0
                           : implied_rule(&twin.column->type, twin.is_key);
    if (twin.given)
        implied &= ~(unsigned)(RULE_JSON | RULE_ARRAY);
    APPEND(&rules->comparing.as, (struct ruled_column){name, twin.given | implied});
    twin.note->is_loose =
        twin.is_key && (is_loose(twin.column) || may_alter(&twin.column->type, fit));
    rules->has_loose_key |= twin.note->is_loose;
}

struct sync_rules *sync_rules_new(struct sync *sync, const struct dialect *dialect, bool is_empty)
{
    const struct table *table = sync->settings.catalog;
    const struct columns *source = &sync->source->columns;
    struct sync_rules *rules = NEW(struct sync_rules);
    rules->loading = *sync->settings.rules;
    rules->loading.key = choose_key(sync);
    rules_require(&rules->loading, source);
    rules->comparing =
        (struct rules){.key = rules->loading.key, .date_format = rules->loading.date_format};
    rules->notes = NEW_ARRAY(struct column_note, table->columns.names.count);
    rules->conversions = NEW_ARRAY(struct conversion, source->names.count);
    rules->fetched = NEW_ARRAY(bool, table->columns.names.count);

    struct strings key_names = rules_key_names(&rules->loading);
    bool *is_dropped = columns_flag_present(source, &sync->split.drop);
    bool *is_ignored = columns_flag_present(source, &sync->split.ignore);
    bool *is_compared = columns_flag_present(source, &sync->split.compare);
    bool *is_key = columns_flag(source, &key_names, "--key");
    struct rule *given = rules_by_column(&rules->loading, source);
    size_t *twins = columns_pair(source, &table->columns);
    sync->split.drop = strings_copy(sync->split.drop);
    for (size_t i = 0; i < source->names.count; i++) {
        const char *name = source->names.items[i];
        rules->conversions[i].is_key = is_key[i];
        if (sync->extract->dialect)
            rules->conversions[i].from = &sync->extract->export.items[i].type;
        if (is_partial_mark(name) && sync->settings.reload)
            fail("rows were set aside from %s, so reloading from it would lose them",
                 source->owner);
        if ((is_dropped[i] || is_partial_mark(name)) && !is_key[i])
            continue;
        if (twins[i] == NO_COLUMN && i == 0 && strcmp(name, DELTA_OP) == 0)
            fail(
                "%s is a delta\ngive one that --delta saved to --apply, and any other to "
                "dl-applysql",
                source->owner);
        if (twins[i] == NO_COLUMN)
            fail(
                "%s has a column %s that %s lacks\npair it with --map SOURCE=TARGET, leave it out "
                "with --drop, or give --new-columns ignore or add; %s",
                source->owner, quoted(name), table->columns.owner,
                columns_suggest(&table->columns, name));
        const struct table_column *column = &table->details[twins[i]];
        if (column->is_computed && !is_key[i]) {
            APPEND(&sync->split.drop, name);
            continue;
        }
        rules->fetched[twins[i]] = true;
        struct twin twin = {i, column, &rules->notes[twins[i]], given[i].flags, is_key[i]};
        twin.note->is_ignored =
            !is_key[i] && (is_ignored[i] || (sync->split.compare.count && !is_compared[i]));
        if (sync->extract->dialect)
            note_types(sync, rules, twin, dialect, is_empty);
        add_rules(rules, name, twin, &sync->settings.fit);
    }
    /* A delete is refused if any of its row's values has changed. */
    for (size_t i = 0; i < table->columns.names.count && sync->split.with_old; i++)
        rules->fetched[i] |= !table->details[i].is_computed;
    free(is_dropped);
    free(is_ignored);
    free(is_compared);
    free(is_key);
    free(given);
    free(twins);
    return rules;
}
