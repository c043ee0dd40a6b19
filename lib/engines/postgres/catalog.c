#include "engines/postgres/postgres.h"

#define TABLE "n.nspname AS table_schema, c.relname AS table_name"
#define FROM "  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace\n"
#define WANTED                                                                                     \
    "  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(c.relname) {tables}\n"               \
    "    AND NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'\n"
#define VISIBLE "pg_table_is_visible(c.oid)::int AS in_default_schema"
#define NAME_OF(table, number)                                                                     \
    "(SELECT attname FROM pg_attribute WHERE attrelid = " table " AND attnum = " number ")"
#define ACTION(letter)                                                                             \
    "CASE " letter                                                                                 \
    " WHEN 'a' THEN 0 WHEN 'r' THEN 0 WHEN 'c' THEN 1 WHEN 'n' THEN 2 + "                          \
    "(pg_get_constraintdef(pg_constraint.oid) LIKE '%SET NULL (%')::int ELSE 3 END"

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
    /* A partition's copy of a foreign key is left out. One that a partition has of its own counts
     * for the whole table too, once. */
    .references =
        "SELECT DISTINCT " TABLE ", " VISIBLE ", i,\n"
        "  CASE conrelid WHEN c.oid THEN conname::text ELSE concat(confrelid, conkey) END AS name,\n"
        "  " NAME_OF("conrelid", "conkey[i]") " AS column_name, (conrelid <> c.oid)::int AS is_partial,\n"
        "  (SELECT nspname FROM pg_namespace WHERE oid = p.relnamespace) AS parent_schema,\n"
        "  p.relname AS parent_name, " NAME_OF("p.oid", "confkey[i]") " AS parent_column,\n"
        "  CASE conrelid WHEN c.oid THEN " ACTION("confdeltype") " ELSE 0 END AS on_delete,\n"
        "  CASE conrelid WHEN c.oid THEN " ACTION("confupdtype") " ELSE 0 END AS on_update\n" FROM
        "  JOIN pg_constraint ON conrelid = c.oid OR (c.relkind = 'p' AND conparentid = 0 AND pg_partition_root(conrelid) = c.oid)\n"
        "  JOIN pg_class p ON p.oid = confrelid, generate_subscripts(conkey, 1) i\n" WANTED
        "    AND contype = 'f' AND (conparentid = 0 OR p.relispartition)\n"
        "  ORDER BY table_schema, table_name, name, i",
    .designs =
        "SELECT " TABLE ", attname AS name, pg_get_expr(adbin, adrelid) AS default_sql,\n"
        "  (SELECT CASE WHEN has_sequence_privilege(q, 'SELECT, USAGE') THEN pg_sequence_last_value(q)::numeric + 1 END\n"
        "    FROM (SELECT objid::regclass AS q FROM pg_depend JOIN pg_sequence ON seqrelid = objid WHERE refobjid = c.oid AND refobjsubid = attnum\n"
        "      UNION SELECT seqrelid FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid WHERE objid = pg_attrdef.oid) s LIMIT 1) AS next_number,\n"
        "  (attidentity <> '' OR COALESCE(pg_get_expr(adbin, adrelid) LIKE 'nextval(%', false))::int AS is_serial,\n"
        "  CASE WHEN COALESCE(NULLIF(typbasetype, 0), atttypid) < 10000 THEN CASE typtype\n"
        "    WHEN 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END END AS declaration,\n"
        "  (typcategory = 'D' AND EXISTS (SELECT 1 FROM pg_trigger JOIN pg_proc f ON f.oid = tgfoid\n"
        "    WHERE tgrelid = c.oid AND tgtype & 19 = 19 AND tgenabled <> 'D' AND strpos(translate(lower(prosrc),\n"
        "    E' \\t\\n\":', ''), 'new.' || lower(attname) || '=') > 0))::int AS is_stamped\n" FROM
        "  JOIN pg_attribute ON attrelid = c.oid JOIN pg_type y ON y.oid = atttypid\n"
        "  LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum AND attgenerated = ''\n" WANTED
        "    AND attnum > 0 AND NOT attisdropped",
    .extras =
        "SELECT " TABLE ", e.name\n" FROM ", LATERAL (\n"
        "  SELECT 'trigger ' || tgname AS name FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal\n"
        "  UNION SELECT 'constraint ' || conname FROM pg_constraint WHERE conrelid = c.oid AND contype IN ('c', 'x')\n"
        "  UNION SELECT 'index ' || indexrelid::regclass FROM pg_index WHERE indrelid = c.oid\n"
        "    AND NOT (indisunique AND indpred IS NULL AND indexprs IS NULL)\n"
        "  UNION SELECT 'the ' || m[1] || ' of ' || conname FROM pg_constraint,\n"
        "    regexp_matches(pg_get_constraintdef(oid), 'MATCH FULL|DEFERRABLE', 'g') m WHERE conrelid = c.oid\n"
        "  UNION SELECT 'the NULLS NOT DISTINCT of ' || indexrelid::regclass FROM pg_index\n"
        "    WHERE indrelid = c.oid AND pg_get_indexdef(indexrelid) LIKE '%NULLS NOT DISTINCT%'\n"
        "  UNION SELECT 'the ' || what || ' of ' || attname FROM pg_attribute JOIN pg_type y ON y.oid = atttypid,\n"
        "    unnest(ARRAY[CASE WHEN attcollation <> typcollation THEN 'collation' END, CASE typtype WHEN 'd' THEN 'domain' END,\n"
        "      CASE attidentity WHEN 'a' THEN 'GENERATED ALWAYS' END]) what\n"
        "    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND what IS NOT NULL\n"
        "  UNION SELECT 'the increment of ' || objid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = objid\n"
        "    WHERE refobjid = c.oid AND seqincrement <> 1\n"
        "  UNION SELECT 'policy ' || polname FROM pg_policy WHERE polrelid = c.oid\n"
        "  UNION SELECT 'its partitions' WHERE c.relkind = 'p'\n"
        "  UNION SELECT CASE ev_class WHEN c.oid THEN 'rule ' || rulename ELSE 'view ' || ev_class::regclass END\n"
        "    FROM pg_depend JOIN pg_rewrite r ON r.oid = objid WHERE refobjid = c.oid) e\n" WANTED "  ORDER BY e.name",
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
