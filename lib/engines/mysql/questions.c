#include "engines/mysql/mysql.h"

#define IS_THIS "table_schema = {schema_literal} AND table_name = {name_literal}"
#define IS_VIEW "EXISTS (SELECT 1 FROM information_schema.views WHERE " IS_THIS ")"
#define CANNOT_ROLL_BACK                                                                           \
    "SELECT CONCAT('table ', table_name, ' has the engine ', engine, ', which cannot roll back')"  \
    " AS message\n  FROM information_schema.tables JOIN information_schema.engines USING (engine)"
#define IS_NAMED_IN(text)                                                                          \
    "LOCATE(CONCAT('`', REPLACE(table_schema, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), " \
    "'`'), " text ")"
#define MAY_SEE_TRIGGERS(level, test)                                                              \
    "EXISTS (SELECT 1 FROM information_schema." level                                              \
    "_privileges WHERE privilege_type = "                                                          \
    "'TRIGGER'\n    AND REPLACE(grantee, '''', '') = CURRENT_USER()" test ")"
#define HAS_ACTING_KEY(schema, name)                                                               \
    "EXISTS (SELECT 1 FROM information_schema.referential_constraints\n"                           \
    "    WHERE constraint_schema = " schema " AND table_name = " name                              \
    "\n"                                                                                           \
    "    AND (" MYSQL_ACTS("delete_rule") " OR " MYSQL_ACTS("update_rule") "))"
#define ESCAPED_QUOTE "'\\\\'''"
#define FULL_NAME(schema, name) "CAST(CONCAT(" schema ", '.', " name ") AS binary(400))"

const struct questions mysql_questions = {
    .column_facts =
        "SELECT column_name AS name, CONCAT('`', REPLACE(column_name, '`', '``'), '`') AS quoted,\n"
        "    CAST(data_type AS char) AS base, datetime_precision AS places, numeric_precision AS bits,\n"
        "    character_maximum_length AS most,\n"
        "    CASE WHEN data_type = 'timestamp' THEN 'zoned' WHEN data_type LIKE 'date%' THEN 'time'\n"
        "      WHEN data_type = 'bit' THEN 'bit'\n"
        "      WHEN data_type REGEXP 'binary|blob|geom|point|linestring|polygon|vector' THEN 'binary'\n"
        "      WHEN data_type REGEXP 'char|text' THEN 'text' WHEN numeric_precision > 0 THEN 'number'\n"
        "      ELSE 'other' END AS kind,\n"
        "    CASE WHEN data_type = 'date' OR character_maximum_length < 19 THEN 10\n"
        "      WHEN datetime_precision > 0 THEN 20 + datetime_precision\n"
        "      WHEN character_maximum_length >= 23 THEN 23 ELSE 19 END AS width,\n"
        "    TRIM('''' FROM TRIM(LEADING 'b''' FROM CAST(column_default AS char))) AS default_text,\n"
        "    NOT (extra REGEXP 'auto_increment|GENERATED|on update' OR (VERSION() LIKE '%Maria%'\n"
        "      AND COALESCE(CAST(column_default AS char) REGEXP '^[^'']*[(]', 0))) AS is_carried\n"
        "  FROM information_schema.columns WHERE " IS_THIS,
    .turn =
        "SELECT '" TURN_WAS_STOPPED "' AS message FROM DUAL\n"
        "  WHERE NOT GET_LOCK(CONCAT('deltaload ',\n"
        "    HEX(CRC32(LOWER(CONCAT_WS('.', {schema_literal}, {name_literal}))))), {seconds}) <=> 1",
    /* A log of statements cannot take what is written under READ COMMITTED. */
    .key_is_enforced =
        "(NOT (@@log_bin AND @@binlog_format = 'STATEMENT') AND EXISTS (SELECT 1\n"
        "  FROM information_schema.statistics WHERE " IS_THIS " AND non_unique = 0 GROUP BY index_name\n"
        "  HAVING MIN(COALESCE(column_name IN ({key_names}) AND nullable = '' AND sub_part IS NULL\n"
        "    AND index_type = 'BTREE', 0)) = 1))",
    .lock_rows =
        "(SELECT COUNT({counted}) FROM {stage} s STRAIGHT_JOIN {rows} x ON {condition} FOR UPDATE)",
    /* MySQL gives a clause as if it were inside a literal, and garbles what is not ASCII. */
    .checks =
        "SELECT constraint_name AS name,\n"
        "  IF(VERSION() LIKE '%Maria%', check_clause, IF(LOCATE(CHAR(92), REPLACE(check_clause, " ESCAPED_QUOTE ", ''))\n"
        "    OR LENGTH(check_clause) > CHAR_LENGTH(check_clause), NULL,\n"
        "    REPLACE(check_clause, " ESCAPED_QUOTE ", ''''))) AS definition\n"
        "  FROM information_schema.check_constraints k WHERE constraint_schema = {schema_literal}\n"
        "  /*M! AND table_name = {name_literal} */ /*!80016 AND constraint_name IN (SELECT constraint_name\n"
        "    FROM information_schema.table_constraints WHERE " IS_THIS " AND enforced = 'YES') */\n"
        "  ORDER BY constraint_name",
    .obstacle = CANNOT_ROLL_BACK "\n  WHERE transactions <> 'YES' AND " IS_THIS,
    .is_view = IS_VIEW,
    /* Only its text says what a view is made of. One whose text is hidden could be made of anything. */
    .view_obstacle =
        "WITH RECURSIVE used (definition) AS (\n"
        "    SELECT view_definition FROM information_schema.views WHERE " IS_THIS "\n"
        "    UNION SELECT view_definition FROM used JOIN information_schema.views\n"
        "    ON table_schema " MYSQL_USERS_SCHEMAS " AND " IS_NAMED_IN("definition") ")\n"
        "  " CANNOT_ROLL_BACK "\n"
        "  JOIN used ON COALESCE(definition, '') = '' OR " IS_NAMED_IN("definition") "\n"
        "  WHERE transactions <> 'YES' AND table_schema " MYSQL_USERS_SCHEMAS,
    /* Two TIMESTAMP values are compared as local times, of which an hour a year comes twice. */
    .typed_differs =
        "REPLACE(REPLACE(IF(c.kind = 'zoned', ' OR NOT (UNIX_TIMESTAMP(@) <=> UNIX_TIMESTAMP(#))',\n"
        "    ' OR " MYSQL_DIFFERS("@", "#") "'), '#', v.second), '@', v.first)",
    .typed_ambiguity =
        "IF(c.kind = 'zoned', REPLACE(', UNIX_TIMESTAMP(#) <> UNIX_TIMESTAMP(CAST(# AS datetime(6)))', '#', v.first), ', 0')",
    /* MariaDB copies a bare BLOB into a smaller one without checking its length. */
    .typed_conversion =
        "CONCAT(', ', CASE WHEN c.kind = 'bit' AND c.bits = 1 THEN CONCAT(v.first, ' IN (''1'', x''01'')')\n"
        "    WHEN c.kind IN ('binary', 'bit') THEN CONCAT('CONCAT(', v.first, ')')\n"
        "    WHEN c.kind = 'text' AND {may_truncate} THEN CONCAT('LEFT(CONVERT(', v.first, ' USING utf8mb4), ', c.most, ')')\n"
        "    ELSE CONCAT('CONVERT(', v.first, ' USING utf8mb4)') END, ' AS ', v.second)",
    .typed_loss = mysql_typed_loss,
    /* Triggers are hidden from whoever may not make them. */
    .has_code =
        "(" IS_VIEW "\n"
        "  OR EXISTS (SELECT 1 FROM information_schema.triggers\n"
        "    WHERE event_object_schema = {schema_literal} AND event_object_table = {name_literal}\n"
        "    AND (({inserts} AND event_manipulation LIKE '%INSERT%')"
        " OR ({updates} AND event_manipulation LIKE '%UPDATE%')\n"
        "      OR ({deletes} AND event_manipulation LIKE '%DELETE%')))\n"
        "  OR NOT (" MAY_SEE_TRIGGERS("user", "") "\n"
        "  OR " MAY_SEE_TRIGGERS("schema", " AND {schema_literal} LIKE table_schema") "\n"
        "  OR " MAY_SEE_TRIGGERS("table", " AND " IS_THIS) "))",
    /* A trigger may not change its own table, but may change a parent that cascades to it. */
    .code_reaches = "(" IS_VIEW " OR " HAS_ACTING_KEY("{schema_literal}", "{name_literal}") ")",
    /* A cascade fires no trigger here. */
    .cascade_reaches =
        "(" HAS_ACTING_KEY("{other_schema_literal}", "{other_name_literal}") "\n"
        "  AND EXISTS (WITH RECURSIVE link AS (SELECT\n"
        "      " FULL_NAME("unique_constraint_schema", "referenced_table_name") " AS parent,\n"
        "      " FULL_NAME("constraint_schema", "table_name") " AS child,\n"
        "      " MYSQL_ACTS("delete_rule") " AS on_delete, " MYSQL_ACTS("update_rule") " AS on_update\n"
        "    FROM information_schema.referential_constraints WHERE constraint_schema " MYSQL_USERS_SCHEMAS "),\n"
        "  reached (name) AS (SELECT child FROM link\n"
        "    WHERE parent = " FULL_NAME("{schema_literal}", "{name_literal}") "\n"
        "      AND (({deletes} AND on_delete) OR ({updates} AND on_update))\n"
        "    UNION SELECT child FROM link JOIN reached ON parent = name WHERE on_delete OR on_update)\n"
        "  SELECT 1 FROM reached WHERE @@lower_case_table_names > 0\n"
        "    OR name = " FULL_NAME("{other_schema_literal}", "{other_name_literal}") "))",
    .trigger_deletes =
        "EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = {schema_literal}\n"
        "  AND event_object_table = {name_literal} AND event_manipulation LIKE '%DELETE%'\n"
        "  AND UPPER(action_statement) REGEXP '(^|[[:space:];])DELETE[[:space:]]')",
    .image = "UNHEX(SHA2(CONCAT(''{columns}), 256))",
    .image_of_column =
        "CONCAT(', COALESCE(CONCAT(LENGTH(x.', c.quoted, '), '':'', CAST(x.', c.quoted,"
        " ' AS binary)), ''-'')')",
};
