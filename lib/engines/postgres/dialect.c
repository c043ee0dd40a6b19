#include <ctype.h>

#include "engines/postgres/postgres.h"

/* E'' reads the same whatever standard_conforming_strings is. */
static void add_literal(struct buf *out, struct span value)
{
    quote_add_escaped(out, "E'", value, quote_backslashed, "'");
}

static const char *skip_token(const char *sql, const char *at)
{
    bool after_word = at > sql && (isalnum((unsigned char)at[-1]) || at[-1] == '_');
    if (*at == '\'' && after_word && (at[-1] | ' ') == 'e')
        return quote_skip(at, true);
    size_t tag = 1;
    while (*at == '$' && (isalpha((unsigned char)at[tag]) || at[tag] == '_'))
        tag++;
    if (*at == '$' && at[tag] == '$' && !after_word)
        return quote_skip_to(at + tag + 1, alloc_string((struct span){at, tag + 1}));
    return NULL;
}

static const struct spelling spelling = {
    .name_quotes = "\"\"", .add_literal = add_literal, .skip_token = skip_token};

static const struct declarations declarations = {.number = "numeric",
                                                 .boolean = "boolean",
                                                 .time = "timestamp",
                                                 .uuid = "uuid",
                                                 .binary = "bytea",
                                                 .text = "text"};

static const struct phrases phrases = {
    .as_text = "CAST({value} AS text)",
    .exact = "{value}::text COLLATE \"C\"",
    /* Unlike IS NOT DISTINCT FROM, this can be a hash join. */
    .same_or_both_null = "ARRAY[{left}] = ARRAY[{right}]",
    /* As text, because some types have no equality, and others ignore case. */
    .differs = "{left}::text COLLATE \"C\" IS DISTINCT FROM {right}::text",
    .later = "{left} > {right}",
    .concatenation = "({list})",
    .concatenator = " || ",
    .aggregation = "string_agg({value}, '')",
    .pairings = "(VALUES ({rows})) v (name, first, second, third)",
    .between_pairings = "),\n  (",
    .given_value = "split_part({given}, E'\\x1f', {position})",
    .prefix = "left({value}, {length})",
    .first_rows = "SELECT {rest} LIMIT {count}",
    .flag = "{value}",
    .flag_as_text = "upper({value}::text)",
    .utc = " +00",
};

static const struct statements statements = {
    /* All of it is local to the transaction, which is all that a pooler keeps together. */
    .session =
        "SET LOCAL extra_float_digits = 3; SET LOCAL DateStyle = ISO;\n"
        "SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;\n"
        "SET LOCAL array_nulls = on; SET LOCAL xmloption = content;\n"
        "SET LOCAL quote_all_identifiers = off; SET LOCAL transform_null_equals = off;\n"
        "SET LOCAL idle_in_transaction_session_timeout = 0;\n"
        "SET LOCAL jit = off; SET LOCAL work_mem = '64MB'",
    /* Else a delta of a few percent is joined by reading the whole table each time. */
    .begin = "SET LOCAL random_page_cost = 1; SET LOCAL enable_mergejoin = off",
    .limit_waits = "SET LOCAL lock_timeout = {milliseconds}",
    /* Any writer has this lock, which keeps triggers and indexes as they are. */
    .before_locks = "LOCK TABLE {table} IN ROW EXCLUSIVE MODE",
    .lock_table = "LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE",

    .create_stage =
        "CREATE TEMP TABLE {stage} ON COMMIT DROP AS\n"
        "  SELECT NULL::text AS dl_op, NULL::bigint AS dl_line, {columns}\n"
        "  FROM {table} x WITH NO DATA",
    /* This takes a domain, which might not allow NULL, for its base type. */
    .old_column = "COALESCE({value}, NULL)",
    .create_text_stage =
        "CREATE TEMP TABLE {name} (dl_op text, dl_line bigint,\n  {columns}) ON COMMIT DROP",
    .given_column = "NULL::text AS {staged}",
    .create_index = "CREATE INDEX ON {rows} ({columns}); ANALYZE {rows} ({columns})",
    .after_staging = "SET LOCAL default_statistics_target = 10;\nANALYZE {stage} ({columns})",
    .update_stage = "UPDATE {stage} s SET {assignments}\n  WHERE {condition}",
    .copy_rows = "CREATE TEMP TABLE {name} ON COMMIT DROP AS SELECT {columns}\n  FROM {rest}",
    .create_images = "CREATE TEMP TABLE {name} (dl_line bigint, image bigint) ON COMMIT DROP",
    .image_column = "image",

    .update = "UPDATE {rows} x SET {assignments}\n  FROM {stage} s WHERE {condition}",
    .assigned = "{column}",
    .delete = "DELETE FROM {rows} x USING {stage} s WHERE {condition}",
    .delete_scope =
        "DELETE FROM {rows} x WHERE ({identity}) IN (SELECT {identity} FROM {rows} x{scope})",
    .delete_filtered = "DELETE FROM {rows} x{scope}",
    .row_identity = {"tableoid", "ctid"},
    .insert = "INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE",
    /* A sequence is only ever moved on. A default may use one that its column does not own. */
    .sequence_advances =
        "(SELECT COALESCE('DO ' || quote_literal('BEGIN ' || string_agg(format(\n"
        "    'PERFORM setval(%L, top) FROM (SELECT %s(%I)::bigint AS top FROM %s) t"
        " WHERE sign(%s) * (top - %s) >= 0;',\n"
        "    seqrelid::regclass, CASE WHEN seqincrement > 0 THEN 'max' ELSE 'min' END, attname,\n"
        "    attrelid::regclass, seqincrement,\n"
        "    CASE WHEN has_sequence_privilege(seqrelid, 'SELECT, USAGE')\n"
        "      THEN COALESCE(pg_sequence_last_value(seqrelid) + sign(seqincrement), seqstart)\n"
        "      ELSE seqstart END), ' ') || ' END'), '')\n"
        "  FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum\n"
        "  JOIN pg_sequence ON seqrelid = COALESCE(replace(substring(pg_get_expr(adbin, adrelid)\n"
        "    FROM '^nextval[(]''(.*)''::regclass[)]$'), '''''', ''''),\n"
        "    pg_get_serial_sequence({table_literal}, attname))::regclass\n"
        "  WHERE attrelid = {table_literal}::regclass AND attname IN ({names})\n"
        "    AND (atthasdef OR attidentity <> '')\n"
        "    AND (SELECT typcategory FROM pg_type WHERE oid = atttypid) = 'N')",
};

const struct dialect postgres_dialect = {
    .current_schema = "current_schema",
    .temporary = "pg_temp.{name}",
    .without_heirs = "ONLY {table}",
    .chains_changes = true,
    .type_declared = postgres_type,
    .ordinary_time = postgres_ordinary_time,
    .spelling = &spelling,
    .declarations = &declarations,
    .phrases = &phrases,
    .questions = &postgres_questions,
    .statements = &statements,
};

const struct engine postgres_engine = {
    {"postgres", "postgresql"}, false, &postgres_dialect, &postgres_client, &postgres_driver};
