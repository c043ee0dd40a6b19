#include "engines/postgres/postgres.h"

#define TABLE "n.nspname AS table_schema, c.relname AS table_name"
#define FROM "  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
#define WANTED                                                                                     \
    "  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(c.relname) {tables}\n"               \
    "    AND NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'\n"
#define VISIBLE "pg_table_is_visible(c.oid)::int AS in_default_schema"
#define NAME_OF(table, number)                                                                     \
    "(SELECT attname FROM pg_attribute WHERE attrelid = " table " AND attnum = " number ")"
#define ACTION(letter) "CASE " letter " WHEN 'a' THEN 0 WHEN 'r' THEN 0 WHEN 'c' THEN 1 ELSE 2 END"

const struct catalog_queries postgres_catalog = {
    .columns =
        "SELECT " TABLE ", " VISIBLE ",\n"
        "  (c.relkind NOT IN ('r', 'p') OR c.relispartition)::int AS is_view, attname AS name,\n"
        "  (c.relpages >= 2048)::int AS is_large,\n"
        "  CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod)\n"
        "    ELSE format_type(atttypid, atttypmod) END AS type,\n"
        "  (attnotnull OR typnotnull)::int AS not_null, (attgenerated <> '')::int AS is_computed,\n"
        "  (typtype = 'd')::int AS is_picky,\n"
        "  (attidentity = 'a')::int AS is_identity, (typname = 'citext' OR attcollation > 1000 AND NOT\n"
 "    (SELECT collisdeterministic FROM pg_collation WHERE oid = attcollation))::int AS is_collated\n" FROM
        "  JOIN pg_attribute ON attrelid = c.oid JOIN pg_type y ON y.oid = atttypid\n" WANTED
        "    AND attnum > 0 AND NOT attisdropped ORDER BY c.oid, attnum",
    .indexes =
        "SELECT " TABLE ", indexrelid AS name, indisprimary::int AS is_primary,\n"
        "  " NAME_OF("c.oid", "indkey[i]") " AS column_name\n" FROM
        "  JOIN pg_index ON indrelid = c.oid, generate_series(0, indnkeyatts - 1) i\n" WANTED
        "    AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL\n"
        "  ORDER BY c.oid, indexrelid, i",
    /* A partition's copy of a foreign key is left out. */
    .references =
        "SELECT " TABLE ", " VISIBLE ", conname AS name,\n"
        "  " NAME_OF("c.oid", "conkey[i]") " AS column_name,\n"
        "  (SELECT nspname FROM pg_namespace WHERE oid = p.relnamespace) AS parent_schema,\n"
        "  p.relname AS parent_name, " NAME_OF("p.oid", "confkey[i]") " AS parent_column,\n"
        "  " ACTION("confdeltype") " AS on_delete, " ACTION("confupdtype") " AS on_update\n" FROM
        "  JOIN pg_constraint ON conrelid = c.oid JOIN pg_class p ON p.oid = confrelid,\n"
        "  generate_subscripts(conkey, 1) i\n" WANTED
        "    AND contype = 'f' AND (conparentid = 0 OR p.relispartition)\n"
        "  ORDER BY c.oid, conname, i",
    .heirs =
        "WITH RECURSIVE heir AS (SELECT " TABLE ", inhrelid AS id\n" FROM
        "  JOIN pg_inherits ON inhparent = c.oid\n" WANTED "    AND c.relkind <> 'p'\n"
        "  UNION SELECT table_schema, table_name, inhrelid FROM heir JOIN pg_inherits ON inhparent = id)\n"
        "SELECT table_schema, table_name, n.nspname AS heir_schema, c.relname AS heir_name\n" FROM
        "  JOIN heir ON id = c.oid",
    .any_action =
        "SELECT 1 FROM pg_constraint WHERE contype = 'f'\n"
        "  AND (confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r')) LIMIT 1",
};
