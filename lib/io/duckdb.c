#include "io/duckdb.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/text.h"
#include "io/child.h"
#include "io/fd.h"
#include "io/json_lines.h"
#include "io/spool.h"

/* The file is DuckDB's standard input, so that its name is never part of a statement. */
#define FILE_IN_SQL "'/dev/stdin'"
#define SETTINGS "SET autoinstall_known_extensions = false; SET temp_directory = '';"
#define COPY_OUT(query)                                                                            \
    "COPY (" query ") TO '/dev/stdout' (FORMAT csv, HEADER, USE_TMP_FILE false);"

/* DuckDB would round the first kind of column to a double, and the second to microseconds. */
static const char parquet_script[] = SETTINGS
    "SET VARIABLE checked = (SELECT count(error('it would round the values of column ' || name))"
    "  FROM parquet_schema(" FILE_IN_SQL
    ") WHERE precision > 38"
    "  OR regexp_matches(logical_type, '(TimeType|isAdjustedToUTC=1).*NANOS=NanoSeconds'));"
    "SET VARIABLE list = (SELECT string_agg(CASE"
    "    WHEN column_type = 'BLOB' THEN '''\\x'' || lower(hex(' || name || '))'"
    "    WHEN regexp_matches(column_type, '^(STRUCT|MAP)|\\]$') THEN 'to_json(' || name || ')'"
    "    ELSE name END || ' AS ' || name, ', ' ORDER BY position)"
    "  FROM (SELECT column_type, row_number() OVER () AS position,"
    "      '\"' || replace(column_name, '\"', '\"\"') || '\"' AS name"
    "    FROM (DESCRIBE FROM read_parquet(" FILE_IN_SQL "))));" COPY_OUT(
        "FROM query('SELECT ' || getvariable('list') || ' FROM read_parquet('" FILE_IN_SQL "')')");

static const char description_script[] =
    SETTINGS COPY_OUT("SELECT column_type FROM (DESCRIBE FROM read_parquet(" FILE_IN_SQL "))");

/* At a depth of one, every column is JSON, so no type is guessed. */
static const char json_lines_script[] = SETTINGS COPY_OUT(
    "SELECT COLUMNS(*) ->> '$' FROM read_json(" FILE_IN_SQL
    ", format = 'newline_delimited', records = true, sample_size = -1, maximum_depth = 1,"
    " map_inference_threshold = -1, field_appearance_threshold = 0)");

struct conversion {
    struct stream stream;
    const char *name, *format;
    struct spool spool;
    pid_t child;
    int rows, errors;
};

static const char *first_error(int errors)
{
    char said[400];
    ssize_t size = pread(errors, said, sizeof said - 1, 0);
    said[MAX(size, 0)] = '\0';
    struct buf text = {0};
    text_add_visible(&text, (struct span){said, strcspn(said, "\n")});
    return buf_string(&text);
}

static size_t read_rows(struct stream *stream, char *to, size_t room)
{
    const struct conversion *it = (struct conversion *)stream;
    ssize_t size = fd_read(it->rows, to, room);
    if (size < 0)
        fail_system("could not read from duckdb");
    const char *end = size ? NULL : child_wait(it->child);
    if (end)
        fail("%s could not be read as %s: duckdb %s\n%s", it->name, it->format, end,
             first_error(it->errors));
    return (size_t)size;
}

static void release(struct stream *stream)
{
    struct conversion *it = (struct conversion *)stream;
    close(it->rows);
    close(it->errors);
    spool_free(&it->spool);
}

static struct stream *convert(struct conversion fields, struct stream *from, const char *script)
{
    struct conversion *it = NEW(struct conversion);
    *it = fields;
    it->stream = (struct stream){.fill = read_rows, .release = release, .from = from};
    int ends[2];
    child_make_pipe(ends);
    fd_widen_pipe(it->rows = ends[0]);
    if ((it->errors = memfd_create("errors", MFD_CLOEXEC)) < 0)
        fail_system("could not make a file for duckdb's messages");
    char *argv[] = {"duckdb", "-init", "/dev/null", "-batch", "-bail", "-c", (char *)script, NULL};
    it->child = child_start(
        &(struct child_setup){argv, it->spool.fd, ends[1], it->errors, "TZ", "UTC", -1});
    if (it->child < 0)
        fail(
            "%s is %s, which is read by way of duckdb, but that could not be run: %s\n"
            "put DuckDB's command line on the PATH, or convert the file to CSV",
            it->name, it->format, strerror(errno));
    close(ends[1]);
    return &it->stream;
}

bool duckdb_is_parquet(struct stream *bytes)
{
    /* A header could start with those letters, but would not go on with a control character. */
    if (!stream_starts_with(bytes, span_of("PAR1")))
        return false;
    struct span seen = stream_peek(bytes, 5);
    return seen.size > 4 && (unsigned char)seen.data[4] < ' ' &&
           !span_has(span_of("\t\r\n"), seen.data[4]);
}

struct stream *duckdb_read_parquet(const struct unpacked *file, const char *temp_dir)
{
    struct spool spool = spool_whole(file->bytes, file->input, temp_dir);
    return convert((struct conversion){.name = file->name, "Parquet", spool}, file->bytes,
                   parquet_script);
}

struct stream *duckdb_describe_parquet(const struct unpacked *file)
{
    struct spool spool = spool_whole(file->bytes, file->input, NULL);
    return convert((struct conversion){.name = file->name, "Parquet", spool}, file->bytes,
                   description_script);
}

struct stream *duckdb_read_json_lines(const struct unpacked *file, const char *temp_dir)
{
    struct stream *strings = json_lines_as_strings(file->bytes);
    struct spool spool = spool_copy(strings, temp_dir);
    return convert((struct conversion){.name = file->name, "JSON Lines", spool}, strings,
                   json_lines_script);
}
