#include "engines/sqlite/sqlite.h"

#define TABLE "'main' AS table_schema, m.name AS table_name, 1 AS in_default_schema"
#define WANTED                                                                                     \
    "\n  WHERE m.type IN ('table', 'view') AND substr(m.name, 1, 7) <> 'sqlite_'"                  \
    " AND lower(m.name) {tables}\n"
/* In a STRICT table, ANY converts nothing, like no type at all. */
#define DECLARED_TYPE "iif(c.type LIKE 'any' AND m.sql LIKE '%)%STRICT%', '', c.type)"
#define ACTION(rule)                                                                               \
    "CASE f." rule                                                                                 \
    " WHEN 'NO ACTION' THEN 0 WHEN 'RESTRICT' THEN 0 WHEN 'CASCADE' THEN 1 WHEN 'SET NULL' THEN "  \
    "2 ELSE 3 "                                                                                    \
    "END AS " rule

const struct catalog_queries sqlite_catalog = {
    .columns =
        "SELECT " TABLE ", m.type = 'view' AS is_view, c.name AS name, \n"
        "  " DECLARED_TYPE " AS type,\n"
        "  c.\"notnull\" AS not_null, c.hidden > 0 AS is_computed,\n"
        "  c.pk AND c.type LIKE 'integer' AS fills_in_null,\n"
        "  m.type = 'view' OR m.sql LIKE '%COLLATE%' AS is_collated\n"
        "  FROM sqlite_master m, pragma_table_xinfo(m.name) c" WANTED "  AND c.hidden <> 1 ORDER BY m.name, c.cid",
    .indexes =
        "SELECT " TABLE ", '' AS name, 1 AS is_primary, c.name AS column_name, c.pk AS position\n"
        "  FROM sqlite_master m, pragma_table_info(m.name) c" WANTED "  AND c.pk\n"
        "UNION ALL SELECT " TABLE ", i.name, 0, k.name, k.seqno\n"
        "  FROM sqlite_master m, pragma_index_list(m.name) i, pragma_index_info(i.name) k" WANTED
        "  AND i.\"unique\" AND NOT i.partial AND i.origin <> 'pk'\n"
        "ORDER BY table_name, name, position",
    .references =
        "SELECT " TABLE ", f.id AS name, f.\"from\" AS column_name,\n"
        "  'main' AS parent_schema, p.name AS parent_name, COALESCE(f.\"to\",\n"
        "    (SELECT name FROM pragma_table_info(p.name) WHERE pk = f.seq + 1)) AS parent_column,\n"
        "  " ACTION("on_delete") ", " ACTION("on_update") "\n"
        "  FROM sqlite_master m, pragma_foreign_key_list(m.name) f, sqlite_master p" WANTED
        "  AND p.type = 'table' AND p.name = f.\"table\" COLLATE NOCASE ORDER BY m.name, f.id, f.seq",
    /* A collation can be seen only through an index. */
    .designs =
        "SELECT " TABLE ", c.name AS name, c.dflt_value AS default_sql,\n"
        "  " DECLARED_TYPE " || COALESCE((SELECT ' COLLATE ' || MIN(upper(k.coll))\n"
        "    FROM pragma_index_list(m.name) i, pragma_index_xinfo(i.name) k WHERE i.\"unique\" AND NOT i.partial\n"
        "    AND k.key AND k.cid = c.cid GROUP BY k.cid HAVING MIN(upper(k.coll)) = MAX(upper(k.coll))\n"
        "    AND MIN(upper(k.coll)) IN ('NOCASE', 'RTRIM')), '') AS declaration,\n"
        "  c.pk AND c.type LIKE 'integer' AND (SELECT MAX(pk) FROM pragma_table_info(m.name)) = 1 AS is_serial,\n"
        "  EXISTS (SELECT 1 FROM sqlite_master t WHERE t.type = 'trigger' AND t.tbl_name = m.name AND t.sql LIKE '%UPDATE%ON%BEGIN%'\n"
        "    AND (t.sql LIKE '%now%' OR t.sql LIKE '%CURRENT_%')\n"
        "    AND instr(lower(replace(replace(t.sql, ' ', ''), '\"', '')), lower('set' || c.name || '='))) AS is_stamped\n"
        "  FROM sqlite_master m, pragma_table_xinfo(m.name) c" WANTED,
    .extras =
        "SELECT " TABLE ", e.type || ' ' || e.name AS name FROM sqlite_master m, sqlite_master e" WANTED
        "  AND CASE e.type WHEN 'view' THEN e.name <> m.name AND instr(lower(e.sql), lower(m.name)) WHEN 'table' THEN 0\n"
        "    ELSE e.tbl_name = m.name AND (e.sql NOT LIKE 'CREATE UNIQUE%' OR e.sql LIKE '%WHERE%' OR e.sql LIKE '%(%(%') END\n"
        "UNION SELECT " TABLE ", 'its CHECK constraints' FROM sqlite_master m" WANTED "  AND m.sql LIKE '%CHECK%(%'\n"
        "UNION SELECT " TABLE ", 'its STRICT' FROM sqlite_master m" WANTED "  AND m.sql LIKE '%)%STRICT'\n"
        "UNION SELECT " TABLE ", 'its AUTOINCREMENT' FROM sqlite_master m" WANTED "  AND m.sql LIKE '%AUTOINCREMENT%'\n"
        "UNION SELECT " TABLE ", 'some of its collations' FROM sqlite_master m" WANTED "  AND m.sql LIKE '%COLLATE%'",
};
