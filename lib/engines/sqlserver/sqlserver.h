/* SQL Server, through sqlcmd and ODBC. The T-SQL is also what Babelfish runs. */
#ifndef DL_SQLSERVER_H
#define DL_SQLSERVER_H

#include "db/driver.h"
#include "script/client.h"

extern const struct dialect sqlserver_dialect;
extern const struct questions sqlserver_questions;
extern const char sqlserver_typed_loss[];
extern const struct client sqlserver_client;
extern const struct driver sqlserver_driver;
extern const struct catalog_queries sqlserver_catalog;
extern const struct checksum_phrases sqlserver_checksums;

/* Of the sys.columns row k: its type's name, and its declaration without a collation. */
#define SQLSERVER_BASE_TYPE "COALESCE(TYPE_NAME(k.system_type_id), TYPE_NAME(k.user_type_id))"
#define SQLSERVER_DECLARATION                                                                      \
    "CONCAT(y.base, CASE\n"                                                                        \
    "      WHEN y.base IN ('decimal', 'numeric') THEN CONCAT('(', k.precision, ',', k.scale, "     \
    "')')\n"                                                                                       \
    "      WHEN y.base IN ('time', 'datetime2', 'datetimeoffset') THEN CONCAT('(', k.scale, "      \
    "')')\n"                                                                                       \
    "      WHEN y.base NOT LIKE '%char' AND y.base NOT LIKE '%binary' THEN ''\n"                   \
    "      WHEN k.max_length < 0 THEN '(max)'\n"                                                   \
    "      ELSE CONCAT('(', k.max_length / IIF(y.base LIKE 'n%', 2, 1), ')') END)"
#define SQLSERVER_IS_COMPUTED                                                                      \
    "(k.is_computed = 1 OR k.generated_always_type > 0 OR y.base IN ('timestamp', 'rowversion'))"

/* Carries a long binary literal over to the next line, and is written nowhere else. */
#define SQLSERVER_CONTINUATION "\\\n"

struct type sqlserver_type(const char *declaration);

/* All that these write is ASCII, in lines of less than 4096 bytes, and has no
 * "$(". sqlcmd may read a script in any code page, breaks longer lines in some versions, and
 * expands variables even in a literal. */
void sqlserver_add_literal(struct buf *out, struct span value);
void sqlserver_add_binary(struct buf *out, struct span digits);
/* Appends statements that insert the rows. */
void sqlserver_add_inserts(struct buf *out, const struct destination *to,
                           const struct rowset *batch);

#endif
