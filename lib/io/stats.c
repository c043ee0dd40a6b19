#include "io/stats.h"

#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diag.h"
#include "base/text.h"
#include "io/claim.h"
#include "io/fd.h"

struct counter {
    const char *name, *json_name;
    uint64_t value;
    struct counter *next;
};

static struct counter *counters;
static const char *more_json = "";

struct list {
    const char *name;
    struct strings texts; /* in JSON */
};

static struct {
    struct list *items;
    size_t count, capacity;
    const char *_Atomic json; /* replaced whole, since a signal handler may be reading it */
} lists = {.json = ""};

static struct {
    int fd;
    const char *path;
    bool is_file;      /* a regular one of our own, which each report replaces from its start */
    bool is_new;       /* this run made it */
    bool may_be_input; /* so a failure must not write to it */
} report = {.fd = -1};

static bool put(const char *text)
{
    return fd_write_all(report.fd, span_of(text));
}

static bool put_error(const char *error)
{
    char piece[8];
    if (!error)
        return put("null");
    bool written = put("\"");
    for (const char *at = error; *at && written; at++)
        written = fd_write_all(report.fd, span_between(piece, text_put_json_byte(piece, *at)));
    return written && put("\"");
}

/* Allocates nothing, since a signal handler may be the caller. A file is cut to length last, so
 * that the room which stats_prepare took is still there. */
static bool write_report(const char *status, const char *error)
{
    bool written = (!report.is_file || lseek(report.fd, 0, SEEK_SET) == 0) &&
                   put("{\"status\": \"") && put(status) && put("\", \"error\": ") &&
                   put_error(error);
    for (const struct counter *counter = counters; counter && written; counter = counter->next) {
        char value[32];
        snprintf(value, sizeof value, ": %" PRIu64, counter->value);
        written = put(counter->json_name) && put(value);
    }
    written = written && put(lists.json) && put(more_json) && put("}\n");
    if (!report.is_file || !written)
        return written;
    return ftruncate(report.fd, lseek(report.fd, 0, SEEK_CUR)) == 0 && fd_sync(report.fd);
}

static void write_failure(const char *message)
{
    if (claim_refused_stats() && report.is_new)
        unlink(report.path);
    if (report.fd < 0 || report.may_be_input || claim_refused_stats())
        return;
    int status = diag_failure_status();
    write_report(status == EXIT_FAILURE   ? "failed"
                 : status == EXIT_UNKNOWN ? "unknown"
                                          : "ok",
                 message);
}

static bool holds_other_than_report(const char *path)
{
    char first = '{';
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        (void)!read(fd, &first, 1);
        close(fd);
    }
    return first != '{';
}

static bool are_one_file(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static bool is_named_elsewhere(const char *path, const struct strings *arguments)
{
    const char *folder = dirname(format("%s", path));
    for (size_t i = 0; i < arguments->count; i++) {
        const char *argument = arguments->items[i];
        bool is_own_argument = argument == path;
        if (!is_own_argument && (are_one_file(argument, path) || are_one_file(argument, folder)))
            return true;
    }
    return false;
}

static int open_named(const char *path, const struct strings *arguments)
{
    struct stat status;
    claim_path(path, CLAIM_STATS);
    report.is_new = stat(path, &status) != 0;
    report.is_file = report.is_new || S_ISREG(status.st_mode);
    report.path = claim_resolve(path);
    bool keeps = report.is_file && holds_other_than_report(path);
    report.may_be_input = keeps && is_named_elsewhere(path, arguments);
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (keeps ? 0 : O_TRUNC), DEFFILEMODE);
}

void stats_open(const char *path, const struct strings *arguments)
{
    if (!path)
        return;
    int given = fd_named(path);
    report.fd = given < 0 ? open_named(path, arguments) : fcntl(given, F_DUPFD_CLOEXEC, 0);
    if (report.fd < 0)
        fail_system("could not create %s", quoted(path));
    diag_on_failure(write_failure);
}

uint64_t *stats_counter(const char *name)
{
    struct counter **link = &counters;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (!*link) {
        struct buf json = {0};
        buf_add_text(&json, ", ");
        text_add_json(&json, span_of(name));
        struct counter *counter = NEW(struct counter);
        *counter = (struct counter){.name = name, .json_name = buf_string(&json)};
        *link = counter;
    }
    return &(*link)->value;
}

bool stats_reserves(const char *name)
{
    return strcmp(name, "status") == 0 || strcmp(name, "error") == 0 ||
           strcmp(name, STATS_SETTLED) == 0 || strcmp(name, STATS_SKIPPED) == 0;
}

void stats_add_json(const char *members)
{
    more_json = members;
}

static struct list *find_list(const char *name)
{
    for (size_t i = 0; i < lists.count; i++)
        if (strcmp(lists.items[i].name, name) == 0)
            return &lists.items[i];
    APPEND(&lists, (struct list){name});
    return &lists.items[lists.count - 1];
}

static void add_to_list(struct list *list, struct buf *json)
{
    for (size_t i = 0; i < list->texts.count; i++)
        if (span_is(buf_span(json), list->texts.items[i]))
            return;
    APPEND(&list->texts, alloc_string(buf_span(json)));
    struct buf all = {0};
    for (size_t i = 0; i < lists.count; i++) {
        char *texts = join_strings(&lists.items[i].texts, ", ");
        buf_printf(&all, ", \"%s\": [%s]", lists.items[i].name, texts);
        free(texts);
    }
    lists.json = buf_string(&all);
}

void stats_add_to_list(const char *list, const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (report.fd < 0)
        return;
    struct buf json = {0};
    text_add_json(&json, span_of(text));
    pthread_mutex_lock(&lock);
    add_to_list(find_list(list), &json);
    pthread_mutex_unlock(&lock);
    buf_free(&json);
}

char *stats_summary(void)
{
    struct buf line = {0};
    for (const struct counter *counter = counters; counter; counter = counter->next) {
        buf_printf(&line, "%s%" PRIu64 " ", line.size ? ", " : "", counter->value);
        text_add_visible(&line, span_of(counter->name));
    }
    return buf_string(&line);
}

void stats_prepare(void)
{
    if (report.fd < 0)
        return;
    report.may_be_input = false;
    if ((report.is_file && !write_report("unknown", "the run had not ended")) ||
        !fd_takes_more(report.fd))
        fail_system("could not write the --stats file");
}

void stats_finish(void)
{
    bool written = report.fd < 0 || write_report("ok", NULL);
    report.fd = -1;
    if (!written)
        fail_system("could not write the --stats file");
}
