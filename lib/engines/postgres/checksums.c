#include "engines/postgres/postgres.h"

const struct checksum_phrases postgres_checksums = {
    .of_row = "hashtextextended(ROW({values})::text, {salt})",
    .of_key = "(hashtext(ROW({values})::text) & 2147483647)",
    .of_integer_key = "(hashint8({values}) & 2147483647)",
    .sum = "SUM({value})",
    /* A row is written once, so its transaction and its place stand for its values. They do not
     * across a crash or a restore, which may give a transaction's number out again; nor across a
     * rewrite, a change to a column, or a new label for an enum. How a type that is not built in
     * prints may depend on anything. */
    .row_version =
        "SELECT 'hashtidextended(x.ctid, hash_array_extended(ARRAY[x.xmin], ' || chr(123) || "
        "'salt}))' AS expression,\n"
        "  concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), current_database(),\n"
        "    extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()), oid, "
        "pg_relation_filenode(oid),\n"
        "    current_setting('lc_monetary'),\n"
        "    (SELECT string_agg(concat(attnum, ':', xmin), ' ' ORDER BY attnum) FROM pg_attribute "
        "WHERE attrelid = c.oid),\n"
        "    (SELECT string_agg(concat(e.oid, ':', e.xmin), ' ' ORDER BY e.oid) FROM pg_enum e\n"
        "      JOIN pg_attribute ON atttypid = enumtypid WHERE attrelid = c.oid)) AS identity\n"
        "  FROM pg_class c WHERE oid = {table_literal}::regclass AND relkind = 'r' AND NOT "
        "relhassubclass\n"
        "  AND relam = (SELECT oid FROM pg_am WHERE amname = 'heap') AND has_table_privilege(oid, "
        "'SELECT')\n"
        "  AND NOT EXISTS (SELECT 1 FROM pg_attribute JOIN pg_type d ON d.oid = atttypid\n"
        "    JOIN pg_type y ON y.oid = COALESCE(NULLIF(d.typbasetype, 0), d.oid)\n"
        "    WHERE attrelid = c.oid AND attnum > 0 AND (attgenerated = 'v' OR (d.typtype <> 'e'\n"
        "      AND (y.oid >= 10000 OR y.typtype = 'c' OR y.typname ~ "
        "'^_{0,1}(reg|aclitem|pg_)'))))",
};
