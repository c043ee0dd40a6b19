/* Setters for cli_option, one per kind of value. A bad value is a usage error. */
#ifndef DL_VALUES_H
#define DL_VALUES_H

#include "base/span.h"

typedef void setter(void *field, const char *value, const char *option);

setter set_flag;      /* bool */
setter set_text;      /* const char *; given twice, the last wins */
setter set_texts;     /* struct strings; one per use */
setter set_separator; /* const char *, with \t, \n, \r and \\ spelled out */
setter set_count;     /* size_t */
setter set_positive;  /* size_t */
setter set_memory;    /* size_t, from 64M or 2G */
setter set_names;     /* struct strings, from A,"B,C" */
setter set_key;       /* struct ruled_columns, from A:num,B */
setter set_rules;     /* likewise, but each must have a rule */
setter set_renames;   /* struct renames, from A=B,C=D */
setter set_aliases;   /* likewise, but A alone means A=A */
setter set_widths;    /* struct widths, from 3,10,8 */
setter set_stated;    /* struct stated_list, from one VALUE or COLUMN=VALUE per use */
setter set_bindings;  /* struct renames, from one NAME=ANYTHING per use */

/* The position of `value` among `words`, which end with NULL. */
int choose(const char *value, const char *const *words, const char *option);

/* Split at blanks, other than those inside single or double quotes. */
struct strings words_of(const char *text);

#endif
