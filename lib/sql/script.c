#include "sql/script.h"

#include <limits.h>

struct script *script_new(const struct dialect *dialect, struct output *out)
{
    struct script *script = NEW(struct script);
    *script = (struct script){.dialect = dialect, .out = out};
    out->ending = dialect->failure;
    script_add(script, dialect->prologue);
    return script;
}

struct script *script_open(const struct dialect *dialect, struct output *out)
{
    struct script *script = script_new(dialect, out);
    script_send(script);
    return script;
}

void script_add(struct script *script, const char *text)
{
    buf_add_text(&script->text, text ? text : "");
}

static void write_now(struct script *script, struct span text)
{
    const struct dialect *dialect = script->dialect;
    output_write(script->out, text);
    output_flush(script->out);
    script->out->ending =
        dialect->copies && !script->in_copy ? dialect->failure : dialect->interruption;
}

/* How much of the text to write next; 0 for none. */
static size_t next_piece(struct span text)
{
    const char *open = memrchr(text.data, '(', MIN(text.size, PIPE_BUF));
    if (open)
        return (size_t)(open - text.data) + 1;
    /* So long a stretch without one is the inside of a value. */
    return text.size > PIPE_BUF ? PIPE_BUF / 2 : 0;
}

void script_send(struct script *script)
{
    struct span text = buf_span(&script->text);
    /* psql knows an unfinished script by its open \if. Only its last lines must come in one write,
     * since the start of \endif is a command that opens an editor. */
    if (script->dialect->copies) {
        write_now(script, text);
        text.size = 0;
    }
    for (size_t size; (size = next_piece(text)); text = span_from(text, size))
        write_now(script, (struct span){text.data, size});
    buf_drop(&script->text, script->text.size - text.size);
}

void script_begin_copy(struct script *script, const char *statement)
{
    script_add(script, statement);
    script->in_copy = true;
}

void script_end_copy(struct script *script)
{
    script_add(script, "\\.\n");
    script->in_copy = false;
}

const char *script_temporary(const struct script *script, const char *name)
{
    return FILL(script->dialect->temporary, name);
}

void script_check(struct script *script, const char *query)
{
    /* Unsorted, a limit of one makes planners bet on an early match, with a join that is quadratic
     * in the usual case of none. */
    const char *first =
        format("%zu, message FROM (\n  %s) dl_found ORDER BY message", ++script->checks, query);
    buf_printf(&script->text, "INSERT INTO %s %s;\n", script_temporary(script, "dl_refusal"),
               FILL(script->dialect->first_rows, "1", first));
}

void script_refuse(struct script *script)
{
    script_add(script, script->dialect->refuse);
}

void script_count(struct script *script, size_t part, const char *what, const char *number)
{
    buf_printf(&script->text, "INSERT INTO %s SELECT %zu, '%s', %s;\n",
               script_temporary(script, "dl_count"), part, what, number);
    script->counts++;
}

const char *script_counted(const struct script *script, size_t part, const char *what)
{
    return format("(SELECT COALESCE(SUM(n), 0) FROM %s WHERE part = %zu AND what = '%s')",
                  script_temporary(script, "dl_count"), part, what);
}

void script_close(struct script *script, bool commit)
{
    const struct dialect *dialect = script->dialect;
    script_add(script,
               FILL(commit ? dialect->commit : dialect->rollback, format("%zu", script->counts)));
    struct span text = buf_span(&script->text);
    while (text.size > PIPE_BUF) {
        size_t size = next_piece(text);
        write_now(script, (struct span){text.data, size});
        text = span_from(text, size);
    }
    write_now(script, text);
    script->out->ending = NULL;
    buf_free(&script->text);
}
