/* Statements that carry out staged rows. Where they are run and the database refuses them, they are
 * tried on fewer rows at a time, in an order that may suit it better; see db/trial.h. */
#ifndef DL_TRIAL_H
#define DL_TRIAL_H

#include "base/bitset.h"
#include "csv/rejects.h"

/* `statement` has STEP_MORE_TESTS. So has `with`, if the changes are in that clause and `statement`
 * is only their number. */
struct change {
    const char *statement, *with;
    const char *before, *after;
    bool is_counted;   /* as the rows updated */
    const char *roles; /* of the staged rows that it is for; NULL for any */
    bool goes_first;   /* it only makes room for others, so it is best done for all rows at once */
};

struct changes {
    struct change *items;
    size_t count, capacity;
};

/* Values of s.dl_line. A delete that is on no line has its place among the deletes, negated. */
struct lines {
    int64_t *items;
    size_t count, capacity;
};

static inline int lines_compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* In rising lines; NULL if it is not there. */
static inline const int64_t *lines_find(const struct lines *lines, int64_t line)
{
    return lines->count ? bsearch(&line, lines->items, lines->count, sizeof line, lines_compare)
                        : NULL;
}

/* The order in which rows are best tried. */
struct turns {
    struct lines lines;
    struct bitset waiting; /* those that must not be tried together with the one before */
    struct lines all;      /* rising */
    const char *roles;     /* one for each of those */
    /* The other rows, in groups that each pass a unique value round. */
    struct {
        struct lines *items;
        size_t count, capacity;
    } cycles;
};

struct trial {
    struct changes changes;
    struct changes early; /* would come later, but may be needed first for some rows */
    struct turns (*arrange)(const struct trial *trial);
    struct load *load;
    const char *roles;       /* of the staged rows that it is about */
    const char *origin;      /* the input that the lines are in */
    struct rejects *rejects; /* if they keep rows, they take those that fail */
    enum reject_kind kind;

    bool only_converts;   /* so any error is some value's */
    bool rows_are_linked; /* so some of them may fail where all would not */
    bool may_wait;        /* a row that fails may go in once others have */
    bool has_suspects;    /* so there is no use in trying all at once */
    bool settles_each;    /* deferred constraints run after each try */
    bool stands_alone;    /* it needs nothing that was done earlier in the transaction */
};

#endif
