#include <ctype.h>

#include "engines/sqlite/sqlite.h"

/* SQLite has no escapes, sqlite3 drops the CR of a CRLF, and a chain of || is limited in length. */
static void add_literal(struct buf *out, struct span value)
{
    static const escapes table = {['\''] = "''", ['\\'] = "\\b", ['\n'] = "\\n", ['\r'] = "\\r"};
    if (span_has(value, '\n') || span_has(value, '\r'))
        quote_add_escaped(out, "replace(replace(replace('", value, table,
                          "','\\n',char(10)),'\\r',char(13)),'\\b','\\')");
    else
        quote_add_escaped(out, "'", value, quote_doubled, "'");
}

static const char *skip_token(const char *sql, const char *at)
{
    (void)sql;
    return *at == '[' ? quote_skip_to(at, "]") : NULL;
}

/* Past the name, literal, comment or byte at `at`. */
static const char *next_token(const char *at)
{
    if (strchr("'\"`", *at))
        return quote_skip(at, false);
    if (*at == '[')
        return quote_skip_to(at, "]");
    if (strncmp(at, "--", 2) == 0 || strncmp(at, "/*", 2) == 0)
        return quote_skip_to(at + 2, *at == '-' ? "\n" : "*/");
    const char *end = at;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '$' || *end & 0x80)
        end++;
    return end + (end == at);
}

/* They are kept only in the statement that made the table. */
static struct strings find_checks(const char *definition)
{
    struct strings checks = {0};
    const char *start = NULL;
    size_t depth = 0;
    for (const char *at = definition, *end; at && *at; at = end) {
        end = next_token(at);
        if (!start && span_is_ignoring_case(span_between(at, end), "check"))
            start = end;
        depth += start && *at == '(';
        if (start && *at == ')' && depth && !--depth) {
            APPEND(&checks, alloc_string(span_trim(span_between(start, end))));
            start = NULL;
        }
    }
    return checks;
}

static const struct spelling spelling = {
    .name_quotes = "\"\"", .add_literal = add_literal, .skip_token = skip_token};

static const struct declarations declarations = {
    STANDARD_DECLARATIONS,
    .real = "REAL",
    .double_precision = "REAL",
    .boolean = "BOOLEAN",
    .time = "TIME",
    .timestamp = "DATETIME",
    .zoned = "TIMESTAMP WITH TIME ZONE",
    .uuid = "UUID",
    .binary = "BLOB",
    .text = "TEXT",
    .varchar = "VARCHAR({size})",
    .padded = "CHAR({size})",
    .numbers = {"NUMERIC"},
    .most_digits = 1000,
    .most_scale = 1000,
    .most_fraction = 9,
    .most_varchar = INT32_MAX - 1,
    .longest_name = SIZE_MAX,
    .rowid = "INTEGER",
    .now = "CURRENT_TIMESTAMP",
    .today = "CURRENT_DATE",
    .truth = {"0", "1"},
    .add_unique = "CREATE UNIQUE INDEX {name} ON {bare} ({columns})",
    .constraints_are_inline = true,
};

static const struct phrases phrases = {
    .as_text = "CAST({value} AS text)",
    .binary_as_text = "quote({value})",
    .exact = "{value} COLLATE BINARY",
    .same_or_both_null = "{left} IS {right}",
    .differs = "{left} IS NOT {right} COLLATE BINARY OR typeof({left}) <> typeof({right})",
    /* Times are text, in any of several spellings and zones. */
    .later = "COALESCE(julianday({left}) > julianday({right}), {left} > {right})",
    .concatenation = "({list})",
    .concatenator = " || ",
    .aggregation = "group_concat({value}, '')",
    .prefix = "substr({value}, 1, {length})",
    .contains = "instr({list}, {item})",
    .first_rows = "SELECT {rest} LIMIT {count}",
    /* A column with no type would keep '1' as text. */
    .flag = "CASE {value} WHEN '1' THEN 1 WHEN '0' THEN 0 ELSE {value} END",
    .flag_as_text = "upper({value})",
    .utc = "",
};

static const struct statements statements = {
    .session =
        "PRAGMA foreign_keys = ON; PRAGMA ignore_check_constraints = OFF;\n"
        "PRAGMA temp_store = FILE; PRAGMA main.cache_size = -65536",
    .limit_waits = "PRAGMA busy_timeout = {milliseconds}",
    .begin = "BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON",

    .create_stage =
        "CREATE TEMP TABLE {stage} AS SELECT '' AS dl_op, 0 AS dl_line, {columns}\n"
        "  FROM {table} x WHERE 0",
    /* In a column with no type, '5' is not 5. Numbers are staged as the column already has them. */
    .adopt_stored_type =
        "UPDATE {stage} SET {staged} = {staged} + 0 WHERE (SELECT (SELECT typeof(x.{column})"
        " IN ('integer', 'real')\n"
        "  FROM {table} x WHERE x.{column} NOTNULL LIMIT 1) WHERE {condition})\n"
        "  AND {staged} = ({staged} + 0) || ''",
    .create_index = "CREATE INDEX temp.{name} ON {bare} ({columns})",
    .update_stage = "UPDATE {stage} AS s SET {assignments}\n  WHERE {condition}",
    .copy_rows = "CREATE TEMP TABLE {name} AS SELECT {columns}\n  FROM {rest}",
    .create_images = "CREATE TEMP TABLE {name} AS SELECT 0 AS dl_line, * FROM {table} WHERE 0",
    .drop_temporary = "DROP TABLE {name}",

    /* No OR ABORT, which would override a trigger's own OR REPLACE. A table that has a conflict
     * clause counts as having code. */
    .update = "UPDATE {rows} AS x SET {assignments}\n  FROM {stage} s WHERE {condition}",
    .assigned = "{column}",
    .delete =
        "DELETE FROM {rows} AS x WHERE ({key}) IN\n"
        "  (SELECT {key} FROM {stage} s JOIN {rows} x ON {condition}) AND {scope}",
    .delete_scope =
        "DELETE FROM {rows} AS x WHERE ({identity}) IN (SELECT {identity} FROM {rows} x{scope})",
    .delete_filtered = "DELETE FROM {rows} AS x{scope}",
    .row_identity = {"_rowid_"},
    .insert = "INSERT INTO {table} ({columns})",
};

const struct dialect sqlite_dialect = {
    .default_schema = "main",
    .current_schema = "'main'",
    .temporary = "temp.{name}",
    .stage_lacks_collation = true,
    .triggers_only_watch = true,
    .is_dynamically_typed = true,
    .find_checks = find_checks,
    .candidates = sqlite_candidates,
    .type_declared = sqlite_type,
    .ordinary_time = sqlite_ordinary_time,
    .spelling = &spelling,
    .declarations = &declarations,
    .phrases = &phrases,
    .questions = &sqlite_questions,
    .statements = &statements,
};

const struct engine sqlite_engine = {
    {"sqlite", "sqlite3"}, true, &sqlite_dialect, &sqlite_client, &sqlite_driver};
