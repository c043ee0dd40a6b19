#include "sync/extract.h"

#include "csv/rejects.h"
#include "state/source.h"

enum { SAMPLE_ROWS = 10000 };

void extract_start_export(struct extract *extract, struct connection *connection,
                          const char *state_folder)
{
    extract->dialect = connection->dialect;
    export_tag(&extract->export, connection->dialect);
    extract->unread =
        source_read(connection, &extract->export, extract->table, state_folder, &extract->state);
}

void extract_keep(struct extract *extract, struct spill *spill)
{
    extract->kept = kept_copy(extract->unread, spill);
    extract->unread = NULL;
}

static struct reader *read_input(const struct extract *extract, struct input *input,
                                 const struct strings *wanted)
{
    if (!extract->dialect)
        return reader_open(input, rejects_layout(input, extract->layout), wanted);
    struct reader *reader = reader_open_bare(input, export_names(&extract->export));
    reader->layout = extract->layout;
    reader->columns = columns_rename(reader->columns, &extract->layout->renames);
    return reader;
}

struct reader *extract_open(struct extract *extract, const struct strings *wanted)
{
    struct input *input = extract->unread ? extract->unread : kept_open(&extract->kept);
    extract->unread = NULL;
    return read_input(extract, input, wanted);
}

struct reader *extract_open_to_design(struct extract *extract, const struct strings *wanted)
{
    if (!extract->live)
        return extract_open(extract, wanted);
    struct export sample = export_first_rows(extract->export, extract->dialect, SAMPLE_ROWS);
    struct reader *rows = read_input(extract, export_input(extract->live, &sample), wanted);
    struct layout *uncounted = NEW(struct layout);
    *uncounted = *extract->layout;
    uncounted->counts_rows = false;
    rows->layout = uncounted;
    return rows;
}
