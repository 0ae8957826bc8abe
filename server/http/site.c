#include "http/site.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <string.h>

#include "model/stated_limits.h"

void site_clear(Site *site) {
    g_clear_pointer(&site->store, store_close);
    g_clear_object(&site->socket);
    if (site->log && site->log != stderr)
        (void)fclose(site->log);
    g_free(site->listening_url);
    g_free(site->reachable_url);
    g_free(site->public_url);
    g_free(site->base_path);
}

/* Returns "" or "/a/b", whatever slashes `path` came with. */
static char *tidy_path(const char *path) {
    GString *tidy = g_string_new(NULL);
    g_auto(GStrv) segments = g_strsplit(path, "/", -1);
    for (char **segment = segments; *segment; segment++)
        if (**segment)
            g_string_append_printf(tidy, "/%s", *segment);
    return g_string_free(tidy, FALSE);
}

gboolean site_set_paths(Site *site, const char *public_url, const char *base_path, GError **error) {
    g_autofree char *public_path = NULL;
    if (public_url) {
        g_autoptr(GUri) uri =
            g_uri_parse(public_url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
        if (!uri || !g_regex_match_simple("^https?://[^/?#@]+(/[^?#]*)?$", public_url, G_REGEX_CASELESS, 0))
            return fail(error, ERROR_INVALID,
                        "--public-url takes an address such as https://example.org/loopscope/");
        public_path = tidy_path(g_uri_get_path(uri));
        g_autofree char *origin = g_uri_join(G_URI_FLAGS_NONE, g_uri_get_scheme(uri), NULL,
                                             g_uri_get_host(uri), g_uri_get_port(uri), "", NULL, NULL);
        gboolean secure = g_str_equal(g_uri_get_scheme(uri), "https");
        if (g_str_has_suffix(origin, secure ? ":443" : ":80")) /* browsers leave these out */
            *strrchr(origin, ':') = '\0';
        site->public_url = g_strconcat(origin, public_path, "/", NULL);
    }
    site->base_path = tidy_path(base_path ? base_path : public_path ? public_path : "");
    if (!g_regex_match_simple("^[A-Za-z0-9/._~%@:+-]*$", site->base_path, 0, 0))
        return fail(error, ERROR_INVALID, "the base path '%s' has characters that a URL cannot",
                    site->base_path);
    return TRUE;
}

static GSocketAddress *resolve(const char *address, const char *default_host, guint16 default_port,
                               GError **error) {
    gboolean lacks_host = *address == ':' || strspn(address, "0123456789") == strlen(address);
    g_autofree char *uri = g_strconcat("tcp://", lacks_host ? default_host : "",
                                       lacks_host && g_ascii_isdigit(*address) ? ":" : "", address, NULL);
    g_autofree char *host = NULL;
    int port = -1;
    if (strchr(address, '/') || !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &port, NULL)) {
        fail(error, ERROR_INVALID, "--listen takes HOST:PORT, such as 127.0.0.1:8420 or [::1]:8420, not '%s'",
             address);
        return NULL;
    }
    g_autofree char *service = g_strdup_printf("%d", port < 0 ? default_port : port);
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure) {
        fail(error, ERROR_INVALID, "cannot listen on '%s': %s", host, gai_strerror(failure));
        return NULL;
    }
    GSocketAddress *resolved = g_socket_address_new_from_native(found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return resolved;
}

/* Returns the address by which other machines most likely know this one: that of the interface with the
 * default route, else of the first that is up. */
static char *outward_address(void) {
    g_autofree char *routes = NULL;
    (void)g_file_get_contents("/proc/net/route", &routes, NULL, NULL);
    char best[NI_MAXHOST] = "";
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0)
        return g_strdup(g_get_host_name());
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if (!each->ifa_addr || each->ifa_addr->sa_family != AF_INET ||
            (each->ifa_flags & (IFF_LOOPBACK | IFF_UP)) != IFF_UP)
            continue;
        g_autofree char *default_route = g_strdup_printf("\n%s\t00000000\t", each->ifa_name);
        gboolean is_default = routes && strstr(routes, default_route);
        if (is_default || !*best)
            getnameinfo(each->ifa_addr, sizeof(struct sockaddr_in), best, sizeof best, NULL, 0,
                        NI_NUMERICHOST);
        if (is_default)
            break;
    }
    freeifaddrs(interfaces);
    return g_strdup(*best ? best : g_get_host_name());
}

static char *site_url(const Site *site, const char *host, guint16 port) {
    g_autofree char *path = g_strconcat(site->base_path, "/", NULL);
    return g_uri_join(G_URI_FLAGS_ENCODED, site->uses_tls ? "https" : "http", NULL, host, port, path, NULL,
                      NULL);
}

static void describe_address(Site *site, GInetSocketAddress *bound) {
    GInetAddress *address = g_inet_socket_address_get_address(bound);
    guint16 port = g_inet_socket_address_get_port(bound);
    g_autofree char *host = g_inet_address_to_string(address);
    g_autofree char *reachable = g_inet_address_get_is_any(address) ? outward_address() : g_strdup(host);
    site->listening_url = site_url(site, host, port);
    site->reachable_url = site_url(site, reachable, port);
    site->on_loopback = g_inet_address_get_is_loopback(address);
    site->needs_tokens |= !site->on_loopback;
}

gboolean site_listen(Site *site, const char *address, const char *default_host, guint16 default_port,
                     GError **error) {
    g_autoptr(GSocketAddress) wanted = resolve(address ? address : "", default_host, default_port, error);
    if (!wanted)
        return FALSE;
    site->socket =
        g_socket_new(g_socket_address_get_family(wanted), G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
    if (!site->socket)
        return FALSE;
    g_socket_set_listen_backlog(site->socket, LIMIT_CONNECTIONS);
    g_autoptr(GError) failure = NULL;
    if (!g_socket_bind(site->socket, wanted, TRUE, &failure) || !g_socket_listen(site->socket, &failure)) {
        if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE))
            return fail(error, ERROR_INVALID, "%s", failure->message);
        return fail(
            error, ERROR_BUSY,
            "port %u is already in use, perhaps by another loopscope. Choose another with --listen PORT; "
            "0 picks a free one",
            g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(wanted)));
    }
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(site->socket, error);
    if (bound)
        describe_address(site, G_INET_SOCKET_ADDRESS(bound));
    return bound != NULL;
}

gboolean site_open_log(Site *site, const char *path, GError **error) {
    site->log = g_str_equal(path, "-") ? stderr : fopen(path, "ae");
    return site->log || fail(error, ERROR_INVALID, "cannot open the log %s: %s", path, g_strerror(errno));
}
