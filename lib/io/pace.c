#include "io/pace.h"

#include <limits.h>

#include "io/fd.h"
#include "io/stops.h"

/* No pipe takes more than this in one step, so there is no use in holding more. */
#define MOST_WITHOUT_STOP (1 * MIB)

/* Writes what is held, and then `text`, in one call. */
static bool send(struct pacer *pacer, struct span text)
{
    struct span parts[] = {buf_span(&pacer->held), text};
    size_t bytes = pacer->held.size + text.size, offset = 0;
    /* A small write may be counting on PIPE_BUF, which does not hold for lent pages. */
    if (pacer->lender && bytes > PIPE_BUF)
        offset = lend(pacer->lender, pacer->fd, parts);
    room_note_write(pacer->room, bytes, offset);
    pacer->held.size = pacer->bytes_without_stop = 0;
    return fd_write_both(pacer->fd, parts[0], parts[1]);
}

static struct stops stops_in(const struct pacer *pacer, struct span text)
{
    return (struct stops){text, pacer->columns,
                          span_ends_with(buf_span(&pacer->held), span_of("\n"))};
}

/* Writes what is held and the first `end` bytes of `text`, in as many steps as the room calls for.
 */
static bool send_in_steps(struct pacer *pacer, struct span text, size_t end)
{
    do {
        struct stops stops = stops_in(pacer, text);
        size_t held = pacer->held.size, first = stops_first(&stops);
        size_t least = first ? MIN(first, end) : end;
        size_t most = room_await(pacer->room, held + least, held + end) - held;
        size_t step = most >= end ? end : stops_last(&stops, most);
        if (!send(pacer, (struct span){text.data, step}))
            return false;
        text = span_from(text, step);
        end -= step;
    } while (end);
    return true;
}

bool pacer_write(struct pacer *pacer, struct span text)
{
    if (!pacer->room) {
        /* The start of a header is a narrower table with no rows, so it has no stops. */
        size_t header = stops_measure_header(text, &pacer->columns);
        buf_add(&pacer->held, text.data, header);
        text = span_from(text, header);
        pacer->room = room_new(pacer->fd);
    }
    if (pacer->columns == 1)
        return send(pacer, text);
    struct stops stops = stops_in(pacer, text);
    size_t end = stops_last(&stops, text.size);
    /* Failing a stop, the lack of a line end at least gives away a joined stream. */
    if (!end && (pacer->bytes_without_stop += text.size) > MOST_WITHOUT_STOP)
        end = text.size - 1;
    if (end && !send_in_steps(pacer, text, end))
        return false;
    buf_add_span(&pacer->held, span_from(text, end));
    return true;
}

bool pacer_finish(struct pacer *pacer)
{
    return !pacer->held.size || send_in_steps(pacer, span_of(""), 0);
}

void pacer_free(struct pacer *pacer)
{
    buf_free(&pacer->held);
    free(pacer->room);
    pacer->room = NULL;
}
