/* What the files of this folder share. */
#ifndef DL_SPELLING_COLUMN_H
#define DL_SPELLING_COLUMN_H

#include <stdatomic.h>

#include "csv/reader.h"

/* A set of readings. */
enum { READ_POINT = 1, READ_COMMA = 2, READ_DAY_FIRST = 1, READ_MONTH_FIRST = 2, READ_BOTH = 3 };

/* A column of numbers or dates, over all the files so far. */
struct spelled_column {
    size_t index;
    const char *name;
    const struct stated_spelling *stated;
    bool is_date;
    unsigned stated_readings; /* or 0 */
    struct strings formats;   /* by --date-format */
    char usual_separator;     /* if the one format is like %d.%m.%Y, which needs no strptime */

    bool has_local_values;
    unsigned readings;
    const struct file_part *settled_by;
    _Atomic uint64_t currency; /* the bytes of the first one seen */
};

/* How it is read in one file. */
struct settled_column {
    struct spelled_column *column;
    unsigned readings;
    bool is_plain; /* so nothing is respelled, and a local value is a contradiction */
    const struct file_part *settled_by;
};

/* What a file's first rows show of a column. */
struct evidence {
    unsigned readings;
    bool has_local_values;
    bool has_two_readings; /* some value does, and they differ */
};

static inline void evidence_narrow(struct evidence *evidence, unsigned fitting)
{
    if (evidence->readings & fitting)
        evidence->readings &= fitting;
}

/* A value in its canonical spelling, or why the run must fail. Neither, if it stays as it is. */
struct respelled {
    char *end;
    const char *failure;
};

/* Beyond the size of the value, what a respelling may need. */
enum { RESPELLING_ROOM = 128 };

/* Narrows the evidence by one value. */
void numbers_weigh(struct evidence *evidence, struct span value);
struct respelled numbers_respell(const struct settled_column *settled, struct span value, char *to);
/* Makes the value's currency the column's, unless that has one. */
void numbers_note_currency(struct spelled_column *column, struct span value);
/* Adds to --stats the option that says what was settled. */
void numbers_report(const struct settled_column *settled);

/* The option that gives this table's formats. */
const char *dates_option(const struct stated_spelling *stated);
/* Call once its formats are set. */
void dates_study_formats(struct spelled_column *column);
void dates_weigh(struct evidence *evidence, struct span value);
struct respelled dates_respell(const struct settled_column *settled, struct span value, char *to);
/* Adds to --stats the option that gives the format of one value; false if it has none. */
bool dates_report(const struct settled_column *settled, struct span value);

/* As the user would type it, as in: --decimal price=, */
char *spelled_option(const struct spelled_column *column, const char *option, const char *value);
/* The start of a failure, as in: column "price" has "1,230" */
const char *spelled_describe(const struct spelled_column *column, struct span value);
/* What settled it, as in: the first rows of "a.csv" */
const char *spelled_witness(const struct settled_column *settled);

#endif
