/* PostgreSQL through psql. */
#include "sql/dialect.h"

#define FAILURE                                                                                    \
    "\\set ON_ERROR_STOP on\n"                                                                     \
    "DO $$BEGIN RAISE 'deltaload failed, so nothing is changed'; END$$;\n"                         \
    "ROLLBACK;\n"

const struct dialect dialect_postgres = {
    .id = DIALECT_POSTGRES,
    .name = "postgres",
    .current_schema = "current_schema",
    .temporary = "pg_temp.{0}",

    /* While the \if is open, psql fails if the script ends. While dl_open holds its deferred
     * violation no commit can succeed, not even the one that psql -1 adds. */
    .prologue =
        "\\set ON_ERROR_STOP on\n"
        "\\if true\n"
        "\\set QUIET on\n"
        "\\set ON_ERROR_ROLLBACK off\n"
        "SET client_encoding = 'UTF8';\n"
        "BEGIN ISOLATION LEVEL READ COMMITTED;\n"
        "SET LOCAL extra_float_digits = 3;\n"
        "SET LOCAL jit = off;\n"
        "SET LOCAL work_mem = '64MB';\n"
        /* Else a delta of a few percent is joined by reading the whole table each time. */
        "SET LOCAL random_page_cost = 1;\n"
        "SET LOCAL enable_mergejoin = off;\n"
        "CREATE TEMP TABLE dl_open (n int UNIQUE DEFERRABLE INITIALLY DEFERRED) ON COMMIT DROP;\n"
        "INSERT INTO dl_open VALUES (1), (1);\n"
        "CREATE TEMP TABLE dl_refusal (step int, message text) ON COMMIT DROP;\n"
        "CREATE TEMP TABLE dl_count (part int, what text, n bigint) ON COMMIT DROP;\n",
    .refuse =
        "DO $$DECLARE reason text := (SELECT message FROM dl_refusal ORDER BY step LIMIT 1);\n"
        "BEGIN IF reason IS NOT NULL THEN RAISE '%', reason; END IF; END$$;\n",
    .report = "{0} \\g (format=unaligned tuples_only=on)\n",
    .commit = "DELETE FROM dl_open;\nCOMMIT;\n\\endif\n",
    .rollback = "\\endif\nROLLBACK;\n",
    .failure = FAILURE,
    .interruption = "\\.\n" FAILURE,

    .create_stage =
        "CREATE TEMP TABLE {0} ON COMMIT DROP AS\n"
        "  SELECT NULL::text AS dl_op, NULL::bigint AS dl_line, {1}\n"
        "  FROM {2} x WITH NO DATA;\n",
    .copies = true,
    .after_staging = "ANALYZE {0} ({1});\n",

    .lock = "LOCK TABLE {0} IN SHARE ROW EXCLUSIVE MODE;\n",
    .update = "UPDATE {0} x SET {3}\n  FROM {1} s WHERE {2}",
    .delete = "DELETE FROM {0} x USING {1} s WHERE {2}",
    .delete_scope = "DELETE FROM {0} x WHERE ({2}) IN (SELECT {2} FROM {0} x{1});\n",
    .row_identity = "x.tableoid, x.ctid",
    .assigned = "{0}",
    .update_stage = "UPDATE {0} s SET {1}\n  WHERE {2};\n",
    .insert = "INSERT INTO {0} ({1}) OVERRIDING SYSTEM VALUE",
    /* setval outlives a rollback, so it comes last, and only ever moves a sequence on. */
    .advance_sequences =
        "SELECT format('DO %L', format('BEGIN PERFORM setval(%L, top) FROM "
        "(SELECT %s(%I)::bigint AS top FROM %s) t WHERE sign(%s) * (top - %s) >= 0; END',\n"
        "    seqrelid::regclass, CASE WHEN seqincrement > 0 THEN 'max' ELSE 'min' END, attname,\n"
        "    attrelid::regclass, seqincrement, CASE WHEN has_sequence_privilege(seqrelid, 'SELECT, "
        "USAGE')\n"
        "    THEN coalesce(pg_sequence_last_value(seqrelid) + sign(seqincrement), seqstart) ELSE "
        "seqstart END))\n"
        "  FROM pg_attribute JOIN pg_sequence\n"
        "    ON seqrelid = pg_get_serial_sequence({1}, attname)::regclass\n"
        "  WHERE attrelid = {1}::regclass AND attname IN ({4}) \\gexec\n",
    .chains_changes = true,
    .row_count = ":ROW_COUNT",

    .first_rows = "SELECT {1} LIMIT {0}",
    .as_text = "CAST({0} AS text)",
    .concatenation = "{0}",
    .concatenator = " || ",
    /* Unlike IS NOT DISTINCT FROM, this can be a hash join. */
    .same_or_both_null = "ARRAY[{0}] = ARRAY[{1}]",
    /* As text, because some types have no equality, and others ignore case. */
    .differs = "{0}::text COLLATE \"C\" IS DISTINCT FROM {1}::text",
    .flag = "'{0}'",
    .utc = "+00",
    .is_timestamp =
        "(SELECT typcategory = 'D' OR (typcategory = 'S' AND atttypmod NOT BETWEEN 0 AND 25)"
        " FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
        " WHERE attrelid = {1}::regclass AND attname = {5})",
    .define = "SELECT quote_nullable({1}) AS {0} \\gset\n",
    .defined = ":{0}",
};
