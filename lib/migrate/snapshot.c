#include "migrate/snapshot.h"

#include <dirent.h>
#include <unistd.h>

#include "io/claim.h"

static struct export export_of_entry(const struct plan_tables *tables, const struct entry *entry,
                                     const struct table *table, struct connection *connection)
{
    const struct plan *plan = tables->plan;
    const struct dialect *dialect = connection->dialect;
    const char *from =
        format("%s x%s%s", quote_rows(dialect, table->name, plan_has_heir(tables, table)),
               entry_joins(plan, entry, dialect), entry_filter(plan, entry, dialect));
    if (!entry->select)
        return export_of_table(table, NULL, from);
    struct export chosen =
        export_of_query(connection, format("SELECT %s\nFROM %s",
                                           plan_bind(plan, entry, entry->select, dialect), from));
    chosen.name = table->columns.owner;
    return chosen;
}

/* Gives every sync its export, on a connection that sees one state of the source. */
static struct connection *open_source(const struct migration *migration)
{
    const struct plan *plan = &migration->plan;
    struct connection *connection = connection_open(migration->source, ACCESS_READ);
    connection_hold_still(connection);
    struct plan_tables tables = plan_read_tables(plan, PLAN_IN_SOURCE, connection);
    if (migration->create)
        catalog_read_designs(connection, &tables.catalog);
    for (size_t i = 0; i < plan->count; i++) {
        const struct entry *entry = &plan->items[i];
        struct extract *extract = migration->syncs[i].extract;
        if (entry->files)
            fail_at(plan->name, entry->line, "SourceFiles needs a folder for --from");
        const struct table *table =
            catalog_require(&tables.catalog, plan_table_name(&tables, entry));
        extract->export = export_of_entry(&tables, entry, table, connection);
        extract->export.name = format("the source's %s", extract->export.name);
        extract->table = entry->select ? NULL : table;
    }
    return connection;
}

void snapshot_of_database(struct migration *migration)
{
    struct connection *connection = open_source(migration);
    migration->snapshot = spill_new(migration->resources.temp_dir);
    for (size_t i = 0; i < migration->plan.count; i++) {
        sync_start_export(&migration->syncs[i], connection);
        extract_keep(migration->syncs[i].extract, &migration->snapshot);
    }
    connection_close(connection);
}

void snapshot_live(const struct migration *migration, bool *outgrew_design)
{
    struct connection *connection = open_source(migration);
    for (size_t i = 0; i < migration->plan.count; i++) {
        struct extract *extract = migration->syncs[i].extract;
        sync_start_export(&migration->syncs[i], connection);
        extract->live = connection;
        extract->outgrew_design = outgrew_design;
    }
}

/* How well a file's name suits a table: 0 for not at all. */
static int suitability(const char *file, struct table_name table)
{
    static const char *const endings[] = {".csv",     ".csv.gz", ".csv.zst", ".csv.xz", ".csv.bz2",
                                          ".csv.zip", ".zip",    ".parquet", ".jsonl"};
    enum { USUAL_ENDINGS = 2 };
    const char *stems[] = {table.name, table_name_text(table)};
    int best = 0;
    for (size_t stem = 0; stem < COUNT_OF(stems); stem++)
        for (size_t ending = 0; ending < COUNT_OF(endings); ending++) {
            char *wanted = format("%s%s", stems[stem], endings[ending]);
            if (strcasecmp(file, wanted) == 0)
                best =
                    1 + 4 * (ending < USUAL_ENDINGS) + 2 * (int)stem + (strcmp(file, wanted) == 0);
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

static const char *path_of_entry(const struct plan *plan, const struct entry *entry,
                                 const char *folder)
{
    const char *own = plan_own_rejects_name(plan, entry);
    const char *rejects = own ? format("%s/%s", folder, own) : NULL;
    if (rejects && access(rejects, F_OK) == 0)
        return rejects;
    return entry->files ? format("%s/%s", folder, entry->files) : find_file(folder, entry->table);
}

void snapshot_of_folder(struct migration *migration, const char *folder)
{
    migration->snapshot = spill_new(migration->resources.temp_dir);
    for (size_t i = 0; i < migration->plan.count; i++) {
        const struct entry *entry = &migration->plan.items[i];
        struct extract *extract = migration->syncs[i].extract;
        const char *path = path_of_entry(&migration->plan, entry, folder);
        claim_path(path, CLAIM_SOURCE);
        extract->unread = input_open(path);
        extract_keep(extract, &migration->snapshot);
    }
}
