#include "state/state.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "db/checksum.h"
#include "db/driver.h"
#include "io/claim.h"
#include "state/drill.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Raise it when the files change, or how any export spells a value. */
#define STATE_FORMAT "1"

struct state {
    struct connection *connection;
    struct export export;
    struct state_request request;
    struct copy copy;
    const char *row_version; /* an expression with {salt}, or NULL */
    const char *token, *bucket;
    uint64_t rows_read;
    bool is_abandoned;

    /* What is found out side by side. */
    struct answer total;
    bool has_total, is_intact;
};

void state_make_folder(const char *folder)
{
    struct stat status;
    if (folder && mkdir(folder, S_IRWXU) != 0 &&
        !(stat(folder, &status) == 0 && S_ISDIR(status.st_mode)))
        fail_system("could not create the folder %s", quoted(folder));
}

static uint64_t hash_of(const struct strings *parts)
{
    char *text = join_strings(parts, "\n");
    uint64_t hash = XXH3_64bits(text, strlen(text));
    free(text);
    return hash;
}

struct state *state_new(struct connection *connection, const struct export *export,
                        const struct state_request *request)
{
    const struct database *database = connection->database;
    const char *place = database->path ? claim_resolve(database->path) : database->label;
    struct state *state = NEW(struct state);
    *state = (struct state){
        connection,
        *export,
        *request,
        {request->folder, format("%s/%016" PRIx64, request->folder,
                                 hash_of(STRINGS(place, export->name, request->purpose)))}};
    return state;
}

/* Sets what tokens are made of, and returns a hash of all that a stored row's meaning depends on.
 */
static uint64_t identify(struct state *state)
{
    struct connection *connection = state->connection;
    const char *question = state->request.table ? connection->driver->checksums->row_version : NULL;
    struct answer version = {0};
    struct strings parts = {0};
    if (question &&
        connection_probe(
            connection, false,
            fill_template(question, table_parts(connection->dialect, state->request.table->name)),
            &version) &&
        answer_rows(&version)) {
        state->row_version = answer_value(&version, 0, "expression");
        APPEND(&parts, answer_value(&version, 0, "identity"));
    }
    state->bucket = checksum_of_key(connection, &state->export, state->request.key);
    strings_add_all(&parts, *STRINGS(STATE_FORMAT, DL_VERSION, *connection->database->engine->names,
                                     state->bucket));
    for (const struct export_column *each = state->export.items;
         each < state->export.items + state->export.count; each++)
        strings_add_all(&parts,
                        *STRINGS(each->name, each->type.name, format("%u", each->type.traits)));
    return hash_of(&parts);
}

/* A column's name may hold a brace, so the expression is no template. */
static void use_salt(struct state *state, uint64_t salt)
{
    const char *number = format("%" PRIu64, salt), *version = state->row_version;
    const char *mark = version ? strstr(version, "{salt}") : NULL;
    state->copy.trailer.salt = salt;
    state->token =
        mark ? format("%.*s%s%s", (int)(mark - version), version, number, mark + strlen("{salt}"))
             : checksum_of_row(state->connection, &state->export, salt);
}

/* A subquery. */
static const char *marked_rows(const struct state *state, bool with_values)
{
    struct strings columns = {0};
    for (size_t i = 0; i < state->export.count && with_values; i++)
        APPEND(&columns,
               format("x.%s", quote_name(state->connection->dialect, state->export.items[i].name)));
    APPEND(&columns, format("%s AS dl_bucket, %s AS dl_token", state->bucket, state->token));
    return format("(SELECT %s\n  FROM %s\n)", join_strings(&columns, ", "), state->export.from);
}

static void abandon(struct state *state, const char *why)
{
    notice("%s is read in full, and not remembered: %s", state->export.name, why);
    state->is_abandoned = true;
    copy_clear(&state->copy);
}

/* Adds rows to the copy, and returns how many. Where `from` has its own marks, they are used. */
static uint64_t fetch(struct state *state, const char *from, bool is_marked)
{
    struct type number = state->connection->dialect->type_declared("bigint");
    struct export export = {state->export.name, from,
                            .large_table =
                                from == state->export.from ? state->export.large_table : NULL};
    APPEND(&export, (struct export_column){"dl_token", number, is_marked ? NULL : state->token});
    APPEND(&export, (struct export_column){"dl_bucket", number, is_marked ? NULL : state->bucket});
    for (size_t i = 0; i < state->export.count; i++)
        APPEND(&export, state->export.items[i]);
    struct reader *rows = export_open(state->connection, &export);
    struct store_writer *writer = store_begin(state->copy.folder);
    struct block block = {0};
    while (reader_next(rows, &block))
        for (size_t i = 0; i < block_rows(&block); i++) {
            struct span row = block_row(&block, i);
            struct span bucket = span_from(row, strcspn(row.data, ",") + 1);
            store_add(writer, drill_read_sum(row), (uint32_t)drill_read_sum(bucket),
                      span_from(bucket, strcspn(bucket.data, ",") + 1));
        }
    block_free(&block);
    reader_close(rows);
    if (!copy_add(&state->copy, writer))
        abandon(state,
                format("could not write in %s: %s", quoted(state->copy.folder), strerror(errno)));
    return rows->rows;
}

static uint64_t read_in_full(struct state *state)
{
    copy_clear(&state->copy);
    use_salt(state, checksum_new_salt());
    const char *trial =
        format("SELECT x.dl_token, x.dl_bucket FROM %s x WHERE 1 = 0", marked_rows(state, true));
    if (connection_probe(state->connection, false, trial, NULL))
        return fetch(state, state->export.from, false);
    abandon(state, state->connection->error.message);
    return 0;
}

static void look_side_by_side(void *context, size_t task, size_t worker)
{
    (void)worker;
    struct state *state = context;
    if (task)
        state->is_intact = copy_verify(&state->copy);
    else if (!state->copy.trailer.was_changed)
        state->has_total =
            drill_ask_total(state->connection, marked_rows(state, false), &state->total);
}

/* Returns why it is not to be used after all, or NULL. */
static const char *bring_up_to_date(struct state *state)
{
    struct copy *copy = &state->copy;
    use_salt(state, copy->trailer.salt);
    parallel_for(2, 2, look_side_by_side, state);
    if (!state->is_intact)
        return "its state is damaged";
    if (!state->has_total && !copy->trailer.was_changed)
        return "the database would not confirm its state";
    struct dirt dirt = drill(state->connection, marked_rows(state, false), copy,
                             state->has_total ? &state->total : NULL);
    copy->is_saved &= copy->trailer.was_changed == !!dirt.buckets.count;
    copy->trailer.was_changed = !!dirt.buckets.count;
    if (!dirt.buckets.count)
        return NULL;
    if (!dirt.bits)
        return "too many of its rows have changed since its state was saved";
    for (struct cursor at = {copy}; cursor_next(&at);)
        if (dirt_has(&dirt, at.mark->bucket))
            copy_remove(copy, &at);
    state->rows_read = fetch(
        state, format("%s x WHERE %s", marked_rows(state, true), dirt_condition(&dirt)), true);
    free(dirt.buckets.items);
    return NULL;
}

struct input *state_read(struct state *state)
{
    struct copy *copy = &state->copy;
    uint64_t identity = identify(state);
    const char *why = copy_open(copy);
    if (why)
        why = *why ? format("its state %s", why) : why;
    else if (copy->trailer.identity != identity)
        why =
            "its state is for other columns than this load compares, or for another server, or is "
            "damaged";
    else
        why = bring_up_to_date(state);
    if (why && *why)
        notice("%s is read in full, since %s", state->export.name, why);
    copy->trailer.identity = identity;
    if (why)
        state->rows_read = read_in_full(state);
    return state->is_abandoned ? export_input(state->connection, &state->export)
                               : copy_input(copy, state->export.name);
}

bool state_rows_read(const struct state *state, uint64_t *rows)
{
    if (!state || state->is_abandoned)
        return false;
    *rows = state->rows_read;
    return true;
}

void state_note_changes(struct state *state, bool (*was_changed)(void *context, struct span row),
                        void *context, const char *from)
{
    if (state->is_abandoned)
        return;
    for (struct cursor at = {&state->copy}; was_changed && cursor_next(&at);)
        if (was_changed(context, cursor_row(&at)))
            copy_remove(&state->copy, &at);
    if (from)
        fetch(state, from, false);
}

void state_note_all(struct state *state)
{
    state->copy.trailer.identity = identify(state);
    read_in_full(state);
}

void state_save(struct state *state)
{
    if (state && !state->is_abandoned && state->copy.files.count && !copy_save(&state->copy))
        notice("the state of %s could not be saved in %s: %s", state->export.name,
               quoted(state->copy.folder), strerror(errno));
}
