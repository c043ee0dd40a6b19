#include "engines/sqlite/sqlite.h"

#define ACTS(rule) "f." rule " NOT IN ('NO ACTION', 'RESTRICT')"

/* A trigger's event is only in its text, where the word may also be in its body. The table of an
 * attached database is not in sqlite_master, so it is taken to have code. */
const struct questions sqlite_questions = {
    .column_facts =
        "SELECT name, '\"' || replace(name, '\"', '\"\"') || '\"' AS quoted,\n"
        "    CASE WHEN type LIKE '%INT%' THEN 'number' WHEN type = '' OR type LIKE '%CHAR%' OR type LIKE '%CLOB%'\n"
        "      OR type LIKE '%TEXT%' OR type LIKE '%BLOB%' OR (type LIKE 'ANY' AND (SELECT sql LIKE '%)%STRICT%'\n"
        "        FROM sqlite_master WHERE name = {name_literal} COLLATE NOCASE)) THEN 'none'\n"
        "      WHEN type LIKE '%REAL%' OR type LIKE '%FLOA%' OR type LIKE '%DOUB%' THEN 'real'\n"
        "      WHEN type LIKE '%NUM%' OR type LIKE '%DEC%' OR type LIKE '%MONEY%' THEN 'number'\n"
        "      ELSE 'numeric text' END AS affinity,\n"
        "    CASE WHEN type LIKE '%INT%' THEN 'number' WHEN type = '' OR type LIKE '%BLOB%' THEN 'binary'\n"
        "      WHEN type LIKE '%DATE%' OR type LIKE '%TIME%' OR type LIKE 'TEXT' THEN 'text'\n"
        "      ELSE 'other' END AS kind, 23 AS width, trim(dflt_value, '''\"()') AS default_text,\n"
        "    NOT (pk AND type LIKE 'INTEGER') AND NOT COALESCE(dflt_value NOT LIKE '''%'\n"
        "      AND (dflt_value LIKE '%(%' OR dflt_value LIKE 'CURRENT%'), 0) AS is_carried\n"
        "  FROM pragma_table_info({name_literal}, {schema_literal})",
    .obstacle =
        "SELECT 'table ' || name || ' is an R*Tree, which rounds what it is given' AS message\n"
        "  FROM sqlite_master WHERE name = {name_literal} COLLATE NOCASE\n"
        "  AND replace(sql, ' ', '') LIKE 'CREATEVIRTUAL%USINGrtree(%'",
    .checks =
        "SELECT NULL AS name, sql AS definition FROM sqlite_master\n"
        "  WHERE type = 'table' AND name = {name_literal} COLLATE NOCASE",
    .has_code =
        "(lower({schema_literal}) <> 'main' OR EXISTS (SELECT 1 FROM sqlite_master\n"
        "  WHERE tbl_name = {name_literal} COLLATE NOCASE AND CASE type WHEN 'trigger'\n"
        "    THEN ({inserts} AND sql LIKE '%INSERT%ON%BEGIN%') OR ({updates} AND sql LIKE "
        "'%UPDATE%ON%BEGIN%')\n"
        "      OR ({deletes} AND sql LIKE '%DELETE%ON%BEGIN%')\n"
        "    ELSE type = 'view' OR sql LIKE '%ON%CONFLICT%' OR sql LIKE 'CREATE VIRTUAL%' END))",
    .cascade_reaches =
        "EXISTS (WITH RECURSIVE link AS (SELECT lower(f.\"table\") AS parent, lower(m.name) AS child,\n"
        "    " ACTS("on_delete") " AS on_delete, " ACTS("on_update") " AS on_update\n"
        "    FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = 'table'),\n"
        "  reached(name) AS (SELECT child FROM link WHERE parent = lower({name_literal})\n"
        "      AND (({deletes} AND on_delete) OR ({updates} AND on_update))\n"
        "    UNION SELECT child FROM link JOIN reached ON parent = name WHERE on_delete OR on_update)\n"
        "  SELECT 1 FROM reached WHERE name = lower({other_name_literal})\n"
        "    OR name IN (SELECT lower(tbl_name) FROM sqlite_master WHERE type = 'trigger'))",
    .trigger_deletes =
        "EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND tbl_name = {name_literal} COLLATE NOCASE\n"
        "  AND sql LIKE '%DELETE%ON%BEGIN%DELETE FROM%')",
    .image = "x.*",
};
