/* Parquet and JSON Lines as canonical CSV with a header, by way of DuckDB's command line. The
 * stream ends whole only if DuckDB succeeds. `temp_dir` may be NULL. */
#ifndef DL_DUCKDB_H
#define DL_DUCKDB_H

#include "io/unpack.h"

bool duckdb_is_parquet(struct stream *bytes);
struct stream *duckdb_read_parquet(const struct unpacked *file, const char *temp_dir);
/* The name of each column's type, in a column of its own. */
struct stream *duckdb_describe_parquet(const struct unpacked *file);
/* The file's bytes must be UTF-8. */
struct stream *duckdb_read_json_lines(const struct unpacked *file, const char *temp_dir);

#endif
