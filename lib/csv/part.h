/* One file of an input. Each has its own encoding, header, delimiter and order of columns. */
#ifndef DL_PART_H
#define DL_PART_H

#include "csv/canonical.h"
#include "csv/layout.h"
#include "io/unpack.h"

struct file_part {
    const char *name;
    const struct layout *layout;
    struct syntax syntax;
    struct respelling respelling;
    bool is_pipe;
    bool is_exact;  /* a program wrote it for us, so every line is a row */
    bool is_stream; /* a delta or a joined stream */

    /* For whoever is taking its blocks. `file` lasts until the next part is opened. */
    struct unpacked *file;
    struct columns columns;
    bool header_is_unfinished, is_measured, is_begun, is_started;

    /* Fixed before its first block. */
    size_t top_lines; /* above the first row */
    bool has_count;   /* as sqlcmd writes */
    uint64_t stated_rows;
    void *settled; /* see struct reviser */

    size_t rows, lines; /* so far */
};

/* Reads as far as the header. A part after the first is given the first's columns, and its rows
 * come in that order. */
struct file_part *part_open(struct unpacked *file, const struct layout *layout,
                            const struct strings *wanted, const struct columns *first);
/* Canonical rows with no header. */
struct file_part *part_open_bare(struct input *input, const struct layout *layout,
                                 struct columns columns);

/* Whether a part that has ended, with `rest` as its last bytes, says that it was cut. */
bool part_ended_cut(const struct file_part *part, struct span rest);
const char *part_explain_cut(const struct file_part *part);

#endif
