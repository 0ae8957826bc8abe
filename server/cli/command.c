#include "cli/command.h"

#define SERVER_URL_FILE "server-url"

/* A process runs one command, so its --data is the process's. */
static char *data_option;

gboolean command_parse(const Command *command, const GOptionEntry *entries, int *argc, char ***argv,
                       GError **error) {
    gboolean help = FALSE;
    const GOptionEntry common[] = {
        {"data", 0, 0, G_OPTION_ARG_FILENAME, (void *)&data_option,
         "The data folder (default: $LOOPSCOPE_DATA, or ~/.local/share/loopscope)", "DIR"},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_help_enabled(context, FALSE); /* GLib's own would exit */
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (!g_option_context_parse(context, argc, argv, error))
        return FALSE;
    if (data_option && !*data_option) /* an unset shell variable must not lead to the usual folder */
        return fail(error, ERROR_INVALID, "--data is empty");
    if (!help)
        return TRUE;
    g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
    g_print("%s\n", g_strchomp(text));
    g_set_error_literal(error, COMMAND_HELP_SHOWN, 0, "help was shown");
    return FALSE;
}

Store *command_open_store(GError **error) {
    const char *given = data_option ? data_option : g_getenv("LOOPSCOPE_DATA");
    g_autofree char *usual = g_build_filename(g_get_user_data_dir(), "loopscope", NULL);
    return store_open(given && *given ? given : usual, error);
}

gboolean command_save_server_url(Store *store, const char *url, GError **error) {
    g_autofree char *path = g_build_filename(store_folder(store), SERVER_URL_FILE, NULL);
    /* Written in place: a kill must leave no temporary file. */
    return g_file_set_contents_full(path, url, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

char *command_server_url(Store *store) {
    g_autofree char *path = g_build_filename(store_folder(store), SERVER_URL_FILE, NULL);
    g_autofree char *url = NULL;
    if (g_file_get_contents(path, &url, NULL, NULL) && g_str_has_suffix(url, "/"))
        return g_steal_pointer(&url);
    return g_strdup_printf("http://%s:%d/", DEFAULT_HOST, DEFAULT_PORT);
}

char *command_run_url(Store *store, gint64 run_id) {
    g_autofree char *url = command_server_url(store);
    return g_strdup_printf("%s?view=overview&run=%" G_GINT64_FORMAT, url, run_id);
}

Run *load_run_argument(Store *store, const char *argument, LoadDepth depth, GError **error) {
    gint64 id;
    if (g_ascii_string_to_signed(argument, 10, 1, G_MAXINT64, &id, NULL))
        return store_load_run(store, id, depth, error);
    fail(error, ERROR_INVALID, "\"%s\" is not a run's id. `loopscope list` shows the ids.", argument);
    return NULL;
}

gboolean parse_choice(const char *option, const char *text, const char *const *choices, guint *value,
                      GError **error) {
    for (guint i = 0; text && choices[i]; i++)
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return TRUE;
        }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return !text || fail(error, ERROR_INVALID, "--%s must be one of: %s.", option, list);
}

void print_warnings(const GPtrArray *warnings) {
    for (guint i = 0; i < warnings->len; i++)
        g_printerr("warning: %s\n", (const char *)warnings->pdata[i]);
}
