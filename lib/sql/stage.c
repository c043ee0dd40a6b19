#include "sql/stage.h"

#include <inttypes.h>

#include "sql/checks.h"
#include "sql/expressions.h"
#include "sql/stage_row.h"

#define STATEMENT_BYTES (128 * KIB)
#define SEND_BYTES (64 * KIB)

enum { ROWS_PER_INSERT = 500, INSERTS_PER_BATCH = 10 };

static void create_stage(struct load *load)
{
    script_add(load->script, FILL(load->dialect->create_stage, load->stage,
                                  stage_column_list(load, "x.{0} AS {1}"), load->target));
}

/* A file's fields are text, which binary and BIT columns would take as their bytes. */
static bool suits_load_file(const struct load *load)
{
    for (size_t i = 0; i < load->column_count; i++) {
        struct type type = load->columns[i].type;
        if (type.kind == TYPE_BINARY || (type.kind == TYPE_BOOL && !(type.traits & TYPE_LOOSE)))
            return false;
    }
    return load->is_direct && load->settings->bulk;
}

static void begin_load_file(const struct load *load)
{
    struct staging *staging = load->staging;
    script_add(load->script,
               FILL(load->dialect->load_file, load->target, column_list(load, "{0}", NULL),
                    quote_literal(load->dialect, load->settings->bulk_path)));
    script_send(load->script);
    staging->copies = true;
    staging->bulk = load->settings->bulk;
    staging->out = &staging->bulk->pending;
}

void stage_begin(struct load *load, size_t fields)
{
    const struct dialect *dialect = load->dialect;
    struct staging *staging = load->staging = NEW(struct staging);
    staging->fields = fields_new(fields);
    staging->older_lines = spill_new(load->settings->temp_dir);
    staging->copies = dialect->copies;
    staging->out = &load->script->text;
    staging->most_rows = ROWS_PER_INSERT;
    if (dialect->values_per_insert)
        staging->most_rows = MAX(MIN(dialect->values_per_insert / (fields + 1), 100), 1);

    for (size_t i = 0; i < load->column_count && dialect->find_binary; i++) {
        if (load->columns[i].type.kind != TYPE_UNKNOWN)
            continue;
        script_add(load->script, about_column(dialect->find_binary, load, &load->columns[i]));
        load->columns[i].is_binary = about_column(dialect->is_binary, load, &load->columns[i]);
    }
    if (load->is_direct) {
        const char *columns = column_list(load, "{0}", NULL);
        script_add(load->script, dialect->begin);
        script_add(load->script, load->settings->create_first);
        checks_lock(load);
        checks_still_empty(load);
        script_refuse(load->script);
        staging->statement =
            dialect->copies ? format("COPY %s (%s) FROM STDIN;\n", load->target, columns)
                            : format("%s VALUES\n", FILL(dialect->insert, load->target, columns));
    } else {
        script_add(load->script, load->settings->create_first);
        create_stage(load);
        staging->statement = format(
            dialect->copies ? "COPY %s FROM STDIN;\n" : "INSERT INTO %s VALUES\n", load->stage);
    }
    script_add(load->script, dialect->begin_rows);
    if (dialect->copies)
        script_begin_copy(load->script, staging->statement);
    else if (suits_load_file(load))
        begin_load_file(load);
}

static void end_statement(const struct load *load)
{
    struct staging *staging = load->staging;
    if (staging->rows_in_statement)
        script_add(load->script, ";\n");
    staging->rows_in_statement = staging->bytes_in_statement = 0;
}

static void begin_row(const struct load *load)
{
    struct staging *staging = load->staging;
    if (staging->rows_in_statement == staging->most_rows ||
        staging->bytes_in_statement > STATEMENT_BYTES) {
        end_statement(load);
        if (++staging->statements % INSERTS_PER_BATCH == 0)
            script_add(load->script, load->dialect->end_batch);
    }
    script_add(load->script, staging->rows_in_statement++ ? ",\n" : staging->statement);
    script_add(load->script, "(");
}

static void add_row(struct load *load, const struct staged_row *row)
{
    struct staging *staging = load->staging;
    struct buf *out = staging->out;
    size_t start = out->size;
    if (!staging->copies)
        begin_row(load);
    stage_row(load, row);
    staging->bytes_in_statement += out->size - start;
    if (staging->bulk)
        output_drain(staging->bulk);
    else if (out->size >= SEND_BYTES)
        script_send(load->script);
}

static enum op read_op(const struct block *block, size_t row, struct span field)
{
    struct span word = field_text(field);
    enum op op = op_named(word);
    if (op != OP_UNCHANGED && op != OP_COUNT)
        return op;
    block_fail(block, row, DELTA_OP " is %s, but must be insert, update or delete",
               quoted_span(word));
}

static bool is_left_out(const struct load_settings *settings, enum op op)
{
    if (op == OP_DELETE)
        return !settings->apply_deletes && !settings->scope.soft_delete;
    return (op == OP_UPDATE || settings->no_insert) && (op == OP_INSERT || settings->no_update);
}

static void remember_line(struct staging *staging, uint64_t line)
{
    buf_add(&staging->lines, &line, sizeof line);
    if (staging->lines.size >= MIB) {
        spill_write(&staging->older_lines, buf_span(&staging->lines));
        staging->lines.size = 0;
    }
}

void load_stage(struct load *load, struct reader *delta)
{
    const struct load_settings *settings = load->settings;
    struct fields *fields = &load->staging->fields;
    struct block block = {0};
    if (!settings->op) {
        delta->needs_final_newline = true;
        delta->max_record_bytes = MAX_PAIR_BYTES;
    }
    while (reader_next(delta, &block))
        for (size_t i = 0; i < block_rows(&block); i++) {
            fields_split(fields, block_row(&block, i));
            struct staged_row row = {
                &block, i, settings->op ? settings->op : read_op(&block, i, fields_get(fields, 0)),
                settings->origin ? strtoull(fields_get(fields, 1).data, NULL, 10)
                                 : block_line(&block, i)};
            if (is_left_out(settings, row.op)) {
                load->left_out[row.op]++;
                continue;
            }
            load->staged[row.op]++;
            if (settings->origin && load->staging->copies)
                remember_line(load->staging, row.line);
            add_row(load, &row);
        }
    block_free(&block);
}

void load_end_staging(struct load *load)
{
    const struct dialect *dialect = load->dialect;
    if (dialect->copies)
        script_end_copy(load->script);
    if (load->staging->bulk)
        output_finish(load->staging->bulk);
    end_statement(load);
    script_add(load->script, dialect->end_rows);
    buf_free(&load->staging->unquoted);
    buf_free(&load->staging->fitted);
    if (load->is_direct)
        return;
    for (size_t i = 0; i < load->column_count && dialect->adopt_stored_type; i++) {
        struct load_column column = load->columns[i];
        const char *both[] = {column.staged, column.staged_old};
        for (size_t j = 0; j < COUNT_OF(both) && both[j] && column.is_binary; j++) {
            column.staged = both[j];
            script_add(load->script, about_column(dialect->adopt_stored_type, load, &column));
        }
    }
    const char *searched = join_strings(STRINGS("dl_op", column_list(load, "{1}", is_key)), ", ");
    script_add(load->script, FILL(dialect->after_staging, load->stage, searched));
}

uint64_t load_line_of(const struct load *load, uint64_t nth)
{
    const struct staging *staging = load->staging;
    size_t offset = (nth - 1) * sizeof(uint64_t), older = staging->older_lines.size;
    if (!nth || offset >= older + staging->lines.size)
        return 0;
    if (offset >= older)
        return load_u64(staging->lines.data + offset - older);
    struct buf line = {0};
    spill_read(&staging->older_lines, (struct extent){offset, sizeof(uint64_t)}, &line);
    return load_u64(line.data);
}
