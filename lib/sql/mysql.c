/* MySQL and MariaDB through their clients. Neither stored programs nor BEGIN NOT ATOMIC are used:
 * the one needs privileges, and the other is MariaDB's alone. */
#include "sql/dialect.h"

#define FAILURE                                                                                    \
    "ROLLBACK;\nSIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'deltaload failed, so nothing is "      \
    "changed';\n"

const struct dialect dialect_mysql = {
    .id = DIALECT_MYSQL,
    .name = "mysql",
    .current_schema = "DATABASE()",
    .temporary = "{0}",

    .prologue =
        "SET NAMES utf8mb4;\n"
        "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';\n"
        "SET foreign_key_checks = 1, sql_safe_updates = 0, @dl_zone = @@time_zone;\n"
        "DROP TEMPORARY TABLE IF EXISTS dl_refusal, dl_count, dl_verdict;\n"
        "CREATE TEMPORARY TABLE dl_refusal (step int, message text CHARSET utf8mb4) "
        "ENGINE=InnoDB;\n"
        "CREATE TEMPORARY TABLE dl_count (part int, what varchar(20), n bigint) ENGINE=InnoDB;\n"
        "CREATE TEMPORARY TABLE dl_verdict (load_refused int) ENGINE=InnoDB;\n",
    /* SERIALIZABLE makes the checks lock the rows and gaps that they read. */
    .begin =
        "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE;\n"
        "SET autocommit = 0;\n"
        "START TRANSACTION;\n",
    /* SIGNAL cannot be conditional here, so the reason is printed, then fails as a number. */
    .refuse =
        "SELECT message AS refused FROM dl_refusal ORDER BY step LIMIT 1;\n"
        "INSERT INTO dl_verdict SELECT message FROM dl_refusal ORDER BY step LIMIT 1;\n",
    .report = "{0};\n",
    /* Under --force the client carries on after an error, so the server decides. */
    .commit =
        "SET @dl_end = IF((SELECT COUNT(*) FROM dl_count WHERE n >= 0) = {0}\n"
        "  AND NOT EXISTS (SELECT 1 FROM dl_refusal), 'DO 0', 'ROLLBACK');\n"
        "PREPARE dl_end FROM @dl_end;\n"
        "EXECUTE dl_end;\n"
        "COMMIT;\n",
    .rollback = "ROLLBACK;\n",
    .failure = FAILURE,
    .interruption = "\n!!= deltaload failed, so nothing is changed;\n" FAILURE,

    /* The outer join makes every column nullable. */
    .create_stage =
        "DROP TEMPORARY TABLE IF EXISTS {0};\n"
        "CREATE TEMPORARY TABLE {0} (dl_op char(1), dl_line bigint) ENGINE=InnoDB AS\n"
        "  SELECT {1}\n  FROM (SELECT 1) dl_one LEFT JOIN {2} x ON FALSE LIMIT 0;\n",
    /* Exports give TIMESTAMP values in UTC. Defaults and triggers keep the session's own zone. */
    .begin_rows = "SET time_zone = '+00:00';\n",
    .end_rows = "SET time_zone = @dl_zone;\n",
    /* With LOCAL, every error is only a warning. */
    .load_file =
        "LOAD DATA LOCAL INFILE {2} INTO TABLE {0} CHARACTER SET utf8mb4 ({1});\n"
        "GET DIAGNOSTICS @dl_warnings = NUMBER;\n"
        "GET DIAGNOSTICS CONDITION 1 @dl_warning = MESSAGE_TEXT;\n"
        "INSERT INTO dl_refusal SELECT 0, CONCAT('table refused a row: ', @dl_warning)\n"
        "  FROM DUAL WHERE (@dl_warnings > 0);\n",
    .load_file_probe =
        "CREATE TEMPORARY TABLE dl_probe (n int);\n"
        "LOAD DATA LOCAL INFILE '/dev/null' INTO TABLE dl_probe;\n",
    .binary = "x'{0}'",
    /* Numbers and dates count as binary too, until CONCAT makes text of them. */
    .find_binary =
        "SET @{6} = (SELECT CHARSET(CONCAT(x.{4})) = 'binary'\n"
        "  FROM (SELECT 1) dl_one LEFT JOIN {0} x ON FALSE);\n",
    .is_binary = "@{6}",

    /* Two loads of one table would otherwise deadlock on the locks that their checks take. */
    .lock =
        "DO GET_LOCK(CONCAT('deltaload ', HEX(CRC32(CONCAT_WS('.', {2}, {3})))), 86400);\n"
        /* MariaDB needs hash joins where the key has no index, and misuses them where it has. */
        "SET @dl_indexed = EXISTS (SELECT 1 FROM information_schema.statistics WHERE table_schema "
        "= {2}\n"
        "  AND table_name = {3} AND seq_in_index = 1 AND column_name IN ({4}));\n"
        "/*M! SET join_cache_level = IF(@dl_indexed, 2, 4) */;\n",
    .check_target =
        "SELECT CONCAT(table_name, ' has the engine ', engine, ', which cannot roll back')"
        " AS message\n"
        "  FROM information_schema.tables JOIN information_schema.engines USING (engine)\n"
        "  WHERE table_schema = {2} AND table_name = {3} AND transactions <> 'YES'",
    .update = "UPDATE {0} x JOIN {1} s ON {2}\n  SET {3}",
    .delete = "DELETE x FROM {0} x JOIN {1} s ON {2}",
    .delete_scope = "DELETE x FROM {0} x{1};\n",
    .assigned = "x.{0}",
    /* The stage inherits ON UPDATE, which stamps any such column that is not assigned. */
    .update_stage = "UPDATE {0} s SET {3}, {1}\n  WHERE {2};\n",
    .insert = "INSERT INTO {0} ({1})",
    .suspend_references = "SET foreign_key_checks = 0;\n",
    .resume_references = "SET foreign_key_checks = 1;\n",
    .row_count = "ROW_COUNT()",

    .first_rows = "SELECT {1} LIMIT {0}",
    .as_text = "CAST({0} AS char)",
    .binary_as_text = "CONCAT('0x', HEX({0}))",
    .concatenation = "CONCAT({0})",
    .concatenator = ", ",
    .same_or_both_null = "{0} <=> {1}",
    /* The bytes catch case and padding; the values catch digits that a FLOAT does not print. */
    .differs = "NOT ({0} <=> {1} AND CAST({0} AS binary) <=> CAST({1} AS binary))",
    .flag = "{0}",
    .utc = "",
    .is_timestamp =
        "(SELECT data_type LIKE '%date%' OR data_type LIKE '%time%'"
        " OR character_maximum_length >= 19 FROM information_schema.columns"
        " WHERE table_schema = {2} AND table_name = {3} AND column_name = {5})",
};
