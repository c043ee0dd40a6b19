#include "sync/handover.h"

#define CHUNK_BYTES (2 * BLOCK_BYTES)

struct handover {
    struct output *output;
    struct load *load;
    struct ledger *ledger;
    struct reader rows;
    struct buf filling, full; /* `full` is empty once it has been taken */
    bool is_threaded, has_ended;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

static void swap(struct buf *a, struct buf *b)
{
    struct buf first = *a;
    *a = *b;
    *b = first;
}

static bool take_chunk(struct reader *reader, struct block *block)
{
    struct handover *it = reader->context;
    pthread_mutex_lock(&it->lock);
    while (!it->full.size && !it->has_ended)
        pthread_cond_wait(&it->changed, &it->lock);
    swap(&block->raw, &it->full);
    pthread_cond_signal(&it->changed);
    pthread_mutex_unlock(&it->lock);
    block->taken = buf_span(&block->raw);
    if (it->ledger && block->raw.size)
        ledger_add(it->ledger, block->taken);
    return block->raw.size;
}

static void *stage_all(void *context)
{
    struct handover *it = context;
    struct block block = {0};
    while (reader_next(&it->rows, &block))
        load_stage(it->load, &block);
    block_free(&block);
    return NULL;
}

static void pass_on(struct handover *it, bool is_last)
{
    pthread_mutex_lock(&it->lock);
    while (it->full.size)
        pthread_cond_wait(&it->changed, &it->lock);
    swap(&it->filling, &it->full);
    it->has_ended = is_last;
    pthread_cond_signal(&it->changed);
    pthread_mutex_unlock(&it->lock);
}

static void add_rows(void *context, struct span rows)
{
    struct handover *it = context;
    buf_add_span(&it->filling, rows);
    if (it->filling.size < CHUNK_BYTES)
        return;
    /* A small delta needs no thread. */
    if (!it->is_threaded && pthread_create(&it->thread, NULL, stage_all, it) != 0)
        fail("could not start a thread");
    it->is_threaded = true;
    pass_on(it, false);
}

struct handover *handover_new(void)
{
    struct handover *it = NEW(struct handover);
    *it = (struct handover){output_to(add_rows, it), .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    return it;
}

struct output *handover_output(const struct handover *handover)
{
    return handover->output;
}

void handover_start(struct handover *handover, struct load *load, const struct columns *header,
                    struct ledger *ledger)
{
    handover->ledger = ledger;
    handover->load = load;
    handover->rows = reader_replay(header->owner, *header, take_chunk, handover);
}

void handover_finish(struct handover *handover)
{
    output_finish(handover->output);
    pass_on(handover, true);
    if (handover->is_threaded)
        pthread_join(handover->thread, NULL);
    else
        stage_all(handover);
    buf_free(&handover->filling);
    buf_free(&handover->full);
}
