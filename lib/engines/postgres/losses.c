/* SQL that writes SQL: for a column of any type, a condition that a text value would not be kept.
 *
 * A domain, array, range or composite is taken apart, down to leaves that are base types. So for
 * numeric(6,2)[] and the value V, the condition is, in short,
 *
 *   EXISTS (SELECT FROM unnest(V::text[]) e0 (v) WHERE e0.v::numeric <> e0.v::numeric(6,2))
 *
 * In the templates, @ is the text, # its type, and ? its type without the modifier. */
#include "engines/postgres/postgres.h"

#define ROUNDS(condition) "CASE WHEN {may_round} = 0 THEN $g$" condition "$g$ END"
#define CUTS(condition) "CASE WHEN {may_truncate} = 0 THEN $g$" condition "$g$ END"
#define ALWAYS(condition) "$g$" condition "$g$"
#define MODIFIED(condition) "CASE WHEN modifier >= 0 THEN " condition " END"
#define ANY_OF(...) "NULLIF(concat_ws(' OR ', " __VA_ARGS__ "), '')"

/* A float keeps a value if it gives back as many digits as it was given. */
#define FLOAT_LOSS                                                                                 \
    ROUNDS(                                                                                        \
        "(@ ~ '[1-9]' AND @::#::text <> @ AND @::numeric <> @::#::text::numeric AND @::numeric "   \
        "<> to_char(@::#::float8, '9.' || repeat('9', least(40, greatest(2, length(btrim("         \
        "regexp_replace(@, '[eE].*|[^0-9]', '', 'g'), '0')))) - 1) || 'EEEE')::numeric)")
/* 1,230 alone could be read two ways. */
#define MONEY_LOSS                                                                                 \
    "$g$(@::money::text <> @ AND CASE WHEN @ ~ '^ "                                                \
    "*-{0,1}[$]{0,1}-{0,1}([0-9]*|[0-9]{1,3}(,[0-9]{3})+)([.][0-9]*){0,1} *$'"                     \
    " AND @ !~ '^[^$.]*,[^.]*$' THEN abs(translate(@, '$,', '')::numeric - @::money::numeric) > "  \
    "$g$"                                                                                          \
    " || 0.005 * {may_round} || ' ELSE true END)'"
/* Only a year that comes first, or a month's name, reads the same under every DateStyle. */
#define DATE_ORDER                                                                                 \
    ALWAYS(                                                                                        \
        "(@ !~* '^ *([0-9]{4,}[-/.]|[0-9]{8}|[-+]{0,1}infinity|epoch)' AND NOT (@ ~ '[0-9]{4}'"    \
        " AND @ ~* 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec'))")
#define NOT_A_TIME ALWAYS("@ !~ '^ *([0-9]{1,2}:[0-9]|[0-9]{4,6} *$)'")
#define DROPS_ZONE                                                                                 \
    ALWAYS(                                                                                        \
        "regexp_replace(@, ' *(z|utc|gmt|[-+][0:]+| [ap]m| bc| ad)+ *$', '', 'i')"                 \
        " ~* ':[0-9.]+ *([ap]m *){0,1}([-+]|[a-z])'")
/* IST is three zones, and UTC+2 is west of Greenwich. */
#define NAMES_ZONE                                                                                 \
    ALWAYS("regexp_replace(@, ' *(z|utc|gmt) *$| *[ap]m| bc| ad', '', 'gi') ~* ':[0-9.]+ *[a-z]'")
/* The server would find a meaning in 1,5 hours, and in 1.02:03:04. */
#define SIGN "[-+]{0,1}"
#define ODD_INTERVAL                                                                               \
    ALWAYS("ltrim(@, chr(64) || ' ') !~* '^(p[-0-9.:ymwdths]+|" SIGN "(infinity|[0-9.]+)|(" SIGN   \
           "[0-9]+-[0-9]+( +|$)){0,1}"                                                             \
           "((" SIGN "[0-9.]+ *[a-z]+,{0,1} *)*|" SIGN "[0-9]+ +)(" SIGN                           \
           "[0-9]+:[0-9]+(:[0-9.]+){0,1}){0,1} *(ago){0,1}) *$'")
/* A leap second, too, is rounded. */
#define FINER_THAN_MICROSECONDS ROUNDS("@ ~ '[.][0-9]{6}0*[1-9]|:[0-9]+:60'")
/* A key that comes twice is dropped with its colon. */
#define COLONS(text)                                                                               \
    "length(" text ") - length(replace(replace(lower(" text                                        \
    "), chr(92) || 'u003a', ':u003a'), ':', ''))"
#define MODIFIER_ROUNDS MODIFIED(ROUNDS("@::? <> @::#"))

#define LEAF_LOSS                                                                                  \
    "CASE CASE WHEN id < 16384 THEN typname::text END\n"                                           \
    "  WHEN 'numeric' THEN " MODIFIER_ROUNDS "\n"                                                  \
    "  WHEN 'float4' THEN " FLOAT_LOSS "\n  WHEN 'float8' THEN " FLOAT_LOSS "\n"                   \
    "  WHEN 'money' THEN " MONEY_LOSS "\n"                                                         \
    "  WHEN 'date' THEN " ANY_OF(DATE_ORDER ", " DROPS_ZONE ", " ROUNDS("(@ ~ ':' AND @::timestamp <> @::date)")) "\n" \
    "  WHEN 'timestamp' THEN " ANY_OF(DATE_ORDER ", " DROPS_ZONE ", " FINER_THAN_MICROSECONDS ", " MODIFIER_ROUNDS) "\n" \
    "  WHEN 'timestamptz' THEN " ANY_OF(DATE_ORDER ", " NAMES_ZONE ", " FINER_THAN_MICROSECONDS ", " MODIFIER_ROUNDS) "\n" \
    "  WHEN 'time' THEN " ANY_OF(NOT_A_TIME ", " DROPS_ZONE ", " FINER_THAN_MICROSECONDS ", " MODIFIER_ROUNDS) "\n" \
    "  WHEN 'timetz' THEN " ANY_OF(NOT_A_TIME ", " NAMES_ZONE ", " FINER_THAN_MICROSECONDS ", " MODIFIER_ROUNDS) "\n" \
    "  WHEN 'interval' THEN " ANY_OF(ODD_INTERVAL ", " ROUNDS("@ ~ '[.][0-9]{6}0*[1-9]'") ", " MODIFIED(ROUNDS("(@::? <> @::# AND @ !~ '^ *-{0,1}[0-9]+ *$')")) ", "             \
        ROUNDS("regexp_replace(@, '[.](0|25|5|75)0*( |y)', '', 'gi') ~* '[.][0-9]+ *y'")) "\n"     \
    "  WHEN 'varchar' THEN " MODIFIED(CUTS("length(@) > $g$ || modifier - 4 || $g$")) "\n"        \
    "  WHEN 'bpchar' THEN " MODIFIED(CUTS("length(rtrim(@)) > $g$ || modifier - 4 || $g$")) "\n"  \
    "  WHEN 'name' THEN " CUTS("@::#::text <> @") "\n  WHEN 'char' THEN " CUTS("@::#::text <> @") "\n" \
    "  WHEN 'bytea' THEN " ALWAYS("left(@, 2) <> chr(92) || 'x'") "\n" \
    "  WHEN 'bit' THEN " MODIFIED(ALWAYS("@::varbit <> @::#::varbit")) "\n"                        \
    "  WHEN 'jsonb' THEN " ALWAYS(COLONS("@") " > " COLONS("@::jsonb::text")) "\n" \
    "  WHEN 'tsvector' THEN " ALWAYS("(@ ~ ':[0-9,A-D]*[0-9]{5}' AND @::tsvector::text ~ '16383' AND @ !~ '16383')") "\n" \
    "  ELSE CASE WHEN typname IN ('oid', 'xid', 'xid8', 'cid') THEN " ALWAYS("ltrim(@::#::text, '0') <> ltrim(btrim(@), '0')") "\n" \
    "    WHEN typname = 'seg' THEN " ROUNDS("replace(replace(@, '..', ' '), '.', '') ~ '[1-9][0-9]{5,}[1-9]'") "\n" \
    "    WHEN typname = 'hstore' THEN " ALWAYS("length(@) - length(replace(@, '=>', '')) > length(@::#::text)" \
                                               " - length(replace(@::#::text, '=>', ''))") "\n"    \
    "    WHEN typtype = 'b' AND typcategory <> 'A' THEN " MODIFIED(ALWAYS("@::?::text <> @::#::text")) " END END"

/* The fields of a composite's or a range's text, as the rows (v) of the alias `e`. */
#define FIELDS(filter)                                                                             \
    "format($g$, LATERAL (SELECT NULLIF(regexp_replace(m[1], E'\\\\\\\\(.)|\"(\")|\"', "           \
    "E'\\\\1\\\\2', 'g'), '') AS v"                                                                \
    " FROM regexp_matches(substring(%s FROM '^ *[[(](.*)[])] *$') || ',',"                         \
    " E'((\"([^\"\\\\\\\\]|\\\\\\\\.)*\"|\\\\\\\\.|[^,\"\\\\\\\\])*),', 'g') WITH ORDINALITY f "   \
    "(m, n) WHERE %s OFFSET 0) %s$g$,\n"                                                           \
    "      l.value, " filter ", e)"

#define LEAVES                                                                                     \
    "WITH RECURSIVE leaf (id, modifier, value, sources, depth) AS (\n"                             \
    "  SELECT c.type_id, c.type_modifier, v.first::text COLLATE \"C\", ''::text COLLATE \"C\", 0\n" \
    "  UNION ALL SELECT p.id, p.modifier, COALESCE(p.value, e || '.v'), l.sources || p.source, l.depth + 1\n" \
    "  FROM leaf l JOIN pg_type y ON y.oid = l.id, concat('e', l.depth) e, LATERAL (\n"            \
    "    SELECT typbasetype, typtypmod, l.value, '' WHERE typtype = 'd'\n"                         \
    "    UNION ALL SELECT typelem, l.modifier, NULL, format(', unnest((%s)::text[]) %s (v)', l.value, e)\n" \
    "      WHERE typtype = 'b' AND typinput = 'array_in'::regproc AND typdelim = ','\n"            \
    "    UNION ALL SELECT 'float8'::regtype::oid, -1, e || '.m[1]', format($g$, regexp_matches(%s,"  \
    " '[0-9.]+(?:[eE][-+]{0,1}[0-9]+){0,1}', 'g') %s (m)$g$, l.value, e)\n"                        \
    "      WHERE typtype = 'b' AND (typcategory = 'G' OR typdelim = ';')\n"                        \
    "    UNION ALL SELECT rngsubtype, -1, NULL, " FIELDS("'true'") "\n"                              \
    "      FROM pg_range WHERE rngtypid = l.id\n"                                                  \
    "    UNION ALL SELECT rngtypid, -1, e || '.m[1]', format($g$, regexp_matches(%s,"              \
    " '[[(](?:\"[^\"]*\"|[^])\"])*[])]', 'g') %s (m)$g$, l.value, e)\n"                            \
    "      FROM pg_range r WHERE typtype = 'm' AND to_jsonb(r) ->> 'rngmultitypid' = l.id::text\n" \
    "    UNION ALL SELECT atttypid, atttypmod, NULL, " FIELDS("'n = ' || row_number() OVER (ORDER BY attnum)") "\n" \
    "      FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped\n"      \
    "  ) p (id, modifier, value, source))\n"

/* The types' names go in last, and apart from the text, since either may hold any of the marks. */
const char postgres_typed_loss[] =
    "COALESCE(' WHEN ' || v.second || '::text IS NOT NULL AND ' || v.second || '::text COLLATE "
    "\"C\" <> "
    "' || v.first\n"
    "  || ' AND (' || (" LEAVES
    "  SELECT string_agg(format(CASE WHEN sources = '' THEN '%2$s' ELSE 'EXISTS (SELECT FROM "
    "(SELECT) o%s WHERE %s)' END,\n"
    "    sources, format(replace(replace(replace(loss, '@', '%1$s'), '#', '%2$s'), '?', '%3$s'),\n"
    "      value, format_type(id, modifier), format_type(id, -1))), ' OR ')\n"
    "  FROM (SELECT leaf.*, " LEAF_LOSS
    " AS loss\n"
    "    FROM leaf JOIN pg_type y ON y.oid = id) leaf WHERE loss IS NOT NULL) || ')' || v.third, "
    "'')";
