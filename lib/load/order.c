#include "load/order.h"

#include "load/expressions.h"
#include "load/temporary.h"
#include "load/unique.h"

/* Fewer rows than this are found as quickly without an index. */
enum { FEWEST_TO_INDEX = 500 };

/* Sets `all` and `roles`. */
static struct turns read_lines(struct load *load, const char *table, const char *condition)
{
    struct strings values =
        load->steps->values(load->steps,
                            format("SELECT s.dl_line, s.dl_op FROM %s s%s ORDER BY s.dl_line",
                                   table, where_clause(condition)),
                            false);
    char *roles = NEW_ARRAY(char, values.count / 2);
    struct turns turns = {.roles = roles};
    for (size_t i = 0; i < values.count; i += 2) {
        roles[i / 2] = *values.items[i + 1];
        APPEND(&turns.all, strtoll(values.items[i], NULL, 10));
    }
    strings_free(values);
    if (turns.all.count >= FEWEST_TO_INDEX)
        load_index(load, table, "dl_line");
    return turns;
}

struct turns order_of_conversions(const struct trial *trial)
{
    struct turns turns = read_lines(trial->load, trial->load->text_stage, "");
    for (size_t i = 0; i < turns.all.count; i++)
        APPEND(&turns.lines, turns.all.items[i]);
    return turns;
}

enum mark { MARK_NEW, MARK_OPEN, MARK_PLACED, MARK_IN_CYCLE };

/* A search, depth first, along what each row waits for. */
struct arranging {
    struct lines all;
    char *marks;
    struct waits waits;
    struct turns turns;
    struct {
        struct visit {
            size_t row;
            const struct wait *next;
        } * items;
        size_t count, capacity;
    } path;
};

static void enter(struct arranging *it, size_t row)
{
    it->marks[row] = MARK_OPEN;
    APPEND(&it->path, (struct visit){row, waits_from(&it->waits, it->all.items[row])});
}

static void note_cycle(struct arranging *it, size_t first_row)
{
    struct lines cycle = {0};
    for (size_t i = it->path.count, row = SIZE_MAX; row != first_row;) {
        row = it->path.items[--i].row;
        if (it->marks[row] == MARK_OPEN)
            APPEND(&cycle, it->all.items[row]);
        it->marks[row] = MARK_IN_CYCLE;
    }
    if (cycle.count)
        qsort(cycle.items, cycle.count, sizeof *cycle.items, lines_compare);
    APPEND(&it->turns.cycles, cycle);
}

static void place(struct arranging *it, size_t row)
{
    if (it->marks[row] == MARK_NEW)
        enter(it, row);
    while (it->path.count) {
        struct visit *top = &it->path.items[it->path.count - 1];
        int64_t line = it->all.items[top->row];
        if (top->next == it->waits.items + it->waits.count || top->next->line != line) {
            if (it->marks[top->row] == MARK_OPEN)
                APPEND(&it->turns.lines, line);
            it->marks[top->row] = MARK_PLACED;
            it->path.count--;
            continue;
        }
        const int64_t *holder = lines_find(&it->all, top->next++->holder);
        size_t other = holder ? (size_t)(holder - it->all.items) : 0;
        if (holder && it->marks[other] == MARK_NEW) {
            bitset_add(&it->turns.waiting, (uint64_t)line);
            enter(it, other);
        } else if (holder && it->marks[other] == MARK_OPEN) {
            note_cycle(it, other);
        }
    }
}

enum round { ROUND_DELETES, ROUND_PLAIN, ROUND_LAST_DELETES, ROUND_SUSPECTS, ROUND_IF_WAITED_FOR };

/* Rows that refer to a deleted one of their own table may be about to change. */
static enum round round_of(const struct trial *trial, int64_t line)
{
    if (line > 0)
        return bitset_has(&trial->load->suspects, (uint64_t)line) ? ROUND_SUSPECTS : ROUND_PLAIN;
    if (trial->early.count)
        return ROUND_IF_WAITED_FOR;
    return trial->rows_are_linked ? ROUND_LAST_DELETES : ROUND_DELETES;
}

struct turns order_of_changes(const struct trial *trial)
{
    struct load *load = trial->load;
    struct arranging it = {.turns = read_lines(load, load->stage, staged_as(trial->roles))};
    it.all = it.turns.all;
    it.marks = NEW_ARRAY(char, it.all.count);
    if (trial->may_wait)
        it.waits = unique_waits(load);
    /* A rejected row is still there if the transaction that withdrew it was lost. */
    for (size_t row = 0; row < it.all.count; row++)
        if (it.all.items[row] > 0 && rejects_have(trial->rejects, (uint64_t)it.all.items[row]))
            it.marks[row] = MARK_PLACED;
    for (enum round round = 0; round < ROUND_IF_WAITED_FOR; round++)
        for (size_t row = 0; row < it.all.count; row++)
            if (round_of(trial, it.all.items[row]) == round)
                place(&it, row);
    free(it.marks);
    free(it.waits.items);
    free(it.path.items);
    return it.turns;
}
