#include "migrate/plan.h"

#include <ctype.h>

#include "csv/cells.h"
#include "key/rule.h"
#include "migrate/plan_columns.h"

struct plan_row {
    const char *file;
    uint64_t line;
    const char *values[PLAN_COLUMNS]; /* NULL where blank */
};

/* People write the keyword into the cell too. */
static const char *after_keyword(const char *sql, const char *keyword)
{
    size_t size = strlen(keyword);
    return sql && strncasecmp(sql, keyword, size) == 0 && isspace((unsigned char)sql[size])
               ? sql + size + 1
               : sql;
}

static noreturn void fail_value(const struct plan_row *row, enum plan_column column,
                                const char *wanted)
{
    fail_at(row->file, row->line, "%s is %s, but must be %s", plan_column_name(column),
            row->values[column] ? quoted(row->values[column]) : "empty", wanted);
}

static enum mode read_mode(const struct plan_row *row)
{
    static const char *const modes[] = {"insert", "upsert", "mirror"};
    if (!row->values[PLAN_MODE])
        return row->values[PLAN_OPTIONS] ? MODE_UPSERT : MODE_INSERT;
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (strcasecmp(row->values[PLAN_MODE], modes[i]) == 0)
            return (enum mode)i;
    fail_value(row, PLAN_MODE, "insert, upsert or mirror");
}

static struct strings read_key(const char *list)
{
    struct strings key = {0};
    for (const char *at = list; at && *at;) {
        struct span item = {at, strcspn(at, ",")};
        if (span_trim(item).size) {
            struct table_name name = table_name_parse(alloc_string(span_trim(item)));
            bool is_qualified = name.schema && strcmp(name.schema, "x") == 0;
            APPEND(&key, is_qualified ? name.name : table_name_text(name));
        }
        at += item.size + !!at[item.size];
    }
    return key;
}

static struct entry read_entry(const struct plan_row *row)
{
    const char *const *values = row->values;
    char *rest = "";
    struct entry entry = {.table = {values[PLAN_SCHEMA], values[PLAN_TABLE]},
                          .options = values[PLAN_OPTIONS],
                          .files = values[PLAN_FILES],
                          .section =
                              values[PLAN_SECTION] ? strtol(values[PLAN_SECTION], &rest, 10) : 0,
                          .select = after_keyword(values[PLAN_SELECT], "SELECT"),
                          .join = values[PLAN_JOIN],
                          .where = after_keyword(values[PLAN_WHERE], "WHERE"),
                          .key = read_key(values[PLAN_KEY]),
                          .mode = read_mode(row),
                          .line = row->line};
    int reloads = values[PLAN_RELOADS] ? rule_read_bool(span_of(values[PLAN_RELOADS])) : 0;
    if (!entry.table.name)
        fail_value(row, PLAN_TABLE, "a table's name");
    if (*rest)
        fail_value(row, PLAN_SECTION, "a whole number");
    if (reloads < 0)
        fail_value(row, PLAN_RELOADS, "0 or 1");
    entry.reloads = reloads;
    entry.target = values[PLAN_TARGET] ? table_name_parse(values[PLAN_TARGET]) : entry.table;
    if (entry.select && (!strcmp(entry.select, "*") || !strcmp(entry.select, "x.*")))
        entry.select = NULL;
    return entry;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->section != b->section ? (a->section > b->section) - (a->section < b->section)
                                    : (a->line > b->line) - (a->line < b->line);
}

/* A misspelt WhereCriteria would otherwise widen every scope to its whole table. */
static void refuse_near_misses(const struct columns *given)
{
    struct strings names = {0};
    for (enum plan_column column = 0; column < PLAN_COLUMNS; column++)
        APPEND(&names, plan_column_name(column));
    struct columns known = columns_new("a plan", names);
    for (size_t i = 0; i < given->names.count; i++) {
        const char *name = given->names.items[i];
        for (size_t j = 0; j < names.count && !columns_has(&known, name); j++)
            if (!columns_has(given, names.items[j]) && columns_are_near(name, names.items[j]))
                fail("%s has a column %s\ndid you mean %s?", given->owner, quoted(name),
                     names.items[j]);
    }
}

static void check_entry(const struct plan *plan, const struct entry *entry)
{
    if (entry->reloads && plan->parameter && !entry->join && !entry->where)
        fail_at(
            plan->name, entry->line,
            "NeedToDelete with no criteria would delete all of %s, not just the rows for --param\n"
            "if that is meant, give the WhereCriteria 1 = 1",
            quoted(entry->table.name));
    for (const struct entry *earlier = plan->items; earlier < entry; earlier++)
        if (strcmp(table_name_text(earlier->target), table_name_text(entry->target)) == 0)
            fail_at(plan->name, entry->line,
                    "%s is in the plan twice\ncombine the criteria in one row",
                    quoted(entry->target.name));
}

struct plan plan_read(const char *path, const char *parameter)
{
    static const struct layout ordinary;
    struct reader *reader =
        reader_open(input_open(path), &ordinary, STRINGS(plan_column_name(PLAN_TABLE)));
    const struct columns *columns = &reader->columns;
    columns_require(columns, plan_column_name(PLAN_TABLE), "every plan");
    refuse_near_misses(columns);
    struct buf lines = {0};
    struct strings cells = cells_read(reader, &lines);
    struct plan plan = {reader->name, .parameter = parameter};
    for (size_t first = 0; first < cells.count; first += columns->names.count) {
        struct plan_row row = {plan.name, load_u64(lines.data + plan.count * sizeof(uint64_t))};
        for (enum plan_column column = 0; column < PLAN_COLUMNS; column++) {
            size_t found = columns_find(columns, plan_column_name(column));
            const char *cell = found == NO_COLUMN ? NULL : cells.items[first + found];
            struct span value = span_trim(span_of(cell ? cell : ""));
            /* SQL Server's tools write NULL out as a word. */
            row.values[column] = value.size && !span_is(value, "NULL") ? alloc_string(value) : NULL;
        }
        APPEND(&plan, read_entry(&row));
        check_entry(&plan, &plan.items[plan.count - 1]);
    }
    if (!plan.count)
        fail("%s lists no tables", plan.name);
    qsort(plan.items, plan.count, sizeof *plan.items, compare_entries);
    return plan;
}

static bool shares_table_name(const struct plan *plan, const struct entry *entry)
{
    for (const struct entry *other = plan->items; other < plan->items + plan->count; other++)
        if (other != entry &&
            strcasecmp(table_name_text(other->table), table_name_text(entry->table)) == 0)
            return true;
    return false;
}

const char *plan_own_rejects_name(const struct plan *plan, const struct entry *entry)
{
    return entry->files || shares_table_name(plan, entry)
               ? format("rejects-for-%s.csv", table_name_text(entry->target))
               : NULL;
}

/* One plan serves several kinds of database, and each has its own name for the default schema. */
static bool may_mean_default_schema(const char *schema, const struct database *database)
{
    return schema && (database->path || !strcasecmp(schema, "dbo") ||
                      !strcasecmp(schema, "public") || !strcasecmp(schema, "main"));
}

static struct table_name name_on(enum plan_side side, const struct entry *entry)
{
    return side == PLAN_IN_SOURCE ? entry->table : entry->target;
}

struct plan_tables plan_read_tables(const struct plan *plan, enum plan_side side,
                                    struct connection *connection)
{
    struct table_name *names = NEW_ARRAY(struct table_name, plan->count);
    for (size_t i = 0; i < plan->count; i++)
        names[i] = name_on(side, &plan->items[i]);
    struct plan_tables tables = {plan, side, catalog_read(connection, names, plan->count)};
    free(names);
    return tables;
}

struct table_name plan_table_name(const struct plan_tables *tables, const struct entry *entry)
{
    struct table_name name = name_on(tables->side, entry);
    if (may_mean_default_schema(name.schema, tables->catalog.database) &&
        !catalog_find(&tables->catalog, name))
        name.schema = NULL;
    return name;
}

bool plan_has_heir(const struct plan_tables *tables, const struct table *table)
{
    for (size_t i = 0; i < table->heirs.count; i++)
        for (size_t j = 0; j < tables->plan->count; j++) {
            const struct table *other =
                catalog_find(&tables->catalog, plan_table_name(tables, &tables->plan->items[j]));
            if (other && table_names_equal(table->heirs.items[i], other->name))
                return true;
        }
    return false;
}
