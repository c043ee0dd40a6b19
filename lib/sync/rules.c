#include "sync/rules.h"

#include "db/catalog.h"

static struct ruled_columns choose_key(const struct sync *sync)
{
    const struct load_settings *settings = &sync->settings;
    struct ruled_columns key = settings->rules->key;
    struct scope versioning = {.history = settings->scope.history};
    struct columns unneeded = columns_new("--history", scope_columns(&versioning));
    struct strings found = table_choose_key(settings->catalog, &sync->source->columns, &unneeded);
    for (size_t i = 0; i < found.count && !settings->rules->key.count; i++)
        APPEND(&key, (struct ruled_column){found.items[i]});
    if (!key.count && sync->fetch != FETCH_NOTHING)
        fail(
            "%s has neither a primary key nor just one unique index whose columns are all in %s\n"
            "name the key with %s",
            settings->catalog->columns.owner, sync->source->name,
            settings->joins ? "LookupColumns" : "--key");
    return key;
}

static void add_rules(struct sync_rules *rules, const char *name, unsigned given,
                      const struct table_column *column, bool is_key)
{
    unsigned implied = given & RULE_TYPES ? 0 : type_rule(&column->type);
    if (is_key && implied == RULE_BOOL && column->type.traits & TYPE_LOOSE)
        implied = RULE_NUM;
    /* A number or a date is the same with spaces around it. */
    if (implied & RULE_TYPES & ~RULE_HEX)
        implied |= RULE_TRIM;
    unsigned collated =
        (column->ignores_case ? RULE_CI : 0) | (column->ignores_padding ? RULE_PAD : 0);
    APPEND(&rules->comparing.as, (struct ruled_column){name, given | implied});
    APPEND(&rules->matching.as, (struct ruled_column){name, given | implied | collated});
}

struct sync_rules *sync_rules_new(struct sync *sync)
{
    scope_spell_as(&sync->settings.scope, &sync->settings.catalog->columns);
    const struct table *table = sync->settings.catalog;
    const struct columns *source = &sync->source->columns;
    struct sync_rules *rules = NEW(struct sync_rules);
    rules->loading = *sync->settings.rules;
    rules->loading.key = choose_key(sync);
    rules_require(&rules->loading, source);
    rules->matching =
        (struct rules){.key = rules->loading.key, .date_format = rules->loading.date_format};
    rules->comparing = rules->matching;
    rules->fetched = NEW_ARRAY(bool, table->columns.names.count);

    struct strings key_names = rules_key_names(&rules->loading);
    struct columns dropped = columns_new("--drop", sync->split.drop);
    bool *is_key = columns_flag(source, &key_names, "--key");
    struct rule *given = rules_by_column(&rules->loading, source);
    size_t *twins = columns_pair(source, &table->columns);
    sync->split.drop = strings_copy(sync->split.drop);
    for (size_t i = 0; i < source->names.count; i++) {
        const char *name = source->names.items[i];
        if (is_partial_mark(name) && sync->settings.reload)
            fail("rows were rejected from %s, so reloading from it would lose them", source->owner);
        if ((columns_has(&dropped, name) || is_partial_mark(name)) && !is_key[i])
            continue;
        if (twins[i] == NO_COLUMN)
            split_fail_no_twin(source, &table->columns, name);
        const struct table_column *column = &table->details[twins[i]];
        if (column->is_computed && !is_key[i]) {
            APPEND(&sync->split.drop, name);
            continue;
        }
        rules->fetched[twins[i]] = is_key[i] || sync->fetch != FETCH_KEYS;
        add_rules(rules, name, given[i].flags, column, is_key[i]);
    }
    /* A delete is refused if any of its row's values has changed. */
    for (size_t i = 0; i < table->columns.names.count && sync->split.with_old; i++)
        rules->fetched[i] |= !table->details[i].is_computed;
    if (sync->fetch == FETCH_KEYS) {
        sync->split.compare = key_names;
        sync->split.target_is_narrowed = true;
    }
    free(is_key);
    free(given);
    free(twins);
    return rules;
}
