#include "sync/ledger.h"

void ledger_add(struct ledger *ledger, struct span rows)
{
    APPEND(&ledger->chunks, spill_write(&ledger->spill, rows));
}

static bool take_chunk(struct reader *reader, struct block *block)
{
    struct ledger *ledger = reader->context;
    if (ledger->next == ledger->chunks.count)
        return false;
    spill_read(&ledger->spill, ledger->chunks.items[ledger->next++], &block->raw);
    block->taken = buf_span(&block->raw);
    return true;
}

struct reader *ledger_replay(struct ledger *ledger)
{
    struct reader *reader = NEW(struct reader);
    *reader = reader_replay(ledger->header.owner, ledger->header, take_chunk, ledger);
    reader->max_record_bytes = MAX_PAIR_BYTES;
    ledger->next = 0;
    return reader;
}
