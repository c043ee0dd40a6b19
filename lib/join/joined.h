/* The joined stream: the source's columns, _match, and the target's columns. */
#ifndef DL_JOINED_H
#define DL_JOINED_H

#include "csv/own_streams.h"
#include "join/router.h"

#define TARGET_PREFIX "Dest_"

enum match { MATCH_BOTH, MATCH_SOURCE, MATCH_TARGET };

/* Gives a router a counter for each kind of match. */
void joined_count_matches(struct router *router);

/* How the target's columns are named in the stream. With neither set, TARGET_PREFIX. */
struct affix {
    const char *prefix, *suffix;
};

/* The header of a stream with the `returned` columns. */
struct strings joined_names(const struct columns *source, const struct columns *target,
                            struct selection returned, struct affix affix);
/* How many of any stream's columns are the source's: those before _match, or else all. */
size_t joined_source_width(struct strings names);

/* Returns a router that writes the rows with the `returned` columns, but not the header. */
struct router *joined_router(const struct columns *source, const struct columns *target,
                             struct selection returned, struct output *out);

struct joined {
    size_t mark;                   /* the position of _match */
    struct columns source, target; /* the target's without their affix */
};

/* Where no affix is given, the one that gives the most columns a twin is taken. */
struct joined joined_open(struct reader *reader, struct affix affix);

/* Takes a row apart, given its _match field. */
static inline struct pair joined_pair(const struct block *block, size_t row, struct slice mark)
{
    struct span whole = block_row(block, row), field = block_slice(block, mark);
    const char *end = whole.data + whole.size, *after = field.data + field.size;
    struct pair pair = {span_between(whole.data, field.data - 1),
                        span_between(after + (after < end), end),
                        block,
                        row,
                        false,
                        false};
    struct span word = field_text(field);
    if (span_is(word, "both"))
        return pair;
    if (span_is(word, "source"))
        pair.target = (struct span){0};
    else if (span_is(word, "target"))
        pair.source = (struct span){0};
    else
        block_fail(block, row, JOINED_MARK " is %s, but must be both, source or target",
                   quoted_span(word));
    return pair;
}

#endif
