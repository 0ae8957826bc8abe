/* What one server serves, where and to whom. It does not change once the daemon has started. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

#include "base/error.h"
#include "store/store.h"

typedef struct {
    Store *store;
    GSocket *socket;
    FILE *log;           /* NULL for none */
    char *listening_url; /* every URL ends with a slash */
    char *reachable_url; /* the same, but with an address of this machine in place of 0.0.0.0 */
    char *public_url;    /* NULL unless given */
    char *base_path;     /* "", or as in "/loopscope" */
    guint64 max_upload;
    gboolean on_loopback;
    gboolean needs_tokens;
    gboolean uses_tls;
} Site;

/* Frees what the site holds, the store included. */
void site_clear(Site *site);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

/* Either may be NULL. */
gboolean site_set_paths(Site *site, const char *public_url, const char *base_path, GError **error);

/* Binds `address`, which is HOST:PORT, either alone, or NULL. Any address but loopback needs tokens. */
gboolean site_listen(Site *site, const char *address, const char *default_host, guint16 default_port,
                     GError **error);

/* "-" is standard error. */
gboolean site_open_log(Site *site, const char *path, GError **error);
