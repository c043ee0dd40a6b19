#include "engines/postgres/postgres.h"

/* The table with its partitions and heirs. */
#define FAMILY(name, literal)                                                                      \
    name "(id) AS (SELECT " literal                                                                \
         "::regclass::oid\n"                                                                       \
         "    UNION SELECT inhrelid FROM pg_inherits JOIN " name " ON inhparent = id)"
/* Of the pg_class row c. 4, 8 and 16 are the bits of INSERT, DELETE and UPDATE. */
#define HAS_CODE(events)                                                                           \
    "(c.relkind NOT IN ('r', 'p') OR c.relhasrules OR c.relrowsecurity OR (c.relhastriggers\n"     \
    "    AND EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = c.oid AND tgenabled <> 'D'\n"        \
    "    AND NOT (tgisinternal AND tgconstraint <> 0 AND tgfoid < 16384)\n"                        \
    "    AND tgtype & (" events ") <> 0)))"

#define LOCK_ROWS(strength)                                                                        \
    "(SELECT COUNT(dl_counted) FROM (SELECT {counted} AS dl_counted FROM {stage} s JOIN {rows} x " \
    "ON {condition}\n"                                                                             \
    "  FOR " strength " OF x) s)"

const struct questions postgres_questions = {
    .column_facts =
        "SELECT attname::text AS name, quote_ident(attname) AS quoted,\n"
        "    atttypid AS type_id, atttypmod AS type_modifier, base, modifier,\n"
        "    CASE WHEN base = 'timestamptz'::regtype THEN 'zoned' WHEN typcategory = 'D' THEN 'time'\n"
        "      WHEN typcategory = 'S' THEN 'text' WHEN typcategory = 'N' THEN 'number'\n"
        "      ELSE 'other' END AS kind,\n"
        "    CASE WHEN base = 'date'::regtype THEN 10\n"
        "      WHEN typcategory = 'D' THEN CASE modifier WHEN -1 THEN 26 WHEN 0 THEN 19"
        " ELSE 20 + modifier END\n"
        "      WHEN modifier BETWEEN 0 AND 22 THEN 10 WHEN modifier BETWEEN 23 AND 26 THEN 19\n"
        "      ELSE 23 END AS width,\n"
        "    btrim(split_part(COALESCE(pg_get_expr(adbin, adrelid), typdefault), '::', 1), '''()')"
        " AS default_text,\n"
        "    CASE WHEN attidentity = '' AND attgenerated = '' AND COALESCE(pg_get_expr(adbin, "
        "adrelid), '')\n"
        "      !~ '^[^'']*([a-z_0-9][(]|CURRENT_|LOCALTIME|_USER)' THEN 1 ELSE 0 END AS is_carried,\n"
        "    attidentity <> 'a' AND attgenerated = '' AS is_assigned\n"
        "  FROM pg_attribute JOIN pg_type y ON y.oid = atttypid\n"
        "  LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum,\n"
        "  LATERAL (SELECT COALESCE(NULLIF(typbasetype, 0), atttypid) AS base,\n"
        "    greatest(atttypmod, typtypmod) AS modifier) b\n"
        "  WHERE attrelid = {table_literal}::regclass AND attnum > 0 AND NOT attisdropped",
    .turn =
        "SELECT '' AS message FROM pg_advisory_xact_lock(hashtext('deltaload ' || lower(COALESCE(\n"
        "  (SELECT relnamespace::regnamespace::text FROM pg_class"
        " WHERE oid = to_regclass({table_literal})),\n"
        "  quote_ident({schema_literal}), ''))), hashtext(lower({name_literal}))) l"
        " WHERE l::text <> ''",
    /* Locking a row takes the right to update it. */
    .key_is_enforced =
        "(({locks} = 0 OR has_any_column_privilege({table_literal}, 'UPDATE'))\n"
        "  AND EXISTS (SELECT 1 FROM pg_index JOIN pg_class c ON c.oid = indrelid\n"
        "  WHERE indrelid = {table_literal}::regclass AND indisunique AND indisvalid AND indpred IS NULL\n"
        "    AND indexprs IS NULL AND (c.relkind = 'p' OR NOT c.relhassubclass)\n"
        "    AND NOT EXISTS (SELECT 1 FROM generate_series(0, indnkeyatts - 1) n\n"
        "      JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[n]\n"
        "      WHERE NOT attnotnull OR attname NOT IN ({key_names}) OR indcollation[n] <> attcollation)))",
    /* The weaker lock lets others add rows that refer to this one. */
    .lock_rows = LOCK_ROWS("NO KEY UPDATE"),
    .lock_doomed_rows = LOCK_ROWS("UPDATE"),
    .is_untouched =
        "format('age(x.xmin) > age(%L::xid)', txid_snapshot_xmin(txid_current_snapshot()) % 4294967296)",
    .checks =
        "SELECT conname AS name, pg_get_expr(conbin, conrelid) AS definition FROM pg_constraint c\n"
        "  WHERE conrelid = {table_literal}::regclass AND contype = 'c' AND NOT connoinherit\n"
        "    AND pg_get_constraintdef(c.oid) NOT LIKE '% NOT ENFORCED%' ORDER BY conname",
    /* A row that moves to another partition is deleted and inserted. */
    .typed_assignment = "CASE WHEN c.is_assigned THEN concat(', ', v.first, ' = ', v.second) END",
    /* A cast rounds and cuts. A domain's own checks come when the value is staged. */
    .typed_conversion =
        "concat(', CAST(', CASE WHEN {may_round} = 1 AND c.base IN (20, 21, 23) THEN v.first || '::numeric'\n"
        "    ELSE v.first END, ' AS ', format_type(c.base, c.modifier), ') AS ', v.second)",
    .typed_loss = postgres_typed_loss,
    .has_code =
        "EXISTS (WITH RECURSIVE " FAMILY("family", "{table_literal}") "\n"
        "  SELECT 1 FROM family JOIN pg_class c ON c.oid = id WHERE " HAS_CODE(
            "4 * {inserts} | 8 * {deletes} | CASE WHEN c.relispartition THEN 28 ELSE 16 END * "
            "{updates}") ")",
    .cascade_reaches =
        "EXISTS (WITH RECURSIVE " FAMILY("family", "{table_literal}") ",\n"
        "  " FAMILY("other", "{other_literal}") ",\n"
        "  reached(id) AS (SELECT conrelid FROM pg_constraint JOIN family ON confrelid = id\n"
        "    WHERE ({deletes} = 1 AND confdeltype NOT IN ('a', 'r'))\n"
        "      OR ({updates} = 1 AND confupdtype NOT IN ('a', 'r'))\n"
        "    UNION SELECT conrelid FROM pg_constraint JOIN reached ON confrelid = id\n"
        "    WHERE confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r'))\n"
        "  SELECT 1 FROM reached JOIN pg_class c ON c.oid = id\n"
        "  WHERE id IN (SELECT id FROM other) OR " HAS_CODE("24") ")",
    .rows_removed =
        "(SELECT COALESCE(sum(pg_stat_get_xact_tuples_deleted(oid) + CASE WHEN oid IN (SELECT conrelid\n"
        "    FROM pg_constraint WHERE confdeltype IN ('n', 'd') AND conrelid <> confrelid)\n"
        "    THEN pg_stat_get_xact_tuples_updated(oid) ELSE 0 END), 0)\n"
        "  FROM pg_class WHERE relkind = 'r' AND relpersistence <> 't' AND oid >= 16384)",
    .obstacle =
        "SELECT 'session_replication_role is replica, which turns off foreign keys and triggers'"
        " AS message\n  WHERE current_setting('session_replication_role') = 'replica'",
    .image = "hashtextextended(ROW(x.*)::text, 0)",
};
