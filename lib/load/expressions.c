#include "load/expressions.h"

#include "load/stage.h"

bool load_applies_deletes(const struct load_settings *settings)
{
    return settings->apply_deletes || settings->scope.soft_delete;
}

bool may_insert(const struct load *load)
{
    return load->staged[OP_INSERT] || load->staged[OP_UPSERT];
}

bool may_update(const struct load *load)
{
    return load->staged[OP_UPDATE] || load->staged[OP_UPSERT] ||
           (load->is_reconciled && !load->settings->no_update);
}

bool may_write(const struct load *load)
{
    return may_insert(load) || may_update(load);
}

bool keeps_deleted_rows(const struct load *load)
{
    return load->settings->scope.soft_delete || scope_has_history(&load->settings->scope);
}

bool removes_staged_keys(const struct load *load)
{
    return load->staged[OP_DELETE] && !load->doomed && !keeps_deleted_rows(load);
}

static bool is_plain_key_part(const struct load *load, const char *name)
{
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key && strcmp(each->name, name) == 0)
            return !each->has_null && !(each->rule_flags & (RULE_CI | RULE_TRIM | RULE_PAD));
    return false;
}

bool key_is_enforced(const struct load *load)
{
    const struct table *table = load->settings->catalog;
    if (!table || (table->heirs.count && !load->settings->without_heirs))
        return false;
    for (size_t i = 0; i < table->indexes.count; i++) {
        const struct unique_index *index = &table->indexes.items[i];
        size_t in_key = 0;
        for (size_t j = 0; j < index->columns.count; j++)
            in_key += is_plain_key_part(load, index->columns.items[j]);
        /* Another index may have a collation of its own. */
        if (in_key == index->columns.count && index->is_primary)
            return true;
    }
    return false;
}

bool refers_to_itself(const struct load *load)
{
    return table_refers_to(load->settings->catalog, load->settings->catalog);
}

bool suspends_references(const struct load *load)
{
    return load->dialect->statements->suspend_references &&
           (refers_to_itself(load) || load->settings->refers_ahead);
}

bool sets_rows_aside(const struct load *load)
{
    return rejects_keep_rows(load->settings->rejects);
}

enum reject_kind bad_value_kind(const struct load *load)
{
    return load->settings->takes_rejected ? REJECT_BAD_KEY : REJECT_BAD_VALUE;
}

const struct load_column *written_column(const struct load *load, const char *name)
{
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (strcasecmp(each->name, name) == 0 &&
            (each->is_key || !each->is_kept || !load->key_count) &&
            columns_find(&load->settings->catalog->columns, name) ==
                columns_find(&load->settings->catalog->columns, each->name))
            return each;
    return NULL;
}

bool is_key(const struct load *load, const struct load_column *column)
{
    (void)load;
    return column->is_key;
}

bool is_fixed(const struct load *load, const struct load_column *column)
{
    (void)load;
    return column->is_fixed;
}

bool needs_the_database(const struct load *load, const struct load_column *column)
{
    (void)load;
    return column->is_picky || column->type.kind <= TYPE_OTHER ||
           column->type.traits &
               (TYPE_JUDGED | TYPE_JSON | TYPE_ARRAY | TYPE_BITS | TYPE_ZONED | TYPE_MONEY);
}

bool is_updated(const struct load *load, const struct load_column *column)
{
    (void)load;
    return column->staged && (!column->is_key || column->follows_spelling) && !column->is_kept;
}

bool is_filled(const struct load *load, const struct load_column *column)
{
    return is_updated(load, column) || (column->staged && !column->is_key && !column->is_identity);
}

bool is_compared(const struct load *load, const struct load_column *column)
{
    return is_updated(load, column) && !column->is_ignored;
}

bool is_historic(const struct load *load, const struct load_column *column)
{
    return scope_has_history(&load->settings->scope) && is_compared(load, column) &&
           !column->is_overwritten && !column->is_key;
}

static const char *about_column(const struct load *load, const char *template,
                                const struct load_column *column, const char *staged)
{
    const struct dialect *dialect = load->dialect;
    char *assigned = FILL(dialect->statements->assigned, {"column", column->quoted});
    char *literal = quote_literal(dialect, column->name);
    const char *filled = FILL(template, {"column", column->quoted}, {"staged", staged},
                              {"assigned", assigned}, {"name_literal", literal});
    free(assigned);
    free(literal);
    return filled;
}

static const char *list_and_free(struct strings list)
{
    const char *joined = join_strings(&list, list.count > 16 ? ",\n  " : ", ");
    strings_free(list);
    return joined;
}

const char *column_list(const struct load *load, const char *template, column_test *test)
{
    struct strings list = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (!test || test(load, each))
            APPEND(&list, about_column(load, template, each, each->staged));
    return list_and_free(list);
}

const char *stage_column_list(const struct load *load, const char *template,
                              const char *old_template)
{
    struct strings list = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        if (each->staged)
            APPEND(&list, about_column(load, template, each, each->staged));
        if (each->staged_old)
            APPEND(&list, about_column(load, old_template, each, each->staged_old));
    }
    return list_and_free(list);
}

static const char *under_rule(const struct load_column *column, const char *alias, const char *name)
{
    const char *value = format("%s.%s", alias, name);
    if (column->rule_flags & RULE_TYPES)
        return value;
    if (column->rule_flags & (RULE_TRIM | RULE_PAD))
        value = format(column->rule_flags & RULE_TRIM ? "LTRIM(RTRIM(%s))" : "RTRIM(%s)", value);
    return column->rule_flags & RULE_CI ? format("LOWER(%s)", value) : value;
}

static const char *key_list(const struct load *load, bool is_named)
{
    struct strings list = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key)
            APPEND(&list, format("%s%s%s", under_rule(each, "s", each->staged),
                                 is_named ? " AS " : "", is_named ? each->staged : ""));
    return join_strings(&list, ", ");
}

const char *key_groups(const struct load *load)
{
    return key_list(load, false);
}

const char *key_selection(const struct load *load)
{
    return key_list(load, true);
}

static const char *equality_of(const struct load *load, const struct load_column *column)
{
    if (column->has_null)
        return load->dialect->phrases->same_or_both_null;
    /* It is staged in lower case, but SQLite keeps it as it was given. */
    bool may_be_upper = column->type.kind == TYPE_UUID && load->dialect->is_dynamically_typed;
    return may_be_upper ? "{left} IN ({right}, UPPER({right}))" : "{left} = {right}";
}

static const char *parts_match(const struct load *load, const char *alias, bool is_staged)
{
    struct strings parts = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (each->is_key)
            APPEND(&parts,
                   FILL(equality_of(load, each),
                        {"left", under_rule(each, alias, is_staged ? each->staged : each->quoted)},
                        {"right", under_rule(each, "s", each->staged)}));
    return join_strings(&parts, " AND ");
}

const char *keys_match(const struct load *load)
{
    return parts_match(load, "x", false);
}

const char *staged_keys_match(const struct load *load, const char *alias)
{
    return parts_match(load, alias, true);
}

const char *roles_as_literals(const char *ops)
{
    struct strings letters = {0};
    for (const char *op = ops; *op; op++)
        APPEND(&letters, format("'%c'", *op));
    return join_strings(&letters, ", ");
}

const char *staged_as(const char *ops)
{
    return format(ops[1] ? "s.dl_op IN (%s)" : "s.dl_op = %s", roles_as_literals(ops));
}

const char *is_chosen_or_staged_as(const struct load *load, const char *ops)
{
    const char *chosen = load->scope.is_chosen;
    return *chosen ? format("(%s OR %s)", staged_as(ops), chosen) : "";
}

const char *row_matches(const struct load *load, const char *ops)
{
    return ALL_OF(staged_as(ops), keys_match(load), load->scope.both);
}

const char *is_matched(const struct load *load)
{
    struct strings present = {0};
    for (size_t i = 0; i < load->column_count; i++)
        if (load->columns[i].is_key)
            APPEND(&present, format("x.%s IS NOT NULL", load->columns[i].quoted));
    return format("(%s)", join_strings(&present, " OR "));
}

const char *joined_on(const struct load *load, const char *condition)
{
    return format("%s%s s JOIN %s x ON %s", load->steps->gate, load->stage, load->rows, condition);
}

const char *exists_in_table(const struct load *load, const char *condition)
{
    return format("EXISTS (SELECT 1 FROM %s x%s)", load->rows, where_clause(condition));
}

const char *rows_in_extent(const struct load *load)
{
    const struct load_settings *settings = load->settings;
    if (settings->joins)
        return format("%s x%s%s", load->rows, settings->joins, settings->filter);
    return format("%s x%s", load->rows, where_clause(load->scope.both));
}

/* In halves, because SQLite limits an expression's depth to 1000. */
static void add_any_of(struct buf *out, const char **terms, size_t count)
{
    buf_add_byte(out, '(');
    if (count > 16) {
        add_any_of(out, terms, count / 2);
        buf_add_text(out, " OR ");
        add_any_of(out, terms + count / 2, count - count / 2);
    }
    for (size_t i = 0; i < count && count <= 16; i++)
        buf_printf(out, "%s%s", i ? "\n    OR " : "", terms[i]);
    buf_add_byte(out, ')');
}

static const char *typed_differs(const struct load *load, const struct pairings *pairings)
{
    const char *question = load->dialect->questions->typed_differs;
    return format("(1 = 0%s)", facts_compose(load->steps, load->parts, question, pairings, 0));
}

static const char *ask_any_differs(const struct load *load, column_test *test, bool from_old)
{
    const struct phrases *phrases = load->dialect->phrases;
    struct strings terms = {0};
    struct pairings pairings = {0};
    for (const struct load_column *each = load->columns;
         each < load->columns + load->count_with_old; each++) {
        const char *staged = from_old ? each->staged_old : each->staged;
        if (!staged || (test && !test(load, each)))
            continue;
        struct pairing pair = {each->name, format("x.%s", each->quoted), format("s.%s", staged)};
        /* What is equal under its rule may be written, but is no new version and no breach. */
        if ((test == is_historic || test == is_fixed) &&
            (each->type.kind == TYPE_TEXT || each->type.kind == TYPE_UNKNOWN))
            pair = (struct pairing){each->name, under_rule(each, "x", each->quoted),
                                    under_rule(each, "s", staged)};
        APPEND(&pairings, pair);
        APPEND(&terms, FILL(phrases->differs, {"left", pair.first}, {"right", pair.second}));
    }
    if (terms.count && (load->dialect->takes_rows_as_text || stage_shifts_zone(load)))
        return typed_differs(load, &pairings);
    struct buf any = {0};
    if (terms.count)
        add_any_of(&any, terms.items, terms.count);
    return buf_string(&any);
}

struct comparison_memo {
    column_test *test;
    bool from_old;
    const char *sql;
    struct comparison_memo *next;
};

/* Remembered, since it may take a step. */
const char *any_differs(const struct load *load, column_test *test, bool from_old)
{
    struct comparison_memo **link = load->comparisons;
    while (*link && ((*link)->test != test || (*link)->from_old != from_old))
        link = &(*link)->next;
    if (!*link) {
        *link = NEW(struct comparison_memo);
        **link = (struct comparison_memo){test, from_old, ask_any_differs(load, test, from_old)};
    }
    return (*link)->sql;
}

const char *columns_composed(const struct load *load, const char *question, const char *first,
                             const char *second, column_test *test)
{
    struct pairings pairings = {0};
    for (const struct load_column *each = load->columns; each < load->columns + load->column_count;
         each++)
        if (!test || test(load, each))
            APPEND(&pairings,
                   (struct pairing){each->name, about_column(load, first, each, each->staged),
                                    about_column(load, second, each, each->staged)});
    return pairings.count
               ? facts_compose(load->steps, load->parts, question, &pairings, strlen(", "))
               : "";
}

const char *with_allowances(const struct load *load, const char *question)
{
    const struct fit_settings *fit = &load->settings->fit;
    return FILL(question, {"may_round", fit->may_round ? "1" : "0"},
                {"may_truncate", fit->may_truncate ? "1" : "0"});
}
