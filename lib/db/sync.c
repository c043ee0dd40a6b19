/* The comparison runs on its own threads, and hands the delta to the staging through a pipe, as
 * dl-diff would to dl-applysql. */
#include "db/sync.h"

#include <inttypes.h>

#include "db/export.h"
#include "db/sync_rules.h"
#include "io/child.h"

static bool take_nothing(struct reader *reader, struct block *block)
{
    (void)reader, (void)block;
    return false;
}

static struct reader *open_target(struct sync *sync, const struct sync_rules *rules)
{
    const struct dialect *dialect = sync->database->dialect;
    struct load_settings *settings = &sync->settings;
    const char *scope =
        sync->scope ? sync->scope : where_clause(scope_condition(&settings->scope, dialect));
    struct export export = export_of_table(dialect, settings->catalog, rules->fetched, scope);
    if (sync->fetch == FETCH_NOTHING) {
        struct reader *empty = NEW(struct reader);
        *empty = reader_replay(export.name, columns_new(export.name, export_names(&export)),
                               take_nothing, NULL);
        settings->into_empty_table = sync->may_load_directly && settings->create_first;
        return empty;
    }
    struct reader *target = export_open(sync->database, &export);
    settings->into_empty_table = sync->may_load_directly && !stream_peek(target->stream, 1).size;
    return target;
}

/* For a table with no key, which can only be reloaded. */
static void route_all_as_new(const struct join *join)
{
    struct lane *lane = lane_new(join->router);
    struct block block = {0};
    while (reader_next(join->source.reader, &block)) {
        for (size_t row = 0; row < block_rows(&block); row++)
            join->router->route(
                join->router, lane,
                &(struct pair){.source = block_row(&block, row), .block = &block, .row = row});
        lane_flush(lane, join->router);
    }
    block_free(&block);
    lane_free(lane);
}

struct comparing {
    struct join join;
    struct output *delta;
};

static void *compare(void *context)
{
    struct comparing *comparing = context;
    if (comparing->join.source.key.count)
        hash_join(&comparing->join);
    else
        route_all_as_new(&comparing->join);
    output_finish(comparing->delta);
    return NULL;
}

static struct join prepare_join(struct sync *sync, const struct sync_rules *rules)
{
    struct reader *source = sync->source, *target = open_target(sync, rules);
    struct join join = {side_new(source, &rules->matching, sync->duplicates),
                        side_new(target, &rules->matching, sync->duplicates), sync->join_type,
                        .resources = sync->resources};
    /* What the catalog's types refuse is found in staging, and only in the rows written. */
    join.source.typed = key_of_typed_columns(&rules->loading, &source->columns);
    join.target.typed.count = 0;
    sync->split.with_lines = true;
    struct router *router = split_router(&source->columns, &target->columns, &rules->comparing,
                                         &sync->split, &sync->outputs);
    for (enum op op = OP_UNCHANGED; op <= OP_DELETE; op++)
        router->counters[op] = &sync->compared[op];
    join.router = router;
    return join;
}

/* A column that is not compared must not open a new version when another is updated in place. */
static void overwrite_ignored(struct sync *sync)
{
    for (size_t i = 0; i < sync->split.ignore.count && scope_has_history(&sync->settings.scope);
         i++)
        if (columns_has(&sync->source->columns, sync->split.ignore.items[i]))
            APPEND(&sync->settings.overwrite, sync->split.ignore.items[i]);
}

static void offer_bulk_pipe(struct sync *sync, const struct client *client)
{
    const char *probe = sync->database->dialect->load_file_probe;
    if (client && probe && sync->settings.into_empty_table &&
        client_succeeds(sync->database, probe)) {
        sync->settings.bulk = client->bulk;
        sync->settings.bulk_path = client->bulk_path;
    }
}

void sync_stage(struct sync *sync, struct script *script, const struct client *client, size_t part)
{
    static const struct layout plain = {.delimiter = ","};
    struct sync_rules *rules = sync_rules_new(sync);
    struct load_settings *settings = &sync->settings;
    settings->rules = &rules->loading;
    settings->table = settings->catalog->name;
    settings->origin = sync->source->name;
    overwrite_ignored(sync);

    int ends[2];
    child_make_pipe(ends);
    sync->outputs.delta = output_adopt(ends[1], "the delta");
    sync->outputs.delta->ending = NULL;
    struct comparing comparing = {prepare_join(sync, rules), sync->outputs.delta};
    offer_bulk_pipe(sync, client);
    pthread_t thread;
    if (pthread_create(&thread, NULL, compare, &comparing) != 0)
        fail("could not start a thread");

    struct reader *delta =
        reader_open(input_adopt(ends[0], "the delta"), &plain, &(struct strings){0});
    sync->load = load_begin(script, part, settings, delta);
    load_stage(sync->load, delta);
    pthread_join(thread, NULL);
    load_end_staging(sync->load);
    reader_close(delta);
    if (comparing.join.target.reader->input)
        reader_close(comparing.join.target.reader);
}

/* PostgreSQL says which row of a COPY it refused, as in "COPY dl_stage0, line 3". */
static const char *name_source_line(void *context, const char *complaint)
{
    const struct sync *syncs = context;
    const char *copy = strstr(complaint, "CONTEXT:  COPY "),
               *line = copy ? strstr(copy, ", line ") : NULL;
    if (!line)
        return NULL;
    const char *stage = copy + strlen("CONTEXT:  COPY ");
    const struct load *load = syncs->load;
    if (load && !load->is_direct && span_starts_with(span_of(stage), span_of(STAGE_NAME)))
        load = syncs[strtoull(stage + strlen(STAGE_NAME), NULL, 10)].load;
    uint64_t found = load ? load_line_of(load, strtoull(line + strlen(", line "), NULL, 10)) : 0;
    return found ? format("that row is on line %" PRIu64 " of %s", found, load->origin) : NULL;
}

struct script *sync_script_for(struct client *client, struct sync *syncs)
{
    client->explain = name_source_line;
    client->context = syncs;
    return script_new(client->database->dialect, client->script);
}

static void read_report(struct sync *syncs, size_t count, const char *printed)
{
    for (const char *at = printed; (at = strstr(at, REPORT_MARK));) {
        char *rest;
        size_t part = strtoull(at + strlen(REPORT_MARK), &rest, 10);
        for (enum op op = OP_INSERT; op <= OP_DELETE && part < count; op++)
            if (span_starts_with(span_of(rest + 1), span_of(op_name(op))))
                syncs[part].changed[op] = strtoull(rest + 1 + strlen(op_name(op)), NULL, 10);
        at = rest;
    }
}

void sync_apply(struct sync *syncs, size_t count, struct script *script, struct client *client,
                bool commit)
{
    struct load **loads = NEW_ARRAY(struct load *, count);
    for (size_t i = 0; i < count; i++)
        loads[i] = syncs[i].load;
    loads_apply(script, loads, count,
                client   ? REPORT_FOR_PROGRAMS
                : commit ? REPORT_NONE
                         : REPORT_FOR_PEOPLE,
                commit);
    free(loads);
    if (client)
        read_report(syncs, count, client_finish(client));
    for (size_t i = 0; i < count && !client; i++)
        memcpy(syncs[i].changed, syncs[i].load->staged, sizeof syncs[i].changed);
}

uint64_t sync_unchanged(const struct sync *sync)
{
    uint64_t staged = sync->load->staged[OP_UPDATE];
    return sync->compared[OP_UNCHANGED] + staged - MIN(sync->changed[OP_UPDATE], staged);
}

uint64_t sync_left_out(const struct sync *sync)
{
    const uint64_t *left_out = sync->load->left_out;
    return left_out[OP_INSERT] + left_out[OP_UPDATE] + left_out[OP_DELETE];
}
