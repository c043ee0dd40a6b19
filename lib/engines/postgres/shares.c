/* One server process prints rows more slowly than we compare them, so a large table is read by two,
 * each with half of its pages and both with one snapshot. If anything stands in the way, it is read
 * as usual. */
#include "engines/postgres/postgres.h"
#include "sql/quote.h"

/* Before version 14, each would read every page. */
#define PLAN                                                                                       \
    "SELECT pg_export_snapshot() AS snapshot, pg_backend_pid() AS process,\n"                      \
    "  pg_relation_size(oid) / current_setting('block_size')::int / 2 AS middle\n"                 \
    "  FROM pg_class WHERE oid = {table_literal}::regclass AND relkind = 'r'\n"                    \
    "  AND NOT relhassubclass AND NOT relrowsecurity\n"                                            \
    "  AND relam = (SELECT oid FROM pg_am WHERE amname = 'heap')\n"                                \
    "  AND current_setting('server_version_num')::int >= 140000\n"                                 \
    "  AND current_setting('max_parallel_workers_per_gather')::int > 0"

/* Waiting for the lock could mean waiting for someone who waits for our first connection. */
#define JOIN                                                                                       \
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT {snapshot};\n"      \
    "{session}; LOCK TABLE {table} IN ACCESS SHARE MODE NOWAIT"

bool postgres_share_export(struct connection *connection, const struct export *export,
                           struct share shares[SHARES])
{
    const struct dialect *dialect = connection->dialect;
    const struct parts *table = table_parts(dialect, *export->large_table);
    struct answer plan = connection_ask(connection, fill_template(PLAN, table));
    /* A pooler may have no second connection to give, and would keep us waiting. */
    if (!answer_rows(&plan) || !postgres_is_process(connection, answer_value(&plan, 0, "process")))
        return false;
    const char *join =
        FILL_WITH(table, JOIN, {"session", dialect->statements->session},
                  {"snapshot", quote_literal(dialect, answer_value(&plan, 0, "snapshot"))});
    for (size_t i = 0; i < SHARES; i++) {
        struct connection *other = postgres_driver.open(connection->database, ACCESS_READ);
        shares[i] = (struct share){other, *export};
        export_narrow(&shares[i].export, format("x.ctid %s '(%s,0)'", i ? ">=" : "<",
                                                answer_value(&plan, 0, "middle")));
        if (other->error.kind || !connection_try(other, join, NULL)) {
            for (size_t j = 0; j <= i; j++)
                postgres_driver.close(shares[j].connection);
            return false;
        }
    }
    return true;
}
