#include "db/database.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uriparser/Uri.h>

#include "db/driver.h"
#include "io/output.h"

struct url {
    struct database *database;
    struct buf public; /* all of it but the password */
};

static const char *scheme_of(const char *text)
{
    return alloc_string((struct span){text, strcspn(text, ":/")});
}

/* A mistyped one may still hold a password, so it must not be taken for a path and shown. */
static bool is_meant_as_url(const char *text)
{
    const char *at = strrchr(text, '@'), *colon = strchr(text, ':');
    return strstr(text, "://") || (colon && access(text, F_OK) != 0 &&
                                   (engine_named(scheme_of(text)) || (at && colon < at)));
}

static bool has_password(const char *text)
{
    return strcasestr(text, "password=") || strcasestr(text, "pwd=");
}

bool database_is_one(const char *text)
{
    static const char signature[] = "SQLite format 3";
    char start[sizeof signature] = "";
    struct stat status;
    int fd =
        stat(text, &status) == 0 && S_ISREG(status.st_mode) ? open(text, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        (void)!read(fd, start, sizeof start);
        close(fd);
    }
    return is_meant_as_url(text) || has_password(text) ||
           memcmp(start, signature, sizeof start) == 0;
}

static const char *decoded(const char *first, const char *after_last)
{
    if (!first || first == after_last)
        return NULL;
    char *text = alloc_string(span_between(first, after_last));
    uriUnescapeInPlaceA(text);
    return text;
}

static void take_password(struct url *url, const char *first, const char *after_last)
{
    url->database->password = decoded(first, after_last);
    memset((char *)first, 'x', (size_t)(after_last - first));
}

static void read_parameters(struct url *url, const char *at)
{
    for (const char *end; *at; at = end + !!*end) {
        end = at + strcspn(at, "&");
        const char *equals = at + strcspn(at, "=&"), *name = decoded(at, equals);
        if (!name)
            continue;
        bool is_flag = *equals != '=';
        if (!is_flag && (strcasecmp(name, "password") == 0 || strcasecmp(name, "pwd") == 0)) {
            take_password(url, equals + 1, end);
            continue;
        }
        if (strcasestr(name, "password"))
            fail_usage("a URL cannot carry %s out of sight; put it in the database's own settings",
                       quoted(name));
        buf_add_byte(&url->public, url->database->parameters.count ? '&' : '?');
        buf_add_span(&url->public, span_between(at, end));
        APPEND(&url->database->parameters,
               (struct rename){name, is_flag            ? "true"
                                     : equals + 1 < end ? decoded(equals + 1, end)
                                                        : ""});
    }
}

static noreturn void fail_malformed(void)
{
    fail_usage(
        "a database URL is malformed\nwrite SCHEME://USER:PASSWORD@HOST:PORT/NAME, with "
        "characters such as @ / # and space percent-encoded");
}

static void parse_url(struct database *database, char *text)
{
    UriUriA parts;
    /* Any other @ means that a / or ? in the password ended the authority early. */
    if (uriParseSingleUriA(&parts, text, NULL) != URI_SUCCESS || parts.fragment.first ||
        strrchr(text, '@') != parts.userInfo.afterLast)
        fail_malformed();
    if (strstr(text, "%00")) /* it would cut its part short */
        fail_malformed();
    struct url url = {database};
    database->host = decoded(parts.hostText.first, parts.hostText.afterLast);
    database->port = decoded(parts.portText.first, parts.portText.afterLast);
    const UriPathSegmentA *last = parts.pathHead;
    while (last && last->next && last->next->text.first != last->next->text.afterLast)
        last = last->next;
    if (last && parts.pathHead->text.first != parts.pathHead->text.afterLast)
        database->name = decoded(parts.pathHead->text.first, last->text.afterLast);
    const char *user = parts.userInfo.first, *at = parts.userInfo.afterLast, *rest = text;
    if (user) {
        const char *colon = user + strcspn(user, ":@");
        database->user = decoded(user, colon);
        buf_add_span(&url.public, span_between(text, colon));
        rest = at;
        if (colon < at)
            take_password(&url, colon + 1, at);
    }
    const char *query = rest + strcspn(rest, "?");
    buf_add_span(&url.public, span_between(rest, query));
    read_parameters(&url, query + !!*query);
    uriFreeUriMembersA(&parts);
    database->label = buf_string(&url.public);
}

void database_fail_parameter(const struct database *database, const char *name, const char *known)
{
    fail_usage("%s has an unknown parameter %s\nit may have %s", quoted(database->label),
               quoted(name), known);
}

struct database *database_parse(char *text)
{
    struct database *database = NEW(struct database);
    if (!is_meant_as_url(text)) {
        if (has_password(text) || !*text)
            fail_usage(
                "a database is a SQLite file's path or a URL, such as postgresql://HOST/NAME");
        *database = (struct database){engine_of_files(), text, text};
        output_refuse_overwriting(text);
        return database;
    }
    const char *scheme = scheme_of(text);
    if (strncmp(text + strlen(scheme), "://", strlen("://")) != 0)
        fail_malformed();
    database->engine = engine_named(scheme);
    if (!database->engine || database->engine->is_in_a_file)
        fail_usage(
            "%s is not a kind of database URL\nuse postgresql://, mysql:// or sqlserver://, or a "
            "SQLite file's path",
            quoted(scheme));
    parse_url(database, text);
    if (database->engine->driver->check_url)
        database->engine->driver->check_url(database);
    return database;
}

bool database_is_same_file(const struct database *a, const struct database *b)
{
    struct stat first, second;
    return a->path && b->path && stat(a->path, &first) == 0 && stat(b->path, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
