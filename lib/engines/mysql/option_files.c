/* Connector/C can read these files itself, but it lets them override the URL, and it passes over
 * MySQL's ssl-mode, which would weaken TLS without a word. */
#include <ctype.h>
#include <glob.h>
#include <stdio.h>

#include "engines/mysql/mysql.h"

enum { MOST_INCLUDES = 10 };

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

static bool is_clients_group(const char *group)
{
    static const char *const groups[] = {"client", "mysql", "client-server", "client-mariadb",
                                         "mariadb-client"};
    const char *suffix = getenv("MYSQL_GROUP_SUFFIX");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcasecmp(group, groups[i]) == 0 ||
            (suffix && strcasecmp(group, format("%s%s", groups[i], suffix)) == 0))
            return true;
    return false;
}

static void drop_comment(char *line)
{
    char quote = 0;
    for (; *line && (quote || *line != '#'); line++) {
        if (quote && *line == '\\' && line[1])
            line++;
        else if (*line == '"' || *line == '\'')
            quote = (char)(!quote ? *line : quote == *line ? 0 : quote);
    }
    *line = '\0';
}

static const char *value_of(const char *text)
{
    static const char meanings[256] = {['b'] = '\b', ['t'] = '\t',  ['n'] = '\n', ['r'] = '\r',
                                       ['s'] = ' ',  ['\\'] = '\\', ['"'] = '"',  ['\''] = '\''};
    struct span value = span_of(text);
    if (value.size > 1 && (*text == '"' || *text == '\'') && text[value.size - 1] == *text)
        value = (struct span){text + 1, value.size - 2};
    struct buf out = {0};
    for (size_t i = 0; i < value.size; i++) {
        bool is_escape = value.data[i] == '\\' && i + 1 < value.size &&
                         meanings[(unsigned char)value.data[i + 1]];
        buf_add_byte(&out, is_escape ? meanings[(unsigned char)value.data[++i]] : value.data[i]);
    }
    return buf_string(&out);
}

static void add_option(struct renames *options, char *line)
{
    drop_comment(line);
    const char *name = trimmed(strsep(&line, "="));
    APPEND(options, (struct rename){format("%s", name), line ? value_of(trimmed(line)) : NULL});
}

static void read_files(struct renames *options, const char *pattern, int depth);

static void read_file(struct renames *options, const char *path, int depth)
{
    struct stat status;
    /* The clients, too, pass over a file that anyone may write to. */
    FILE *file = stat(path, &status) == 0 && !(status.st_mode & S_IWOTH) ? fopen(path, "re") : NULL;
    char *text = NULL;
    size_t room = 0;
    for (bool is_wanted = false; file && getline(&text, &room, file) >= 0;) {
        char *line = trimmed(text);
        if (span_starts_with(span_of(line), span_of("!includedir")))
            read_files(options, format("%s/*.cnf", trimmed(line + strlen("!includedir"))),
                       depth + 1);
        else if (span_starts_with(span_of(line), span_of("!include")))
            read_files(options, trimmed(line + strlen("!include")), depth + 1);
        else if (*line == '[')
            is_wanted = is_clients_group(trimmed(strsep(&(char *){line + 1}, "]")));
        else if (is_wanted && *line && *line != '#' && *line != ';')
            add_option(options, line);
    }
    free(text);
    if (file)
        fclose(file);
}

static void read_files(struct renames *options, const char *pattern, int depth)
{
    glob_t found;
    if (depth > MOST_INCLUDES || glob(pattern, GLOB_NOCHECK, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_file(options, found.gl_pathv[i], depth);
    globfree(&found);
}

struct renames mysql_read_option_files(void)
{
    struct renames options = {0};
    const char *own = getenv("MARIADB_HOME") ? getenv("MARIADB_HOME") : getenv("MYSQL_HOME");
    read_file(&options, "/etc/my.cnf", 0);
    read_file(&options, "/etc/mysql/my.cnf", 0);
    if (own)
        read_file(&options, format("%s/my.cnf", own), 0);
    if (getenv("HOME"))
        read_file(&options, format("%s/.my.cnf", getenv("HOME")), 0);
    return options;
}
