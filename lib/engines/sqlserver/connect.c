/* Connects as sqlcmd would: by the URL, and else by its variables. */
#include <sys/mman.h>
#include <unistd.h>

#include "engines/sqlserver/library.h"
#include "io/fd.h"
#include "key/rule.h"

struct odbc_library odbc;

enum encryption {
    ENCRYPT_DEFAULT,
    ENCRYPT_NEVER,
    ENCRYPT_OPTIONAL,
    ENCRYPT_ALWAYS,
    ENCRYPT_STRICT
};

struct address {
    const char *host, *instance, *port, *name, *user, *password;
    enum encryption encryption;
    bool trusts_any_certificate;
};

static const char *either(const char *given, const char *variable)
{
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : NULL;
}

static enum encryption encryption_named(const char *word)
{
    int truth = rule_read_bool(span_of(word));
    if (strcasecmp(word, "disable") == 0)
        return ENCRYPT_NEVER;
    if (truth == 0 || strcasecmp(word, "optional") == 0 || strcasecmp(word, "o") == 0)
        return ENCRYPT_OPTIONAL;
    if (truth == 1 || strcasecmp(word, "mandatory") == 0 || strcasecmp(word, "m") == 0)
        return ENCRYPT_ALWAYS;
    if (strcasecmp(word, "strict") != 0 && strcasecmp(word, "s") != 0)
        fail_usage("encrypt must be true, false, strict or disable, not %s", quoted(word));
    return ENCRYPT_STRICT;
}

/* As in tcp:HOST\INSTANCE,PORT. */
static void read_server(struct address *address, const char *text)
{
    char *port = format("%s", text + (strncasecmp(text, "tcp:", 4) == 0 ? 4 : 0));
    char *instance = strsep(&port, ",");
    address->host = strsep(&instance, "\\");
    address->instance = instance;
    address->port = address->port ? address->port : port;
    if (!*address->host || !strcmp(address->host, ".") || !strcasecmp(address->host, "(local)"))
        address->host = "localhost";
}

static struct address address_of(const struct database *database)
{
    struct address address = {.port = database->port,
                              .user = either(database->user, "SQLCMDUSER"),
                              .password = either(database->password, "SQLCMDPASSWORD")};
    const char *server = either(database->host, "SQLCMDSERVER"), *name = NULL;
    read_server(&address, server ? server : "");
    for (size_t i = 0; i < database->parameters.count; i++) {
        struct rename each = database->parameters.items[i];
        if (strcasecmp(each.from, "database") == 0)
            name = each.to;
        else if (strcasecmp(each.from, "encrypt") == 0)
            address.encryption = encryption_named(each.to);
        else if (strcasecmp(each.from, "trustServerCertificate") == 0)
            address.trusts_any_certificate = rule_read_bool(span_of(each.to)) == 1;
        else
            database_fail_parameter(database, each.from,
                                    "database, encrypt and trustServerCertificate");
    }
    /* With the database in a parameter, the path is an instance. */
    if (name && database->name)
        address.instance = database->name;
    address.name = either(name ? name : database->name, "SQLCMDDBNAME");
    if (strpbrk(join_strings(STRINGS(address.host, address.instance, address.port), ""), "\r\n;{}"))
        fail_usage("%s has a character that no server's name has", quoted(database->label));
    return address;
}

void sqlserver_check_url(const struct database *database)
{
    address_of(database);
}

static void add_setting(struct buf *out, const char *name, const char *value)
{
    if (!value)
        return;
    buf_printf(out, "%s={", name);
    buf_add_doubling(out, span_of(value), '}');
    buf_add_text(out, "};");
}

static void add_microsofts(struct buf *out, const struct address *address)
{
    static const char *const words[] = {NULL, "no", "no", "yes", "strict"};
    const char *host = join_strings(STRINGS(address->host, address->instance), "\\");
    add_setting(out, "Server", join_strings(STRINGS(host, address->port), ","));
    add_setting(out, "Encrypt", words[address->encryption]);
    add_setting(out, "TrustServerCertificate", address->trusts_any_certificate ? "yes" : NULL);
    add_setting(out, "Trusted_Connection", address->user ? NULL : "yes");
}

/* FreeTDS checks a certificate only if a file of settings says so. One of our own also keeps out
 * the user's, which could cut long text. */
static void add_freetds(struct buf *out, const struct address *address)
{
    static const char *const words[] = {"request", "off", "request", "require", "strict"};
    bool verifies = address->encryption >= ENCRYPT_ALWAYS && !address->trusts_any_certificate;
    const char *authorities = getenv("SSL_CERT_FILE") ? getenv("SSL_CERT_FILE") : "system";
    if (address->encryption == ENCRYPT_STRICT)
        fail("encrypt=strict needs Microsoft's ODBC driver\ninstall the package msodbcsql18");
    const char *settings = format(
        "[deltaload]\nhost = %s\n%s = %s\ntds version = 7.4\nclient charset = UTF-8\n"
        "text size = 2147483647\nencryption = %s\n%s",
        address->host, address->instance && !address->port ? "instance" : "port",
        address->port       ? address->port
        : address->instance ? address->instance
                            : "1433",
        words[address->encryption], verifies ? format("ca file = %s\n", authorities) : "");
    int fd = memfd_create("deltaload", MFD_CLOEXEC);
    if (fd < 0 || !fd_write_all(fd, span_of(settings)))
        fail_system("could not make a file in memory");
    setenv("FREETDSCONF", format("/proc/self/fd/%d", fd), true);
    static const char *const overriding[] = {"TDSHOST", "TDSPORT", "TDSVER"};
    for (size_t i = 0; i < COUNT_OF(overriding); i++)
        unsetenv(overriding[i]);
    add_setting(out, "ServerName", "deltaload");
}

/* Microsoft's newest, since it brings Entra ID and Kerberos; NULL if there is none. */
static const char *microsofts_driver(SQLHENV environment)
{
    const char *best = NULL;
    char name[256];
    for (SQLUSMALLINT which = SQL_FETCH_FIRST; SQL_SUCCEEDED(odbc.SQLDrivers(
             environment, which, (SQLCHAR *)name, sizeof name, NULL, NULL, 0, NULL));
         which = SQL_FETCH_NEXT)
        if (strstr(name, "ODBC Driver ") == name && strstr(name, " for SQL Server") &&
            (!best || strverscmp(name, best) > 0))
            best = format("%s", name);
    return best;
}

static const char *connection_string(SQLHENV environment, const struct database *database)
{
    struct address address = address_of(database);
    const char *driver = microsofts_driver(environment);
    struct buf out = {0};
    add_setting(&out, "Driver", driver ? driver : "FreeTDS");
    if (driver)
        add_microsofts(&out, &address);
    else
        add_freetds(&out, &address);
    add_setting(&out, "APP", "deltaload");
    add_setting(&out, "Database", address.name);
    add_setting(&out, "UID", address.user);
    add_setting(&out, "PWD", address.user ? address.password : NULL);
    return buf_string(&out);
}

/* ODBC takes small numbers in place of pointers. */
static SQLPOINTER as_pointer(uintptr_t number)
{
    return (SQLPOINTER)number; /* NOLINT(performance-no-int-to-ptr) */
}

struct connection *sqlserver_open(const struct database *database, enum access access)
{
    (void)access;
    library_load("libodbc.so.2", "tdsodbc", (const char *[]){ODBC_FUNCTIONS(LIBRARY_NAME) NULL},
                 &odbc);
    struct sqlserver *it = NEW(struct sqlserver);
    *it = (struct sqlserver){connection_of(database)};
    SQLHENV environment;
    if (!SQL_SUCCEEDED(odbc.SQLAllocHandle(SQL_HANDLE_ENV, NULL, &environment)) ||
        !SQL_SUCCEEDED(
            odbc.SQLSetEnvAttr(environment, SQL_ATTR_ODBC_VERSION, as_pointer(SQL_OV_ODBC3), 0)) ||
        !SQL_SUCCEEDED(odbc.SQLAllocHandle(SQL_HANDLE_DBC, environment, &it->server)))
        fail("could not start ODBC");
    const char *timeout = either(NULL, "SQLCMDLOGINTIMEOUT");
    odbc.SQLSetConnectAttrW(it->server, SQL_ATTR_LOGIN_TIMEOUT,
                            as_pointer(timeout ? strtoul(timeout, NULL, 10) : 30), 0);
    SQLWCHAR *settings = odbc_widen(connection_string(environment, database));
    SQLRETURN result = odbc.SQLDriverConnectW(it->server, NULL, settings, SQL_NTS, NULL, 0, NULL,
                                              SQL_DRIVER_NOPROMPT);
    free(settings);
    /* Braces in our SQL are not ODBC's escapes. */
    if (odbc_check(it, result, SQL_HANDLE_DBC, it->server) &&
        odbc_check(it, odbc.SQLAllocHandle(SQL_HANDLE_STMT, it->server, &it->statement),
                   SQL_HANDLE_DBC, it->server))
        odbc.SQLSetStmtAttrW(it->statement, SQL_ATTR_NOSCAN, as_pointer(SQL_NOSCAN_ON), 0);
    if (it->connection.error.kind && strstr(it->connection.error.message, "Can't open lib"))
        fail(
            "there is no ODBC driver for SQL Server\ninstall the package tdsodbc, or Microsoft's "
            "msodbcsql18");
    return &it->connection;
}
