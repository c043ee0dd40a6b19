/* A Parquet file's own types, for a table that is to be made for it. */
#ifndef DL_SCHEMA_PARQUET_H
#define DL_SCHEMA_PARQUET_H

#include "csv/reader.h"
#include "sql/type.h"

/* One for each of `count` columns, or NULL unless the input's first file is Parquet. */
const struct type *parquet_types(struct input *input, size_t count);

#endif
