#include "script/send.h"

#include <limits.h>

#include "script/client.h"

static void write_now(struct script *script, struct span text)
{
    const struct client *client = script->client;
    output_write(script->out, text);
    output_flush(script->out);
    script->out->ending =
        client->knows_unfinished && !script->in_rows ? client->failure : client->interruption;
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

void send_some(struct script *script)
{
    struct span text = buf_span(&script->text);
    if (script->client->knows_unfinished) {
        write_now(script, text);
        text.size = 0;
    }
    for (size_t size; (size = next_piece(text)); text = span_from(text, size))
        write_now(script, (struct span){text.data, size});
    buf_drop(&script->text, script->text.size - text.size);
}

/* The last lines come in one write: to psql, the start of \endif is a command that opens an editor.
 */
void send_rest(struct script *script)
{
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
