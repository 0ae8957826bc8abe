#include "http/access.h"

#include <string.h>

#define COOKIE_SECONDS (365 * 24 * 60 * 60)

static char *host_of_url(const char *url) {
    char *host = NULL;
    return g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL) ? host : NULL;
}

static char *requested_host(const Exchange *exchange) {
    const char *header = exchange_header(exchange, "Host");
    if (!header || strpbrk(header, "@/?#"))
        return NULL;
    g_autofree char *url = g_strconcat("http://", header, NULL);
    g_autofree char *host = host_of_url(url);
    return host ? g_ascii_strdown(host, -1) : NULL;
}

gboolean access_is_by_loopback_name(const Exchange *exchange) {
    g_autofree char *host = requested_host(exchange);
    if (!host)
        return FALSE;
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    if (address)
        return g_inet_address_get_is_loopback(address) || g_inet_address_get_is_any(address);
    return g_str_equal(host, "localhost") || g_str_has_suffix(host, ".localhost");
}

/* Keeps out a web page whose own name was pointed at 127.0.0.1. The port is free, for the sake of tunnels. */
static gboolean host_is_ours(const Exchange *exchange) {
    if (!exchange->site->on_loopback || access_is_by_loopback_name(exchange))
        return TRUE;
    g_autofree char *host = requested_host(exchange);
    g_autofree char *public_host =
        exchange->site->public_url ? host_of_url(exchange->site->public_url) : NULL;
    return host && public_host && g_ascii_strcasecmp(host, public_host) == 0;
}

static gboolean is_public_origin(const Site *site, const char *origin) {
    gsize length = strlen(origin);
    return site->public_url && g_ascii_strncasecmp(site->public_url, origin, length) == 0 &&
           site->public_url + length == strchr(strstr(site->public_url, "://") + strlen("://"), '/');
}

static gboolean origin_is_ours(const Exchange *exchange) {
    const char *origin = exchange_header(exchange, "Origin");
    if (!origin || is_public_origin(exchange->site, origin)) /* browsers always send it with a write */
        return TRUE;
    const char *authority = strstr(origin, "://");
    const char *host = exchange_header(exchange, "Host");
    return authority && host && g_ascii_strcasecmp(authority + strlen("://"), host) == 0;
}

/* Cookies ignore ports, so each data folder's has a name of its own. */
static char *cookie_name(const Exchange *exchange) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, exchange->tokens.view, -1);
    return g_strdup_printf("loopscope-%.8s", hash);
}

static Role role_of_token(const Exchange *exchange, const char *token) {
    gboolean edits = token_matches(exchange->tokens.edit, token);
    gboolean views = token_matches(exchange->tokens.view, token);
    return edits ? ROLE_EDITOR : views ? ROLE_VIEWER : ROLE_NONE;
}

static const char *bearer_token(const Exchange *exchange) {
    static const char SCHEME[] = "Bearer ";
    const char *header = exchange_header(exchange, "Authorization");
    return header && g_ascii_strncasecmp(header, SCHEME, strlen(SCHEME)) == 0 ? header + strlen(SCHEME)
                                                                              : NULL;
}

/* The best of all that is offered, so that an editor who follows a view link stays an editor. */
static Role offered_role(const Exchange *exchange) {
    g_autofree char *name = cookie_name(exchange);
    const char *offers[] = {bearer_token(exchange), request_param(exchange->request, "token"),
                            MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, name)};
    Role best = ROLE_NONE;
    for (gsize i = 0; i < G_N_ELEMENTS(offers); i++) {
        Role role = role_of_token(exchange, offers[i]);
        best = MAX(best, role);
    }
    return best;
}

gboolean access_identify(Exchange *exchange, GError **error) {
    if (!host_is_ours(exchange))
        return fail(
            error, ERROR_FORBIDDEN,
            "This server does not answer to that Host. Open it as localhost, or start it with --share or "
            "--public-url.");
    if (!exchange_only_reads(exchange) && !origin_is_ours(exchange))
        return fail(error, ERROR_FORBIDDEN,
                    "A page of another Origin may not change anything. Behind a proxy, start the server with "
                    "--public-url.");
    /* Read each time, so that replacing the tokens needs no restart. */
    if (exchange->site->needs_tokens &&
        !tokens_read(store_folder(exchange->site->store), &exchange->tokens, error))
        return FALSE;
    exchange->role = exchange->site->needs_tokens ? offered_role(exchange) : ROLE_EDITOR;
    return TRUE;
}

gboolean access_require(const Exchange *exchange, RouteAccess access, GError **error) {
    if (access != ACCESS_PUBLIC && exchange->role == ROLE_NONE)
        return fail(
            error, ERROR_UNAUTHORIZED,
            "This server needs a valid token. Ask its owner for a link: 'loopscope tokens' prints them. "
            "Scripts send the header 'Authorization: Bearer TOKEN'.");
    if (access == ACCESS_EDIT && exchange->role != ROLE_EDITOR)
        return fail(error, ERROR_FORBIDDEN, "This token is for viewing only. A change needs the edit token.");
    return TRUE;
}

static gboolean browser_uses_tls(const Exchange *exchange) {
    const Site *site = exchange->site;
    return site->uses_tls || g_strcmp0(exchange_header(exchange, "X-Forwarded-Proto"), "https") == 0 ||
           (site->public_url && g_str_has_prefix(site->public_url, "https:") &&
            !access_is_by_loopback_name(exchange));
}

gboolean access_redeem_link(Exchange *exchange) {
    if (!exchange->site->needs_tokens || !request_param(exchange->request, "token"))
        return FALSE;
    g_autofree char *name = cookie_name(exchange);
    /* With no Path it covers the page's folder, wherever a proxy has put that. */
    exchange_add_header(
        exchange, "Set-Cookie",
        g_strdup_printf("%s=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s", name,
                        exchange->role == ROLE_EDITOR ? exchange->tokens.edit : exchange->tokens.view,
                        COOKIE_SECONDS, browser_uses_tls(exchange) ? "; Secure" : ""));
    return TRUE;
}
