#include "http/request_log.h"

#include <netdb.h>

void request_log(const Request *request) {
    char client[NI_MAXHOST] = "-";
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    if (info) {
        gboolean is_ipv6 = info->client_addr->sa_family == AF_INET6;
        getnameinfo(info->client_addr, is_ipv6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in),
                    client, sizeof client, NULL, 0, NI_NUMERICHOST);
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    g_autofree char *method = g_uri_escape_string(request->method, NULL, FALSE);
    g_autofree char *path =
        g_uri_escape_string(request->raw_path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%", FALSE);
    double milliseconds = (double)(g_get_monotonic_time() - request->started_at) / 1000;
    (void)fprintf(request->site->log, "%s %s %s %s%s %u %zu %.1fms\n", time, client, method, path,
                  request->kept_query, request->status, request->sent, milliseconds);
    (void)fflush(request->site->log);
}
