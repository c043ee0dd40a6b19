/* unixODBC, and a connection through it. */
#ifndef DL_ODBC_LIBRARY_H
#define DL_ODBC_LIBRARY_H

#include <sql.h>
#include <sqlext.h>

#include "base/library.h"
#include "engines/sqlserver/sqlserver.h"

/* clang-format off */
#define ODBC_FUNCTIONS(each) \
    each(SQLAllocHandle) each(SQLFreeHandle) each(SQLSetEnvAttr) each(SQLSetConnectAttrW) \
    each(SQLDrivers) each(SQLDriverConnectW) each(SQLDisconnect) each(SQLGetDiagRecW) \
    each(SQLSetStmtAttrW) each(SQLExecDirectW) each(SQLMoreResults) each(SQLFreeStmt) \
    each(SQLNumResultCols) each(SQLDescribeColW) each(SQLFetch) each(SQLGetData)
/* clang-format on */

extern struct odbc_library {
    ODBC_FUNCTIONS(LIBRARY_MEMBER)
} odbc;

struct sqlserver {
    struct connection connection;
    SQLHDBC server;
    SQLHSTMT statement;
    const struct export *export;
    struct buf wide, text;
};

static inline struct sqlserver *sqlserver_of(struct connection *connection)
{
    return (struct sqlserver *)connection;
}

/* Whether the call succeeded; if not, the handle's error is noted. */
bool odbc_check(struct sqlserver *it, SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle);
/* UTF-16 that ends with a zero. The caller frees it. */
SQLWCHAR *odbc_widen(const char *text);

void sqlserver_check_url(const struct database *database);
struct connection *sqlserver_open(const struct database *database, enum access access);

#endif
