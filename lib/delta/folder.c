#include "delta/folder.h"

#include <stdio.h>

#include "join/scatter.h"
#include "spelling/spelling.h"

struct folder {
    const char *path;
    const struct layout *layout;
    const struct strings *wanted;
    size_t parts, next;
    struct reader *part;
    struct block block;
};

static struct reader *open_file(const char *path, const struct layout *layout,
                                const struct strings *wanted)
{
    struct reader *reader = reader_open(input_open(path), layout, wanted);
    if (layout->spelling.rules) {
        spelling_require_use(reader, layout->spelling.rules);
        spelling_watch(reader, layout->spelling.rules, false);
    }
    return reader;
}

static struct reader *open_part(struct folder *folder)
{
    struct reader *part =
        open_file(part_path(folder->path, folder->next++), folder->layout, folder->wanted);
    part->needs_final_newline = true;
    part->max_record_bytes = MAX_PAIR_BYTES;
    return part;
}

static bool take_from_parts(struct reader *reader, struct block *block)
{
    struct folder *folder = reader->context;
    while (folder->part && !reader_next(folder->part, &folder->block)) {
        reader_close(folder->part);
        folder->part = folder->next < folder->parts ? open_part(folder) : NULL;
        if (folder->part && !strings_equal(folder->part->columns.names, reader->columns.names))
            fail("%s does not have the same header as the first part", folder->part->name);
    }
    if (!folder->part)
        return false;
    reader->name = folder->part->name;
    block->taken = block_text(&folder->block);
    block->first_line = folder->block.first_line;
    return true;
}

static size_t count_parts(const char *path)
{
    char text[32] = "";
    FILE *marker = fopen(format("%s/_SUCCESS", path), "re");
    size_t parts = marker && fgets(text, sizeof text, marker) ? strtoull(text, NULL, 10) : 0;
    if (!parts)
        fail(
            "%s is a directory, but has no _SUCCESS marker that counts its parts\n"
            "if dl-spark wrote it, that job did not finish; else name its files with a pattern in "
            "quotes",
            quoted(path));
    fclose(marker);
    return parts;
}

struct reader *delta_open(const char *path, const struct layout *layout,
                          const struct strings *wanted)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return open_file(path, layout, wanted);
    struct folder *folder = NEW(struct folder);
    *folder = (struct folder){path, layout, wanted, count_parts(path)};
    folder->part = open_part(folder);
    struct reader *reader = NEW(struct reader);
    *reader = reader_replay(quoted(path), folder->part->columns, take_from_parts, folder);
    reader->syntax.skip_empty_rows = folder->part->syntax.skip_empty_rows;
    return reader;
}
