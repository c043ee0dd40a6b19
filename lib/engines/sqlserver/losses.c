/* SQL that writes SQL: for a column of any type, a condition that a text value would not be kept.
 * In the templates, @ is the text and # the column's type. */
#include "engines/sqlserver/sqlserver.h"

#define ROUNDS(condition) "IIF({may_round} = 1, '', CONCAT(' OR ', " condition "))"
#define BY_BYTES " COLLATE Latin1_General_100_BIN2"
#define FRACTION "SUBSTRING(@, CHARINDEX(''.'', @ + ''.'') + 1, 400)"
#define FRACTION_DIGITS "LEFT(" FRACTION ", PATINDEX(''%[^0-9]%'', " FRACTION " + ''x'') - 1)"
/* The LIKE spares most values the costly test. */
#define FINER_THAN(places)                                                                         \
    "CONCAT('(@" BY_BYTES " LIKE ''%.', REPLICATE('_', " places                                    \
    "), '[0-9]%'' AND REPLACE(SUBSTRING(" FRACTION_DIGITS ", ', " places                           \
    " + 1, ', 400), ''0'', '''') <> '''')')"
#define MANTISSA "LEFT(@, PATINDEX(''%[eE]%'', @ + ''e'') - 1)"
#define DIGIT_COUNT                                                                                \
    "LEN(LTRIM(REPLACE(REPLACE(REPLACE(REPLACE(" MANTISSA                                          \
    ", ''.'', ''''), ''-'', ''''), ''+'', ''''), ''0'', '' '')))"
#define YEAR_FIRST                                                                                 \
    "' OR (@ NOT LIKE ''[0-9][0-9][0-9][0-9]-%'' AND @ NOT LIKE ''[0-9][0-9][0-9][0-9]/%''"        \
    " AND @ NOT LIKE ''[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]%'')'"
#define HAS_OFFSET                                                                                 \
    "' OR ((@ LIKE ''%:%+%'' OR @ LIKE ''%:%-%'') AND RIGHT(RTRIM(@), 5) <> ''00:00'')'"

const char sqlserver_typed_loss[] =
    "COALESCE(' WHEN ' + v.first + ' IS NOT NULL AND (' + REPLACE(REPLACE(CASE\n"
    "    WHEN v.second = '' THEN IIF(c.base = 'binary', CONCAT('DATALENGTH(@) <> ', c.length), NULL)\n"
    /* The first test is of the server: Babelfish would store the digits themselves. */
    "    WHEN c.family = 'bytes' THEN CONCAT('CONVERT(varbinary(9), ''0x41'', 1) <> 0x41 OR ASCII(@) <> 92',\n"
    "      IIF(c.base = 'binary', CONCAT(' OR LEN(@) <> ', 2 + 2 * c.length), ''))\n"
    "    WHEN c.base IN ('xml', 'sql_variant', 'ntext') OR c.declaration = 'nvarchar(max)' THEN NULL\n"
    "    WHEN c.family = 'text' THEN CONCAT('CAST(CAST(@', c.collation, ' AS ',\n"
    "      IIF({may_truncate} = 1, IIF(c.base LIKE 'n%', 'nvarchar(max)', 'varchar(max)'), IIF(c.base IN ('char', 'nchar'), REPLACE(c.declaration, 'char', 'varchar'), '#')),\n"
    "      ') AS nvarchar(max))" BY_BYTES "', IIF(c.base IN ('char', 'nchar'), ' <> @', ' + N''|'' <> @ + N''|'''),\n"
    /* Babelfish keeps any character in a varchar, but not in a char. */
    "      IIF(c.base = 'char', CONCAT(' OR RTRIM(CAST(CAST(@', c.collation, ' AS #) AS nvarchar(max)))" BY_BYTES " <> RTRIM(LEFT(@, ', c.length, '))'), ''))\n"
    /* Bare digits can only be too many, which the conversion itself refuses. */
    "    ELSE CONCAT(IIF(c.base LIKE '%int', '(@" BY_BYTES " LIKE ''%[^0-9]%'' OR DATALENGTH(@) = 0) AND ', ''),\n"
    "      IIF(c.base LIKE '%int' AND {may_round} = 0, '(@ LIKE ''%.%'' OR ', '('),\n"
    "      'LTRIM(@) = '''' OR TRY_CAST(', IIF(c.base LIKE '%int' AND {may_round} = 1,\n"
    "      'TRY_CAST(@ AS decimal(38,10))', '@'), ' AS ', IIF(c.base = 'datetimeoffset', c.base, '#'), ') IS NULL', CASE\n"
    "      WHEN c.base LIKE '%int' OR c.base IN ('decimal', 'numeric') OR c.base LIKE '%money'\n"
    "        THEN CONCAT(' OR @ NOT LIKE ''%[0-9]%'' OR @ LIKE ''%,%''', " ROUNDS("'@ LIKE ''%e%'' OR ' + " FINER_THAN("c.places")) ")\n"
    "      WHEN c.base = 'real' THEN " ROUNDS("'ABS(CAST(CAST(@ AS real) AS float) - CAST(@ AS float)) > 0.5 * POWER(CAST(10 AS float),"
                                              " FLOOR(LOG10(ABS(CAST(@ AS float)) + 1e-300)) + 1 - " DIGIT_COUNT ")'") "\n"
    "      WHEN c.base = 'float' THEN " ROUNDS("'" DIGIT_COUNT " > IIF(@ LIKE ''%.%'', 17, 15) AND (@ LIKE ''%.%'' OR ABS(CAST(@ AS float)) > 9007199254740991)'") "\n"
    "      WHEN c.base = 'bit' THEN ' OR LOWER(LTRIM(@)) NOT IN (''0'', ''1'', ''true'', ''false'')'\n"
    "      WHEN c.base = 'uniqueidentifier' THEN ' OR LEN(REPLACE(REPLACE(@, ''{'', ''''), ''}'', '''')) > 36'\n"
    "      WHEN c.base = 'time' THEN CONCAT(' OR (@ NOT LIKE ''[0-9]:%'' AND @ NOT LIKE ''[0-9][0-9]:%'')', " HAS_OFFSET ", " ROUNDS(FINER_THAN("c.places")) ")\n"
    "      WHEN c.kind = 'time' THEN CONCAT(" YEAR_FIRST ", IIF(c.base = 'datetimeoffset', '', " HAS_OFFSET "), " ROUNDS(FINER_THAN("c.places") " +\n"
    "        IIF(c.base IN ('date', 'datetime', 'smalldatetime'), ' OR CAST(CAST(@ AS #) AS datetime2(3)) <> CAST(@ AS datetime2(3))', '') +\n"
    "        IIF(c.base = 'datetime', ' OR SUBSTRING(" FRACTION_DIGITS ", 3, 1) LIKE ''[1245689]''', '')") ")\n"
    "      END, ')') END, '#', c.declaration), '@', v.first) + ')' + v.third, '')";
