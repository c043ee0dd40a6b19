#include "sync/create.h"

struct design {
    const struct dialect *dialect;
    struct table *table;
    struct strings names, definitions;
};

static const char *declaration_for(const struct declarations *declarations, unsigned rule_flags,
                                   bool is_key)
{
    switch (rule_flags & RULE_TYPES) {
    case RULE_NUM:
        return declarations->number;
    case RULE_BOOL:
        return declarations->boolean;
    case RULE_TIME:
        return declarations->time;
    case RULE_UUID:
        return declarations->uuid;
    case RULE_HEX:
        return declarations->binary;
    default:
        return is_key && declarations->text_key ? declarations->text_key : declarations->text;
    }
}

static void add_column(struct design *design, const char *name, unsigned rule_flags, bool is_key)
{
    if (!name)
        return;
    const char *declaration = declaration_for(design->dialect->declarations, rule_flags, is_key);
    const char *without_collation =
        alloc_string((struct span){declaration, strcspn(declaration, " ")});
    design->table->details[design->names.count].type =
        design->dialect->type_declared(without_collation);
    APPEND(&design->names, name);
    APPEND(&design->definitions, format("%s %s", quote_name(design->dialect, name), declaration));
}

const struct table *create_design(const struct dialect *dialect, const struct columns *source,
                                  const struct strings *dropped, struct load_settings *settings)
{
    const struct scope *scope = &settings->scope;
    struct key key = key_bind(settings->rules, source, true);
    struct rule *rules = rules_by_column(settings->rules, source);
    bool *is_dropped = columns_flag(source, dropped, "--drop");
    struct design design = {dialect, NEW(struct table)};
    struct table *table = design.table;
    *table = (struct table){settings->table, !settings->table.schema,
                            .details = NEW_ARRAY(struct table_column, source->names.count + 4)};
    struct unique_index primary = {.is_primary = true};
    for (size_t part = 0; part < key.count; part++)
        APPEND(&primary.columns, source->names.items[key.columns[part]]);
    struct columns key_columns = columns_new("--key", primary.columns);
    for (size_t i = 0; i < source->names.count; i++)
        if (!is_dropped[i] && !is_partial_mark(source->names.items[i]))
            add_column(&design, source->names.items[i], rules[i].flags,
                       columns_has(&key_columns, source->names.items[i]));
    add_column(&design, scope->history.from, RULE_TIME, false);
    add_column(&design, scope->history.to, RULE_TIME, false);
    add_column(&design, scope->history.current, scope->flag_values.count ? 0 : RULE_BOOL, false);
    bool is_flag = scope->flag_values.count && !scope_has_history(scope);
    add_column(&design, scope->soft_delete, is_flag ? 0 : RULE_TIME, false);

    struct strings unique = {0};
    for (size_t i = 0; i < primary.columns.count; i++)
        APPEND(&unique, quote_name(dialect, primary.columns.items[i]));
    if (!scope_has_history(scope)) {
        APPEND(&table->indexes, primary);
        APPEND(&design.definitions, format("PRIMARY KEY (%s)", join_strings(&unique, ", ")));
    } else if (scope->history.from) {
        APPEND(&unique, quote_name(dialect, scope->history.from));
        APPEND(&design.definitions, format("UNIQUE (%s)", join_strings(&unique, ", ")));
    }
    table->columns = columns_new(format("table %s", quoted(table_label(table))), design.names);
    settings->create_first =
        format("CREATE TABLE %s (\n  %s)%s", quote_table(dialect, table->name),
               join_strings(&design.definitions, ",\n  "),
               dialect->declarations->table_options ? dialect->declarations->table_options : "");
    free(rules);
    free(is_dropped);
    return table;
}
