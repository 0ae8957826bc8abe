/* The HTTP server: a thread per connection, each taking requests through access, router, body, handler and
 * response. */
#pragma once

#include "http/site.h"

typedef struct Daemon Daemon;

/* Serves `site`, which is listening and outlives the daemon. The PEM files are NULL for plain HTTP. */
Daemon *daemon_start(const Site *site, const char *certificate_path, const char *key_path, GError **error);

/* Takes no new connection, lets the requests that have fully arrived be answered, and frees the daemon.
 * Work that takes over a minute more is refused: nothing is stored without its reply being sent. */
void daemon_stop(Daemon *daemon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Daemon, daemon_stop)
