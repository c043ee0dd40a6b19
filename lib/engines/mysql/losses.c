/* SQL that writes SQL: for a column of any type, a condition that a text value was not kept. Strict
 * mode refuses much by itself. In the templates, @ is the text and # the value as it was staged. */
#include "engines/mysql/mysql.h"

#define ROUNDS(condition) "IF({may_round}, 'FALSE', '" condition "')"
#define CUTS(condition) "IF({may_truncate}, 'FALSE', '" condition "')"
#define EITHER(first, second) "CONCAT(" first ", ' OR ', " second ")"

#define DIGITS(text) "TRIM(BOTH ''0'' FROM REGEXP_REPLACE(" text ", ''[eE].*|[^0-9]'', ''''))"
#define COLONS(text) "(LENGTH(" text ") - LENGTH(REPLACE(" text ", '':'', '''')))"
#define FINER_THAN(digits) "CONCAT('@ REGEXP ''[.][0-9]{', " digits ", '}0*[1-9]''')"

/* A FLOAT prints too few digits to compare, so it must be within half of the last one given. */
#define FLOAT_LOSS                                                                                 \
    "ABS(# - @) > 0.5 * POW(10, FLOOR(LOG10(ABS(@) + 1e-300)) + 1 - LENGTH(" DIGITS("@") "))"      \
    " OR LENGTH(" DIGITS("@") ") > 15 AND " DIGITS("@") " <> " DIGITS("# + 0e0")
#define JSON_LOSS                                                                                  \
    "(@ REGEXP ''[0-9.]{17}'' AND EXISTS (SELECT 1 FROM JSON_TABLE(CONCAT(''[\"'', "               \
    "REGEXP_REPLACE(@, ''[^0-9.]+'', ''\",\"''), ''\"]''), ''$[*]'' COLUMNS (n text PATH ''$'')) " \
    "j"                                                                                            \
    " WHERE LENGTH(n) > 16 AND NOT LOCATE(CAST(" DIGITS(                                           \
        "n") " AS binary), CAST(REPLACE(#, ''.'', '''') AS binary))))"

const char mysql_typed_loss[] =
    "COALESCE(CONCAT(' WHEN ', v.second, ' IS NOT NULL AND ',\n"
    "  IF(c.base = 'bit', '(', CONCAT('CAST(', v.second, ' AS binary) <> CAST(', v.first, ' AS binary) AND (')),\n"
    "  REPLACE(REPLACE(CASE\n"
    "    WHEN c.base REGEXP '^(.*int|decimal)$' AND c.kind = 'number' THEN " ROUNDS(DIGITS("@") " <> " DIGITS("#") " OR ABS(# - @) > ABS(@) / 2") "\n"
    "    WHEN c.base = 'float' THEN " ROUNDS(FLOAT_LOSS) "\n"
    "    WHEN c.base = 'double' THEN " ROUNDS("# <> @ OR (LENGTH(" DIGITS("@") ") > 15 OR # = 0) AND " DIGITS("@") " <> " DIGITS("#")) "\n"
    "    WHEN c.kind IN ('time', 'zoned') THEN CONCAT('@ NOT REGEXP ''^ *([0-9]{4}[-/][0-9]{1,2}[-/][0-9]|[0-9]{8}( *$|[0-9]{6}|T))''',\n"
    "      IF(c.kind = 'zoned', '', ' OR @ REGEXP '':[0-9.]+ *[-+][0:]*[1-9]'''), ' OR ', IF({may_round}, 'FALSE',\n"
    "      IF(c.base = 'date', '@ REGEXP ''[^ ][ T].*[1-9]|[0-9]{8}0*[1-9]''', " FINER_THAN("c.places") ")))\n"
    "    WHEN c.base = 'time' THEN CONCAT('@ NOT REGEXP ''^ *-{0,1}([0-9]+ ){0,1}[0-9]+:[0-9:.]+ *$'' OR ',\n"
    "      IF({may_round}, 'FALSE', " FINER_THAN("c.places") "))\n"
    "    WHEN c.base = 'year' THEN '@ NOT REGEXP ''^ *[0-9]{4} *$'''\n"
    "    WHEN c.base = 'bit' THEN 'ASCII(@) <> 92 AND CAST(# + 0 AS binary) <> CAST(@ AS binary)'\n"
    "    WHEN c.base = 'binary' THEN 'LENGTH(#) <> IF(ASCII(@) = 92, (LENGTH(@) - 2) / 2, LENGTH(@))'\n"
    "    WHEN c.base = 'char' THEN " CUTS("CHAR_LENGTH(#) < CHAR_LENGTH(RTRIM(@))") "\n"
    "    WHEN c.kind = 'text' THEN " CUTS("CHAR_LENGTH(#) < CHAR_LENGTH(@)") "\n"
    "    WHEN c.base = 'enum' THEN 'CAST(LOWER(CONVERT(# USING utf8mb4)) AS binary) <> CAST(LOWER(RTRIM(@)) AS binary)'\n"
    "    WHEN c.base = 'set' THEN 'CHAR_LENGTH(#) <> CHAR_LENGTH(@) OR @ REGEXP ''^ *[-+]{0,1}[0-9]+ *$'''\n"
    "    WHEN c.base = 'json' THEN " EITHER("'" COLONS("@") " > " COLONS("#") "'", ROUNDS(JSON_LOSS)) "\n"
    "  END, '#', v.second), '@', v.first), ')', v.third), '')";
