#include "migrate/snapshot.h"

#include <dirent.h>

#include "csv/rejects.h"
#include "state/source.h"

static struct extent copy_all(struct input *from, struct spill *to)
{
    struct extent extent = {to->size, 0};
    for (struct span seen; (seen = stream_peek(&from->stream, OUTPUT_CHUNK)).size;) {
        extent.size += spill_write(to, seen).size;
        stream_skip(&from->stream, seen.size);
    }
    input_close(from);
    return extent;
}

static struct export export_of_entry(const struct plan *plan, const struct entry *entry,
                                     const struct catalog *catalog, struct connection *connection)
{
    const struct dialect *dialect = connection->dialect;
    const struct table *table = entry_find_table(entry, catalog);
    const char *from =
        format("%s x%s%s", quote_rows(dialect, table->name, plan_has_heir(plan, table, catalog)),
               entry_joins(plan, entry, dialect), entry_filter(plan, entry, dialect));
    if (!entry->select)
        return export_of_table(table, NULL, from);
    struct export chosen =
        export_of_query(connection, format("SELECT %s\nFROM %s",
                                           plan_bind(plan, entry, entry->select, dialect), from));
    chosen.name = table->columns.owner;
    return chosen;
}

static struct snapshot snapshot_new(const struct plan *plan, const char *temp_dir)
{
    return (struct snapshot){spill_new(temp_dir), NEW_ARRAY(struct snapshot_part, plan->count)};
}

struct snapshot snapshot_of_database(const struct plan *plan, const struct database *database,
                                     const struct layout *layout, const char *temp_dir,
                                     const char *state_folder)
{
    struct snapshot snapshot = snapshot_new(plan, temp_dir);
    struct connection *connection = connection_open(database, ACCESS_READ);
    snapshot.database = database;
    snapshot.layout = layout;
    connection_hold_still(connection);
    struct catalog catalog = plan_read_catalog(plan, connection);
    for (size_t i = 0; i < plan->count; i++) {
        struct snapshot_part *part = &snapshot.parts[i];
        part->export = export_of_entry(plan, &plan->items[i], &catalog, connection);
        part->table = plan->items[i].select ? NULL : entry_find_table(&plan->items[i], &catalog);
        export_tag(&part->export, connection->dialect);
        part->name = format("the source's %s", part->export.name);
    }
    for (struct snapshot_part *part = snapshot.parts; part < snapshot.parts + plan->count; part++)
        part->extent = copy_all(
            source_read(connection, &part->export, part->table, state_folder, &part->state),
            &snapshot.spill);
    connection_close(connection);
    return snapshot;
}

/* How well a file's name suits a table: 0 for not at all. */
static int suitability(const char *file, struct table_name table)
{
    const char *stems[] = {table.name, table_name_text(table)}, *endings[] = {".csv", ".csv.gz"};
    int best = 0;
    for (size_t i = 0; i < COUNT_OF(stems) * COUNT_OF(endings); i++) {
        char *wanted = format("%s%s", stems[i / 2], endings[i % 2]);
        if (strcasecmp(file, wanted) == 0)
            best = 1 + 2 * (int)(i / 2) + (strcmp(file, wanted) == 0);
        free(wanted);
    }
    return best;
}

static const char *find_file(const char *folder, struct table_name table)
{
    DIR *listing = opendir(folder);
    if (!listing)
        fail_system("could not read the folder %s", quoted(folder));
    const char *found = NULL, *rival = NULL;
    int best = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int score = suitability(entry->d_name, table);
        if (!score || score < best)
            continue;
        rival = score == best ? found : NULL;
        found = format("%s/%s", folder, entry->d_name);
        best = score;
    }
    closedir(listing);
    if (!found)
        fail("%s has no file %s", quoted(folder), quoted(format("%s.csv", table.name)));
    if (rival)
        fail("both %s and %s could be the table's file\nremove one", quoted(found), quoted(rival));
    return found;
}

struct snapshot snapshot_of_folder(const struct plan *plan, const char *folder,
                                   const struct layout *layout, const char *temp_dir)
{
    struct snapshot snapshot = snapshot_new(plan, temp_dir);
    snapshot.layout = layout;
    for (size_t i = 0; i < plan->count; i++) {
        struct input *file = input_open(find_file(folder, plan->items[i].table));
        snapshot.parts[i].name = file->name;
        snapshot.parts[i].extent = copy_all(file, &snapshot.spill);
    }
    return snapshot;
}

struct part_input {
    struct input input;
    const struct snapshot *snapshot;
    size_t entry, done;
};

static size_t read_part(struct stream *stream, char *to, size_t room)
{
    struct part_input *part = (struct part_input *)stream;
    struct extent all = part->snapshot->parts[part->entry].extent;
    struct extent piece = {all.offset + part->done, MIN(room, all.size - part->done)};
    if (piece.size)
        spill_read_into(&part->snapshot->spill, piece, to);
    part->done += piece.size;
    return piece.size;
}

struct reader *snapshot_open(const struct snapshot *snapshot, size_t entry,
                             const struct strings *wanted)
{
    const struct snapshot_part *part = &snapshot->parts[entry];
    struct part_input *input = NEW(struct part_input);
    *input = (struct part_input){
        {.stream.fill = read_part, .name = part->name, .fd = -1}, snapshot, entry};
    if (!part->export.count)
        return reader_open(&input->input, rejects_layout(&input->input, snapshot->layout), wanted);
    struct reader *reader = reader_open_bare(&input->input, export_names(&part->export));
    reader->layout = snapshot->layout;
    return reader;
}
