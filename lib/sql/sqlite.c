/* SQLite through sqlite3. */
#include "sql/dialect.h"

#define STOP "ROLLBACK;\n.exit 1\n"
#define DROP_BOOKKEEPING                                                                           \
    "DROP TABLE temp.dl_refusal;\nDROP TABLE temp.dl_count;\nDROP TABLE temp.dl_binary;\n"         \
    "DROP TABLE temp.dl_verdict;\n"

const struct dialect dialect_sqlite = {
    .id = DIALECT_SQLITE,
    .name = "sqlite",
    .default_schema = "main",
    .current_schema = "'main'",
    .temporary = "temp.{0}",

    .prologue =
        ".bail on\n"
        ".timeout 600000\n"
        ".mode list\n"
        ".headers off\n"
        "PRAGMA foreign_keys = ON;\n"
        "PRAGMA temp_store = FILE;\n"
        "PRAGMA main.cache_size = -65536;\n"
        "CREATE TEMP TABLE dl_refusal (step, message);\n"
        "CREATE TEMP TABLE dl_count (part, what, n);\n"
        "CREATE TEMP TABLE dl_binary (name);\n"
        "CREATE TEMP TABLE dl_verdict (refusals,\n"
        "  CONSTRAINT \"the load was refused, so nothing is changed\" CHECK (refusals = 0));\n",
    .begin = "BEGIN IMMEDIATE;\nPRAGMA defer_foreign_keys = ON;\n",
    /* RAISE takes only a literal, so the reason is printed and a constraint does the stopping. */
    .refuse =
        ".output stderr\n"
        "SELECT message FROM dl_refusal ORDER BY step LIMIT 1;\n"
        ".output\n"
        "INSERT INTO dl_verdict SELECT count(*) FROM dl_refusal;\n",
    .report = "{0};\n",
    .commit = DROP_BOOKKEEPING "COMMIT;\n",
    .rollback = "ROLLBACK;\n",
    .failure = ".bail on\nBEGIN;\n" STOP,
    .interruption = "\n! /* deltaload failed, so nothing is changed */;\n" STOP,

    .create_stage =
        "CREATE TEMP TABLE {0} AS SELECT '' AS dl_op, 0 AS dl_line, {1}\n"
        "  FROM {2} x WHERE 0;\n",
    .drop_stage = "DROP TABLE {0};\n",
    /* This touches only the temporary database, so it locks nobody out. */
    .begin_rows = "SAVEPOINT dl_staging;\n",
    .end_rows = "RELEASE dl_staging;\n",
    .values_per_insert = 300, /* short statements are parsed faster */
    .binary = "x'{0}'",
    .find_binary =
        "INSERT INTO dl_binary SELECT '{6}' FROM pragma_table_info({3}, {2})\n"
        "  WHERE name = {5} COLLATE NOCASE AND (type = '' OR type LIKE '%BLOB%');\n",
    .is_binary = "'{6}' IN dl_binary",
    /* In a column with no type, '5' is not 5. Numbers are staged as the column already has them. */
    .adopt_stored_type =
        "UPDATE {7} SET {8} = {8} + 0 WHERE (SELECT (SELECT typeof(x.{4}) IN ('integer', 'real')\n"
        "  FROM {0} x WHERE x.{4} NOTNULL LIMIT 1) WHERE '{6}' IN dl_binary) AND {8} = ({8} + 0) "
        "|| '';\n",
    .stage_lacks_collation = true,

    /* OR ABORT, because a table's own ON CONFLICT REPLACE would delete rows. */
    .update = "UPDATE OR ABORT {0} AS x SET {3}\n  FROM {1} s WHERE {2}",
    .delete_by_key =
        "DELETE FROM {0} AS x WHERE ({3}) IN\n  (SELECT {3} FROM {1} s JOIN {0} x ON {2}) AND {4}",
    .delete_scope = "DELETE FROM {0} AS x WHERE ({2}) IN (SELECT {2} FROM {0} x{1});\n",
    .row_identity = "x._rowid_",
    .assigned = "{0}",
    .update_stage = "UPDATE {0} AS s SET {1}\n  WHERE {2};\n",
    /* OR FAIL does the same with no journal per statement; the whole load is undone anyway. */
    .insert = "INSERT OR FAIL INTO {0} ({1})",
    .row_count = "changes()",

    .first_rows = "SELECT {1} LIMIT {0}",
    .as_text = "CAST({0} AS text)",
    .binary_as_text = "quote({0})",
    .concatenation = "{0}",
    .concatenator = " || ",
    .same_or_both_null = "{0} IS {1}",
    .differs = "{0} IS NOT {1} COLLATE BINARY",
    .flag = "{0}",
    .utc = "",
    .is_timestamp =
        "(SELECT type LIKE '%DATE%' OR type LIKE '%TIME%' OR type LIKE 'TEXT'"
        " FROM pragma_table_info({3}, {2}) WHERE name = {5} COLLATE NOCASE)",
};
