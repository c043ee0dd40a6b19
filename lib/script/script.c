#include "script/script.h"

#include "load/facts.h"
#include "script/client.h"
#include "script/send.h"
#include "sql/quote.h"

#define STATEMENT_BYTES (128 * KIB)
#define SEND_BYTES (64 * KIB)

#define PRINT(script, template, ...) print(script, template, PARTS(NULL, __VA_ARGS__))

static void print(struct script *script, const char *template, const struct parts *parts)
{
    char *text = fill_template(template, parts);
    buf_add_text(&script->text, text);
    free(text);
}

static const char *new_name(struct script *script)
{
    return format("dl_answer%zu_", ++script->names_used);
}

static const char *answer_of(const struct script *script, const char *name)
{
    return FILL(script->client->answer, {"name", name});
}

/* The text between fragments is quoted if the whole is to be an expression. */
static struct strings split_at_fragments(const struct script *script, const char *sql, bool quotes)
{
    struct strings pieces = {0};
    char *rest = format("%s", sql);
    bool is_name = false;
    for (char *piece; (piece = strsep(&rest, STEP_FRAGMENT_MARK)); is_name = !is_name)
        APPEND(&pieces, is_name  ? answer_of(script, piece)
                        : quotes ? quote_literal(script->steps.dialect, piece)
                                 : piece);
    return pieces;
}

static void print_statement(struct script *script, const char *sql, const char *end)
{
    const struct client *client = script->client;
    const char *condition = client->when ? NULL : script->condition;
    if (client->dynamic && (condition || strchr(sql, *STEP_FRAGMENT_MARK))) {
        struct strings pieces = split_at_fragments(script, sql, true);
        script->statement = sql;
        client->dynamic(script, concatenate(script->steps.dialect, &pieces), condition);
        return;
    }
    struct strings pieces = split_at_fragments(script, sql, false);
    buf_printf(&script->text, "%s%s", join_strings(&pieces, ""), end ? end : ";\n");
}

static const char *ask(struct script *script, enum step_kind kind, const char *with,
                       const char *sql)
{
    const struct client *client = script->client;
    struct variable variable = {new_name(script), kind == STEP_NUMBER};
    APPEND(&script->variables, variable);
    PRINT(script, variable.is_number ? client->declare_number : client->declare_text,
          {"name", variable.name});
    const char *assign =
        kind == STEP_TEXT && client->assign_text ? client->assign_text : client->assign;
    print_statement(script, FILL(assign, {"name", variable.name}, {"with", with}, {"sql", sql}),
                    client->end_of_assign);
    return variable.name;
}

static const char *take_change(struct script *script, const struct step *step)
{
    const char *sql = step_with_tests(step->sql, "");
    if (step->with)
        return answer_of(script, ask(script, STEP_NUMBER, step_with_tests(step->with, ""), sql));
    print_statement(script, sql, NULL);
    struct variable rows = {new_name(script), true};
    APPEND(&script->variables, rows);
    PRINT(script, script->client->count_rows, {"name", rows.name});
    script->noted_steps++;
    return answer_of(script, rows.name);
}

static void take_check(struct script *script, const char *query)
{
    const char *columns = format("%zu, message", ++script->checks);
    print_statement(script,
                    format("INSERT INTO %s (step, message) %s",
                           steps_temporary(&script->steps, "dl_refusal"),
                           steps_first_reason(&script->steps, columns, query)),
                    NULL);
    print(script, script->client->after_check, NULL);
    script->noted_steps++;
}

static const char *take_fragment(struct script *script, const struct step *step)
{
    if (script->client->expands_fragments || script->client->dynamic)
        return format(STEP_FRAGMENT_MARK "%s" STEP_FRAGMENT_MARK,
                      ask(script, STEP_FRAGMENT, NULL, step->sql));
    take_check(script, format("SELECT %s AS message WHERE %s <> ''", step->refusal, step->sql));
    return "";
}

static void open_when(struct script *script, const char *condition)
{
    const struct client *client = script->client;
    PRINT(script, client->when, {"condition", condition}, {"name", new_name(script)});
    script->steps.gate = FILL(client->gate, {"condition", condition});
    script->condition = condition;
    script->variables_before_when = script->variables.count;
}

static void close_when(struct script *script)
{
    struct buf unset = {0};
    for (size_t i = script->variables_before_when; i < script->variables.count; i++)
        buf_add_text(&unset,
                     FILL(script->client->unset, {"name", script->variables.items[i].name}));
    PRINT(script, script->client->end_when, {"unset", buf_string(&unset)});
    script->steps.gate = "";
    script->condition = NULL;
}

static const char *take(struct steps *steps, const struct step *step)
{
    struct script *script = (struct script *)steps;
    const struct client *client = script->client;
    switch (step->kind) {
    case STEP_STATEMENT:
        print_statement(script, step->sql, NULL);
        print(script, steps->is_begun ? NULL : client->after_definition, NULL);
        break;
    case STEP_BEGIN:
        PRINT(script, client->begin, {"begin", step->sql});
        break;
    case STEP_CHANGE:
        return take_change(script, step);
    case STEP_SETTLE:
        print(script, client->settle, NULL);
        break;
    case STEP_CHECK:
        take_check(script, step->sql);
        break;
    case STEP_REFUSE:
        PRINT(script, client->refuse, {"name", new_name(script)});
        break;
    case STEP_NUMBER:
    case STEP_TEXT:
        return answer_of(script, ask(script, step->kind, NULL, step->sql));
    case STEP_FRAGMENT:
        return take_fragment(script, step);
    case STEP_WHEN:
        open_when(script, step->sql);
        break;
    case STEP_END_WHEN:
        close_when(script);
        break;
    case STEP_REPORT:
        PRINT(script, client->report, {"sql", step->sql});
    }
    return NULL;
}

void script_add_inserts(struct script *script, const struct destination *to,
                        const struct rowset *batch, size_t most_rows)
{
    for (size_t row = 0; row < batch->count;) {
        struct rowset rest = rowset_part(batch, row, MIN(most_rows, batch->count - row));
        row +=
            rowset_add_as_insert(&script->text, script->steps.dialect, to, &rest, STATEMENT_BYTES);
        buf_add_text(&script->text, ";\n");
    }
}

static void add_rows(struct steps *steps, const struct destination *to, const struct rowset *batch)
{
    struct script *script = (struct script *)steps;
    script->client->add_rows(script, to, batch);
    script->in_rows = true;
    if (script->text.size >= SEND_BYTES)
        send_some(script);
}

static void end_rows(struct steps *steps)
{
    struct script *script = (struct script *)steps;
    print(script, script->client->end_rows, NULL);
    script->in_rows = false;
    /* The ending for a failure must suit what has been written. */
    if (script->client->knows_unfinished)
        send_some(script);
}

struct script *script_open(const struct engine *engine, struct output *out,
                           uint32_t lock_milliseconds)
{
    const struct client *client = engine->client;
    struct script *script = NEW(struct script);
    *script = (struct script){{engine->dialect, take, add_rows, end_rows,
                               .stages_before_begin = client->stages_before_begin, .gate = "",
                               .lock_milliseconds = lock_milliseconds},
                              client,
                              out};
    out->ending = client->failure;
    PRINT(script, client->prologue, {"session", steps_session(engine->dialect, lock_milliseconds)});
    send_some(script);
    return script;
}

struct script *script_to_nowhere(const struct engine *engine)
{
    return script_open(engine, output_open("/dev/null"), 0);
}

void script_close(struct script *script, bool commit)
{
    PRINT(script, commit ? script->client->commit : script->client->rollback,
          {"steps", format("%zu", script->noted_steps)});
    send_rest(script);
}
