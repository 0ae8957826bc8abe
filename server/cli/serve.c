#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/tokens.h"
#include "http/daemon.h"
#include "http/tokens.h"
#include "import/import.h"
#include "model/stated_limits.h"
#include "query/compare/load.h"

typedef struct {
    char *listen;
    char *public_url;
    char *base_path;
    char *certificate;
    char *key;
    char *max_upload;
    char *log;
    gboolean share;
    gboolean auth;
    gboolean examples;
} ServeOptions;

static void serve_options_clear(ServeOptions *options) {
    g_free(options->listen);
    g_free(options->public_url);
    g_free(options->base_path);
    g_free(options->certificate);
    g_free(options->key);
    g_free(options->max_upload);
    g_free(options->log);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ServeOptions, serve_options_clear)

static gboolean parse_options(int argc, char **argv, ServeOptions *options, GError **error) {
    const GOptionEntry entries[] = {
        {"listen", 0, 0, G_OPTION_ARG_STRING, (void *)&options->listen,
         "Where to listen (default: 127.0.0.1:8420); port 0 picks a free one", "HOST:PORT"},
        {"share", 0, 0, G_OPTION_ARG_NONE, &options->share,
         "Listen on every address, and print links for teammates", NULL},
        {"auth", 0, 0, G_OPTION_ARG_NONE, &options->auth,
         "Require tokens on loopback too, for a host with other users", NULL},
        {"examples", 0, 0, G_OPTION_ARG_NONE, &options->examples,
         "Load the example runs if the data folder is empty", NULL},
        {"tls-cert", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options->certificate,
         "Serve HTTPS with this PEM certificate chain", "FILE"},
        {"tls-key", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options->key, "The certificate's PEM private key",
         "FILE"},
        {"public-url", 0, 0, G_OPTION_ARG_STRING, (void *)&options->public_url,
         "The address that others use, such as a proxy's; requires tokens", "URL"},
        {"base-path", 0, 0, G_OPTION_ARG_STRING, (void *)&options->base_path,
         "Serve under this path (default: that of the public URL)", "PATH"},
        {"max-upload", 0, 0, G_OPTION_ARG_STRING, (void *)&options->max_upload,
         "The largest upload, in bytes or with K, M or G (default: 2G)", "SIZE"},
        {"log", 0, 0, G_OPTION_ARG_FILENAME, (void *)&options->log,
         "Append a line per request to FILE; - is standard error", "FILE"},
        {NULL},
    };
    if (!command_parse(&SERVE_COMMAND, entries, &argc, &argv, error))
        return FALSE;
    if (argc > 1)
        return fail(error, ERROR_INVALID, "unexpected argument '%s'", argv[1]);
    if (!options->certificate != !options->key)
        return fail(error, ERROR_INVALID, "--tls-cert and --tls-key go together");
    return TRUE;
}

static gboolean parse_size(const char *text, guint64 *bytes, GError **error) {
    static const char UNITS[] = "KMGT";
    if (!g_regex_match_simple("^[0-9]+(\\.[0-9]+)? ?([KMGT]i?)?B?$", text, G_REGEX_CASELESS, 0))
        return fail(error, ERROR_INVALID, "--max-upload takes a size such as 500M or 8G, not '%s'", text);
    char *rest = NULL;
    double size = g_ascii_strtod(text, &rest);
    rest += strspn(rest, " ");
    const char *unit = *rest ? strchr(UNITS, g_ascii_toupper(*rest)) : NULL;
    if (unit)
        size = ldexp(size, 10 * (int)(unit - UNITS + 1));
    if (size < 1 || size > 0x1p50)
        return fail(error, ERROR_INVALID, "--max-upload must be between 1 byte and 1024T");
    *bytes = (guint64)size;
    return TRUE;
}

static gboolean configure(const ServeOptions *options, Site *site, GError **error) {
    site->max_upload = LIMIT_UPLOAD_BYTES_DEFAULT;
    site->uses_tls = options->certificate != NULL;
    site->needs_tokens = options->share || options->auth || options->public_url;
    return (!options->max_upload || parse_size(options->max_upload, &site->max_upload, error)) &&
           site_set_paths(site, options->public_url, options->base_path, error);
}

static gboolean has_runs(Store *store, gboolean in_trash) {
    g_autoptr(GPtrArray) runs =
        store_list_runs(store, &(RunFilter){.in_trash = in_trash, .limit = 1}, NULL, NULL);
    return !runs || runs->len > 0;
}

static gboolean load_examples(Store *store, GError **error) {
    if (has_runs(store, FALSE) || has_runs(store, TRUE))
        return TRUE;
    g_autoptr(Import) examples = import_examples(error);
    return examples && store_save_reports(store, examples->reports, error);
}

static gboolean announce(const Site *site, GError **error) {
    const char *url = site->public_url ? site->public_url : site->reachable_url;
    g_autoptr(GError) unsaved = NULL;
    /* A full disk must not keep the runs from being read. */
    if (!command_save_server_url(site->store, url, &unsaved))
        g_printerr("loopscope serve: %s\n", unsaved->message);
    g_print("Listening on %s\n", site->listening_url);
    if (site->needs_tokens && !print_links(site->store, url, error))
        return FALSE;
    g_print("Data is in %s. Press Ctrl+C to stop.\n", store_folder(site->store));
    return TRUE;
}

static gboolean serve_until_stopped(const Site *site, const ServeOptions *options, GError **error) {
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL); /* the daemon's threads inherit this */
    (void)signal(SIGPIPE, SIG_IGN);

    preload_newest_run(site->store);
    g_autoptr(Daemon) daemon = daemon_start(site, options->certificate, options->key, error);
    if (!daemon || !announce(site, error))
        return FALSE;
    int received = 0;
    sigwait(&stop, &received);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL); /* a second signal does not wait for requests to finish */
    return TRUE;
}

static void tune_allocator(void) {
#ifdef M_ARENA_MAX
    const int megabyte = 1 << 20, usual_growth = 128 << 10;
    /* With a thread per connection, glibc would keep freed memory in up to eight arenas per core. */
    mallopt(M_ARENA_MAX, 1);
    /* Otherwise a comparison's arrays go back to the kernel, and the next request faults them in again. */
    mallopt(M_MMAP_THRESHOLD, 16 * megabyte);
    mallopt(M_TRIM_THRESHOLD, 32 * megabyte);
    /* Page faults were a third of loading a run. Large pages can be asked for only where the heap has grown,
     * and take memory only once they are used. */
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, 28 * megabyte);
    void *volatile block = g_try_malloc((gsize)megabyte);
    mallopt(M_TOP_PAD, usual_growth);
    g_free(block);
    madvise(start, (gsize)((char *)sbrk(0) - start), MADV_HUGEPAGE);
#endif
}

static ExitStatus run_serve(int argc, char **argv, GError **error) {
    g_auto(ServeOptions) options = {0};
    g_auto(Site) site = {0};
    if (!parse_options(argc, argv, &options, error) || !configure(&options, &site, error))
        return EXIT_USAGE;
    tune_allocator();
    if (!site_listen(&site, options.listen, options.share ? "0.0.0.0" : DEFAULT_HOST, DEFAULT_PORT, error))
        return EXIT_FAILED;
    site.store = command_open_store(error);
    gboolean served = site.store && (!options.log || site_open_log(&site, options.log, error)) &&
                      (!site.needs_tokens || tokens_ensure(store_folder(site.store), error)) &&
                      (!options.examples || load_examples(site.store, error)) &&
                      serve_until_stopped(&site, &options, error);
    return served ? EXIT_DONE : EXIT_FAILED;
}

const Command SERVE_COMMAND = {
    .name = "serve",
    .summary = "Serve the dashboard and its API",
    .examples = "  loopscope serve --examples\n"
                "  loopscope serve --share --data /scratch/team/loopscope\n"
                "  loopscope serve --auth --listen 127.0.0.1:0\n"
                "  loopscope serve --public-url https://tools.example.org/loopscope/ --log -\n",
    .run = run_serve,
};
