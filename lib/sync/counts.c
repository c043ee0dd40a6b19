#include "sync/counts.h"

#include <inttypes.h>

#include "base/text.h"
#include "io/stats.h"
#include "load/cascade.h"

void counts_to_stats(const struct sync *sync)
{
    for (enum op op = OP_INSERT; op <= OP_DELETE; op++)
        *stats_counter(op_name(op)) = sync->changed[op];
    *stats_counter(op_name(OP_UNCHANGED)) = sync_unchanged(sync);
    *stats_counter("ignored") = sync_left_out(sync);
    *stats_counter("reject") = sync_rejected(sync);
    *stats_counter("cascaded") = cascade_total(sync->load);
    struct strings missing = sync_missing_columns(sync);
    for (size_t i = 0; i < missing.count; i++)
        stats_add_to_list(STATS_MISSING, missing.items[i]);
}

static void add_label(struct output *counts, const struct sync *sync)
{
    text_add_visible(&counts->pending, span_of(table_label(sync->settings.catalog)));
    buf_add_text(&counts->pending, ": ");
}

static void add_counts(struct output *counts, const struct sync *sync, const char *caveat)
{
    buf_printf(&counts->pending,
               "%" PRIu64 " inserted, %" PRIu64 " updated, %" PRIu64 " deleted, %" PRIu64
               " unchanged",
               sync->changed[OP_INSERT], sync->changed[OP_UPDATE], sync->changed[OP_DELETE],
               sync_unchanged(sync));
    if (sync_rejected(sync))
        buf_printf(&counts->pending, ", %" PRIu64 " rejected", sync_rejected(sync));
    buf_printf(&counts->pending, "%s\n", caveat);
}

void counts_print(const struct sync *sync, struct output *counts, const char *caveat)
{
    add_label(counts, sync);
    add_counts(counts, sync, caveat);
}

/* A stream gets only the start of the line before the commit, which shows that it can be written to
 * and claims nothing. */
void counts_commit(const struct sync *sync, struct output *counts, int status)
{
    bool is_file = counts && counts->file, is_stream = counts && !is_file && !counts->is_terminal;
    if (is_file || is_stream)
        add_label(counts, sync);
    if (is_file)
        add_counts(counts, sync, "");
    outputs_prepare();
    if (is_stream)
        counts->ending = "failed\n";
    stats_prepare();
    run_commit(sync->target);
    diag_commit_done(status);
    if (!counts || is_file)
        return;
    counts->ending = NULL;
    if (!is_stream)
        add_label(counts, sync);
    add_counts(counts, sync, "");
    output_flush(counts);
}
