#include "io/stops.h"

/* The stop in the line that starts at `at`, or 0. */
static size_t stop_in_line(const struct stops *stops, size_t at)
{
    const char *text = stops->text.data;
    for (size_t fields = 1; at + 1 < stops->text.size; at++) {
        char byte = text[at], next = text[at + 1];
        if (byte == '\n')
            return 0;
        if (byte == ',')
            fields++;
        else if (byte == '"' && next == '"')
            at++;
        else if (byte == '"') /* only a quote that opens a value can have text after it */
            return next == ',' || next == '\n' || next == '\r' ? 0 : at + 1;
        else if (byte != ' ' && byte != '\t' && byte != '\r')
            return fields < stops->columns ? at + 1 : 0;
    }
    return 0;
}

size_t stops_first(const struct stops *stops)
{
    struct span text = stops->text;
    size_t stop = stops->starts_line ? stop_in_line(stops, 0) : 0;
    const char *end;
    for (size_t at = 0; !stop && (end = memchr(text.data + at, '\n', text.size - at));) {
        at = (size_t)(end - text.data) + 1;
        stop = stop_in_line(stops, at);
    }
    return stop;
}

size_t stops_last(const struct stops *stops, size_t most_bytes)
{
    const char *text = stops->text.data, *end;
    for (size_t at = MIN(most_bytes, stops->text.size); (end = memrchr(text, '\n', at));) {
        at = (size_t)(end - text);
        size_t stop = stop_in_line(stops, at + 1);
        if (stop && stop <= most_bytes)
            return stop;
    }
    size_t stop = stops->starts_line ? stop_in_line(stops, 0) : 0;
    return stop <= most_bytes ? stop : 0;
}

size_t stops_measure_header(struct span text, size_t *columns)
{
    bool is_quoted = false;
    *columns = 1;
    for (size_t at = 0; at < text.size; at++) {
        is_quoted ^= text.data[at] == '"';
        *columns += !is_quoted && text.data[at] == ',';
        if (!is_quoted && text.data[at] == '\n')
            return at + 1;
    }
    return text.size;
}
