/* Each entry gets its key's code (codebook.h) in its high bits. One pass, shared by the threads,
 * deals the entries into buckets that fit in cache; each bucket is then sorted on the rest of the
 * code. Entries whose codes tie go round again, with a book learnt from them alone.
 *
 * With a book that has room for one position after the shared "SO":
 *
 *   offset  key     code      by code    the tie, by a book of its own
 *   0       SO71    3         1: SO25    1: SO25
 *   1       SO25    1         0: SO71    3: SO70
 *   2       SO71    3         2: SO71    0: SO71
 *   3       SO70    3         3: SO70    2: SO71
 *
 * The invariants: a lower code means a lower key; the keys of a round agree on their first `depth`
 * bytes; and every pass is stable, so equal keys stay in the order of their offsets. */
#include "sort/radix.h"

#include "base/invariant.h"
#include "base/parallel.h"
#include "sort/codebook.h"

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    FEW = 40,
    FITS_IN_CACHE = 16384,
    SAMPLE = 2048,
    MOST_ROUNDS = 24, /* keys can be made to shed one entry per round */
    PREFETCH_AHEAD = 24,
};

struct round {
    struct entries entries;
    uint64_t *scratch;
    size_t depth, number, threads;
    struct codebook *book;
    unsigned low_bits;        /* of the code, below the bucket's */
    size_t (*places)[DIGITS]; /* per thread and bucket */
};

static void sort_round(struct round round);

static inline struct span key_of(const struct round *round, uint64_t entry)
{
    return item_key(entry_item(&round->entries, entry));
}

static inline int order_of(const struct round *round, uint64_t a, uint64_t b)
{
    int order = encoding_order_from(key_of(round, a), key_of(round, b), round->depth);
    return order ? order : (a > b) - (a < b);
}

static int compare_entries(const void *a, const void *b, void *round)
{
    return order_of(round, *(const uint64_t *)a, *(const uint64_t *)b);
}

static bool agree_to_depth(const struct round *round)
{
    for (size_t i = 1; i < round->entries.count; i++) {
        struct span a = key_of(round, round->entries.items[i - 1]);
        struct span b = key_of(round, round->entries.items[i]);
        if (MIN(a.size, b.size) < round->depth || memcmp(a.data, b.data, round->depth) != 0)
            return false;
    }
    return true;
}

/* By key and then by offset, whatever codes the entries carry. Strictly, so none is there twice. */
static bool is_sorted(const struct entries *entries)
{
    for (size_t i = 1; i < entries->count; i++) {
        const char *a = entry_item(entries, entries->items[i - 1]);
        const char *b = entry_item(entries, entries->items[i]);
        int order = encoding_order(item_key(a), item_key(b));
        if (order ? order > 0 : a >= b)
            return false;
    }
    return true;
}

static void insertion_sort(const struct round *round)
{
    uint64_t *items = round->entries.items;
    for (size_t i = 1; i < round->entries.count; i++) {
        uint64_t entry = items[i];
        size_t at = i;
        for (; at && order_of(round, entry, items[at - 1]) < 0; at--)
            items[at] = items[at - 1];
        items[at] = entry;
    }
}

static void learn(const struct round *round)
{
    size_t count = round->entries.count, taken = MIN(count, SAMPLE);
    struct span *sample = NEW_ARRAY(struct span, taken);
    /* Spread by the golden ratio, since a fixed stride can fall in step with the data. */
    for (size_t i = 0; i < taken; i++) {
        size_t index = count == taken ? i : (i * 0x9e3779b97f4a7c15 >> 20) % count;
        sample[i] = key_of(round, round->entries.items[index]);
    }
    unsigned bits = MIN(64 - round->entries.offset_bits, bits_to_hold(count) + 10);
    codebook_learn(round->book, sample, taken, round->depth, (uint64_t)1 << bits);
    free(sample);
}

static size_t share_start(const struct round *round, size_t worker)
{
    return round->entries.count * worker / round->threads;
}

/* Entries to scratch, with their codes. */
static void encode_share(void *context, size_t worker)
{
    const struct round round = *(const struct round *)context;
    const uint64_t *items = round.entries.items;
    size_t *restrict counts = round.places ? round.places[worker] : NULL;
    uint64_t *restrict coded = round.scratch;
    for (size_t i = share_start(&round, worker), end = share_start(&round, worker + 1); i < end;
         i++) {
        __builtin_prefetch(entry_item(&round.entries, items[MIN(i + PREFETCH_AHEAD, end - 1)]));
        const char *item = entry_item(&round.entries, items[i]);
        uint64_t code = codebook_code(round.book, item_key(item));
        INVARIANT(code < round.book->range);
        coded[i] = code << round.entries.offset_bits | (uint64_t)(item - round.entries.base);
        if (counts)
            counts[code >> round.low_bits]++;
    }
}

/* Scratch back to entries, by bucket. */
static void deal_share(void *context, size_t worker)
{
    const struct round round = *(const struct round *)context;
    size_t *restrict places = round.places[worker];
    uint64_t *restrict items = round.entries.items;
    unsigned shift = round.entries.offset_bits + round.low_bits;
    for (size_t i = share_start(&round, worker), end = share_start(&round, worker + 1); i < end;
         i++) {
        uint64_t *place = &items[places[round.scratch[i] >> shift]++];
        __builtin_prefetch(place + 8, 1);
        *place = round.scratch[i];
    }
}

/* Turns a count into the place where those entries start. */
static inline void claim(size_t *count, size_t *total)
{
    size_t place = *total;
    *total += *count;
    *count = place;
}

/* Sorts `from` on some bits, least digit first, and returns whichever array has the result. */
static uint64_t *sort_on_bits(uint64_t *from, uint64_t *to, size_t count, unsigned shift,
                              unsigned bits)
{
    unsigned widest = MIN(DIGIT_BITS, MAX(bits_to_hold(count), 4));
    for (unsigned passes = howmany(bits, widest); passes; passes--) {
        unsigned width = howmany(bits, passes);
        size_t places[DIGITS], digits = (size_t)1 << width, mask = digits - 1;
        memset(places, 0, digits * sizeof *places);
        for (size_t i = 0; i < count; i++)
            places[from[i] >> shift & mask]++;
        for (size_t digit = 0, total = 0; digit < digits; digit++)
            claim(&places[digit], &total);
        for (size_t i = 0; i < count; i++)
            to[places[from[i] >> shift & mask]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
        shift += width;
        bits -= width;
    }
    return from;
}

static void break_ties(const struct round *round, size_t start, size_t end)
{
    uint64_t *items = round->entries.items;
    unsigned shift = round->entries.offset_bits;
    size_t fetched = start;
    for (size_t first = start, last; first + 1 < end; first = last) {
        uint64_t code = items[first] >> shift;
        for (last = first + 1; last < end && items[last] >> shift == code;)
            last++;
        if (last - first == 1)
            continue;
        /* Where there is one tie there are usually more. */
        for (fetched = MAX(fetched, first); fetched < MIN(first + FEW, end); fetched++)
            __builtin_prefetch(entry_item(&round->entries, items[fetched]));
        if (code % 2 && key_of(round, items[first]).size <= round->book->end)
            continue;
        sort_round((struct round){{round->entries.base, items + first, last - first, shift},
                                  round->scratch + first,
                                  .depth = code % 2 ? round->book->end : round->depth,
                                  .number = round->number + 1,
                                  .threads = 1});
    }
}

static void finish_range(const struct round *round, uint64_t *from, uint64_t *spare, size_t start,
                         size_t count)
{
    uint64_t *sorted =
        sort_on_bits(from, spare, count, round->entries.offset_bits, round->low_bits);
    if (sorted != round->entries.items + start)
        memcpy(round->entries.items + start, sorted, count * sizeof *sorted);
    break_ties(round, start, start + count);
}

static void finish_bucket(void *context, size_t bucket, size_t worker)
{
    (void)worker;
    const struct round *round = context;
    const size_t *ends = round->places[round->threads - 1];
    size_t start = bucket ? ends[bucket - 1] : 0, count = ends[bucket] - start;
    if (count > 1)
        finish_range(round, round->entries.items + start, round->scratch + start, start, count);
}

static void sort_in_buckets(struct round *round)
{
    unsigned bucket_bits = MIN(DIGIT_BITS, bits_to_hold(round->entries.count / 2048));
    round->low_bits -= MIN(round->low_bits, bucket_bits);
    round->places = alloc_array(round->threads, sizeof *round->places);
    parallel_run(round->threads, encode_share, round);
    for (size_t bucket = 0, total = 0; bucket < DIGITS; bucket++)
        for (size_t worker = 0; worker < round->threads; worker++)
            claim(&round->places[worker][bucket], &total);
    parallel_run(round->threads, deal_share, round);
    parallel_for(round->threads, DIGITS, finish_bucket, round);
    free(round->places);
}

static void sort_round(struct round round)
{
    size_t count = round.entries.count;
    INVARIANT(agree_to_depth(&round));
    if (count <= FEW) {
        insertion_sort(&round);
        return;
    }
    if (round.number == MOST_ROUNDS) {
        qsort_r(round.entries.items, count, sizeof(uint64_t), compare_entries, &round);
        return;
    }
    round.book = alloc_resize(NULL, 1, sizeof *round.book);
    learn(&round);
    round.low_bits = bits_to_hold(round.book->range - 1);
    if (count > FITS_IN_CACHE) {
        sort_in_buckets(&round);
    } else {
        round.threads = 1;
        encode_share(&round, 0);
        finish_range(&round, round.scratch, round.entries.items, 0, count);
    }
    free(round.book);
}

void radix_sort(const struct entries *entries, uint64_t *scratch, size_t threads)
{
    sort_round((struct round){*entries, scratch, .threads = threads});
    INVARIANT(is_sorted(entries));
}
