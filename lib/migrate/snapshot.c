#include "migrate/snapshot.h"

#include <dirent.h>
#include <sys/random.h>
#include <unistd.h>

#include "db/client.h"
#include "db/reading.h"
#include "io/child.h"

enum { POLL_MICROSECONDS = 5000 };

/* Copies up to the next `marker`, or to the end if that is empty. */
static struct extent copy_until(struct stream *from, struct span marker, struct spill *to)
{
    struct extent extent = {to->size, 0};
    for (bool done = false; !done;) {
        struct span seen = stream_peek(from, OUTPUT_CHUNK);
        const char *found =
            marker.size ? memmem(seen.data, seen.size, marker.data, marker.size) : NULL;
        if (!found && marker.size && seen.size < OUTPUT_CHUNK)
            fail("the source's export ended early");
        done = found || !seen.size;
        struct span piece = {seen.data,
                             found ? (size_t)(found - seen.data) : seen.size - marker.size};
        extent.size += spill_write(to, piece).size;
        stream_skip(from, piece.size + (found ? marker.size : 0));
    }
    return extent;
}

static struct export export_of_step(const struct plan *plan, const struct step *step,
                                    const struct catalog *catalog)
{
    const struct dialect *dialect = catalog->database->dialect;
    const char *scope =
        format("%s%s", step_joins(plan, step, dialect), step_filter(plan, step, dialect));
    struct export whole = export_of_table(dialect, step_find_table(step, catalog), NULL, scope);
    if (!step->select)
        return whole;
    struct export chosen = export_of_query(
        catalog->database,
        format("SELECT %s\nFROM %s", plan_bind(plan, step, step->select, dialect), whole.from));
    chosen.name = whole.name;
    return chosen;
}

static struct snapshot snapshot_new(const struct plan *plan, const char *temp_dir)
{
    struct snapshot snapshot = {
        spill_new(temp_dir), NEW_ARRAY(struct snapshot_part, plan->count), plan->count,
        .contents = child_share(sizeof *snapshot.contents + plan->count * sizeof(struct extent))};
    spill_write(&snapshot.spill, span_of("")); /* so that there is a file to inherit */
    return snapshot;
}

struct snapshot snapshot_of_database(const struct plan *plan, const struct database *database,
                                     const char *temp_dir)
{
    struct snapshot snapshot = snapshot_new(plan, temp_dir);
    struct catalog catalog = plan_read_catalog(plan, database);
    snapshot.database = database;
    for (size_t i = 0; i < plan->count; i++) {
        struct snapshot_part *part = &snapshot.parts[i];
        part->export = export_of_step(plan, &plan->items[i], &catalog);
        part->name = format("the source's %s", part->export.name);
    }
    return snapshot;
}

void snapshot_take(struct snapshot *snapshot)
{
    if (snapshot->contents->is_whole)
        return;
    const struct database *database = snapshot->database;
    const struct reading *reading = reading_of(database->dialect);
    /* Between tables goes a line that no data can be expected to hold. */
    unsigned long long random[2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        fail_system("could not get random bytes");
    const char *marker = format("deltaload_%016llx%016llx", random[0], random[1]);

    struct buf statements = {0};
    buf_add_text(&statements, reading->snapshot);
    for (size_t i = 0; i < snapshot->count; i++)
        buf_printf(&statements, "%s%s", export_statement(&snapshot->parts[i].export),
                   FILL(reading->print, marker));
    struct input *printed = client_query(
        database, export_script(database->dialect, buf_string(&statements)), "the source");
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->contents->extents[i] =
            copy_until(&printed->stream, span_of(format("%s\n", marker)), &snapshot->spill);
    copy_until(&printed->stream, span_of(""), &snapshot->spill); /* to hear how the client ended */
    input_close(printed);
    snapshot->contents->is_whole = true;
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
        snapshot.contents->extents[i] = copy_until(&file->stream, span_of(""), &snapshot.spill);
        input_close(file);
    }
    snapshot.contents->is_whole = true;
    return snapshot;
}

struct part_input {
    struct input input;
    const struct snapshot *snapshot;
    size_t step, done;
};

static size_t read_part(struct stream *stream, char *to, size_t room)
{
    struct part_input *part = (struct part_input *)stream;
    while (!part->snapshot->contents->is_whole)
        usleep(POLL_MICROSECONDS);
    struct extent all = part->snapshot->contents->extents[part->step];
    struct extent piece = {all.offset + part->done, MIN(room, all.size - part->done)};
    spill_read_into(&part->snapshot->spill, piece, to);
    part->done += piece.size;
    return piece.size;
}

struct reader *snapshot_open(const struct snapshot *snapshot, size_t step,
                             const struct strings *wanted)
{
    const struct snapshot_part *part = &snapshot->parts[step];
    struct part_input *input = NEW(struct part_input);
    *input = (struct part_input){
        {.stream.fill = read_part, .name = part->name, .fd = -1}, snapshot, step};
    return part->export.count ? export_reader(&part->export, &input->input)
                              : reader_open(&input->input, snapshot->layout, wanted);
}
