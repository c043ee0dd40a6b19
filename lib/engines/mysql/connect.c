/* Connects as the clients would: by the option files, the environment and then the URL. */
#include <ctype.h>
#include <mariadb/errmsg.h>

#include "engines/mysql/library.h"
#include "key/rule.h"

struct mysql_library my;

/* In the order of their strength. */
enum tls { TLS_DISABLED, TLS_PREFERRED, TLS_REQUIRED, TLS_VERIFY_CA, TLS_VERIFY_IDENTITY };

static const struct passed_on {
    const char *name;
    enum mysql_option option;
} passed_on[] = {
    {"ssl-ca", MYSQL_OPT_SSL_CA},
    {"ssl-capath", MYSQL_OPT_SSL_CAPATH},
    {"ssl-cert", MYSQL_OPT_SSL_CERT},
    {"ssl-key", MYSQL_OPT_SSL_KEY},
    {"ssl-cipher", MYSQL_OPT_SSL_CIPHER},
    {"ssl-crl", MYSQL_OPT_SSL_CRL},
    {"ssl-crlpath", MYSQL_OPT_SSL_CRLPATH},
    {"ssl-fp", MARIADB_OPT_TLS_PEER_FP},
    {"ssl-fplist", MARIADB_OPT_TLS_PEER_FP_LIST},
    {"tls-version", MARIADB_OPT_TLS_VERSION},
    {"default-auth", MYSQL_DEFAULT_AUTH},
    {"server-public-key-path", MYSQL_SERVER_PUBLIC_KEY},
};

static const char *plain_name(const char *given)
{
    char *name = format("%s", given);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    return name + (span_starts_with(span_of(name), span_of("loose-")) ? strlen("loose-") : 0);
}

static void add_setting(struct renames *settings, const char *name, const char *value)
{
    static const char *const negations[] = {"skip-", "disable-"};
    name = plain_name(name);
    for (size_t i = 0; i < COUNT_OF(negations); i++)
        if (span_starts_with(span_of(name), span_of(negations[i]))) {
            name += strlen(negations[i]);
            value = "0";
        }
    APPEND(settings, (struct rename){name, value});
}

static struct renames settings_of(const struct database *database)
{
    const struct rename own[] = {
        {"host", database->host},     {"port", database->port},
        {"user", database->user},     {"password", database->password},
        {"database", database->name}, {"protocol", database->port ? "tcp" : NULL}};
    struct renames settings = {0}, files = mysql_read_option_files();
    if (getenv("MYSQL_HOST"))
        add_setting(&settings, "host", getenv("MYSQL_HOST"));
    for (size_t i = 0; i < files.count; i++)
        add_setting(&settings, files.items[i].from, files.items[i].to);
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (own[i].to)
            add_setting(&settings, own[i].from, own[i].to);
    for (size_t i = 0; i < database->parameters.count; i++)
        add_setting(&settings, database->parameters.items[i].from,
                    database->parameters.items[i].to);
    return settings;
}

static const struct rename *find(const struct renames *settings, const char *name)
{
    for (size_t i = settings->count; i--;)
        if (strcmp(settings->items[i].from, name) == 0)
            return &settings->items[i];
    return NULL;
}

static const char *text_of(const struct renames *settings, const char *name)
{
    return find(settings, name) ? find(settings, name)->to : NULL;
}

static bool is_on(const struct renames *settings, const char *name, bool otherwise)
{
    const char *value = text_of(settings, name);
    if (!find(settings, name))
        return otherwise;
    return !value || (rule_read_bool(span_of(value)) != 0 && strcasecmp(value, "off") != 0);
}

static enum tls tls_of(const struct renames *settings, bool is_local)
{
    static const char *const modes[] = {"DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA",
                                        "VERIFY_IDENTITY"};
    const char *mode = text_of(settings, "ssl-mode");
    if (is_on(settings, "ssl-verify-server-cert", false))
        return TLS_VERIFY_IDENTITY;
    for (enum tls tls = 0; mode && tls < COUNT_OF(modes); tls++)
        if (strcasecmp(mode, modes[tls]) == 0)
            return tls;
    if (mode)
        fail_usage("ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
    if (!is_on(settings, "ssl", true))
        return TLS_DISABLED;
    if (!is_local && (text_of(settings, "ssl-ca") || text_of(settings, "ssl-capath")))
        return TLS_VERIFY_CA;
    return TLS_PREFERRED;
}

void mysql_check_url(const struct database *database)
{
    for (size_t i = 0; i < database->parameters.count; i++) {
        const char *name = plain_name(database->parameters.items[i].from);
        bool is_known =
            strstr("|socket|ssl|ssl-mode|ssl-verify-server-cert|", format("|%s|", name));
        for (size_t j = 0; j < COUNT_OF(passed_on); j++)
            is_known |= strcmp(name, passed_on[j].name) == 0;
        if (!is_known)
            database_fail_parameter(database, name, "socket, and the clients' ssl options");
    }
}

static bool uses_tcp(const struct renames *settings)
{
    const char *host = text_of(settings, "host"), *protocol = text_of(settings, "protocol");
    return protocol ? strcasecmp(protocol, "tcp") == 0 : host && strcmp(host, "localhost") != 0;
}

static bool try_to_connect(struct mysql *it, const struct renames *settings, enum tls tls)
{
    MYSQL *server = it->server = my.mysql_init(NULL);
    const char *port = text_of(settings, "port"), *timeout = text_of(settings, "connect-timeout");
    if (!server)
        fail_out_of_memory();
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        if (text_of(settings, passed_on[i].name) && (tls || !strstr(passed_on[i].name, "ssl")))
            my.mysql_options(server, passed_on[i].option, text_of(settings, passed_on[i].name));
    my.mysql_options(server, MYSQL_OPT_SSL_ENFORCE, &(my_bool){tls > TLS_DISABLED});
    my.mysql_options(server, MYSQL_OPT_SSL_VERIFY_SERVER_CERT,
                     &(my_bool){tls == TLS_VERIFY_IDENTITY});
    my.mysql_options(server, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    my.mysql_options(server, MYSQL_OPT_MAX_ALLOWED_PACKET, &(size_t){1024 * MIB});
    my.mysql_options(server, MYSQL_OPT_LOCAL_INFILE, &(unsigned){true});
    if (uses_tcp(settings))
        my.mysql_options(server, MYSQL_OPT_PROTOCOL, &(unsigned){MYSQL_PROTOCOL_TCP});
    if (timeout)
        my.mysql_options(server, MYSQL_OPT_CONNECT_TIMEOUT,
                         &(unsigned){strtoul(timeout, NULL, 10)});
    if (is_on(settings, "compress", false))
        my.mysql_options(server, MYSQL_OPT_COMPRESS, NULL);
    mysql_serve_only_offered(it);
    return my.mysql_real_connect(server, text_of(settings, "host"), text_of(settings, "user"),
                                 text_of(settings, "password"), text_of(settings, "database"),
                                 port ? strtoul(port, NULL, 10) : 0, text_of(settings, "socket"),
                                 CLIENT_MULTI_STATEMENTS | CLIENT_MULTI_RESULTS);
}

/* The library insists on TLS only when it checks the server's name too. So that is tried first, and
 * no password goes to a server that has no TLS. */
static bool connect_with(struct mysql *it, const struct renames *settings, enum tls tls)
{
    if (try_to_connect(it, settings, tls >= TLS_REQUIRED ? TLS_VERIFY_IDENTITY : tls))
        return true;
    bool has_tls = my.mysql_errno(it->server) == CR_SSL_CONNECTION_ERROR &&
                   !strstr(my.mysql_error(it->server), "does not support");
    if (!has_tls || tls < TLS_REQUIRED || tls == TLS_VERIFY_IDENTITY)
        return false;
    /* Given an authority, the library checks the certificate against it even without the name. */
    if (tls == TLS_VERIFY_CA && !text_of(settings, "ssl-ca") && !text_of(settings, "ssl-capath"))
        return false;
    my.mysql_close(it->server);
    return try_to_connect(it, settings, tls);
}

struct connection *mysql_open_server(const struct database *database, enum access access)
{
    (void)access;
    library_load("libmariadb.so.3", "libmariadb3",
                 (const char *[]){MYSQL_FUNCTIONS(LIBRARY_NAME) NULL}, &my);
    struct mysql *it = NEW(struct mysql);
    *it = (struct mysql){connection_of(database)};
    struct renames settings = settings_of(database);
    enum tls tls = tls_of(&settings, !uses_tcp(&settings));
    if (!connect_with(it, &settings, tls))
        mysql_note_error(it);
    else if (tls >= TLS_REQUIRED && !my.mysql_get_ssl_cipher(it->server))
        connection_note_error(&it->connection, ERROR_OTHER, "",
                              "TLS is required, but the server has none");
    return &it->connection;
}
