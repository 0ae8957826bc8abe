#include "cli/tokens.h"

#include "cli/command.h"
#include "http/tokens.h"

gboolean print_links(Store *store, const char *url, GError **error) {
    Tokens tokens;
    if (!tokens_read(store_folder(store), &tokens, error))
        return FALSE;
    g_print("To view (for teammates): %s?token=%s\n", url, tokens.view);
    g_print("To edit (keep private):  %s?token=%s\n", url, tokens.edit);
    return TRUE;
}

static gboolean print_token(Store *store, gboolean edit, GError **error) {
    Tokens tokens;
    if (!tokens_read(store_folder(store), &tokens, error))
        return FALSE;
    g_print("%s\n", edit ? tokens.edit : tokens.view);
    return TRUE;
}

static ExitStatus run_tokens(int argc, char **argv, GError **error) {
    gboolean replace = FALSE;
    const GOptionEntry entries[] = {
        {"replace", 0, 0, G_OPTION_ARG_NONE, &replace, "Make new tokens: old links stop working at once",
         NULL},
        {NULL},
    };
    if (!command_parse(&TOKENS_COMMAND, entries, &argc, &argv, error))
        return EXIT_USAGE;
    if (argc > 2 || (argc == 2 && !g_str_equal(argv[1], "view") && !g_str_equal(argv[1], "edit"))) {
        fail(error, ERROR_INVALID, "the one argument is 'view' or 'edit'");
        return EXIT_USAGE;
    }
    g_autoptr(Store) store = command_open_store(error);
    if (!store || !(replace ? tokens_replace : tokens_ensure)(store_folder(store), error))
        return EXIT_FAILED;
    g_autofree char *url = command_server_url(store);
    gboolean printed =
        argc == 2 ? print_token(store, g_str_equal(argv[1], "edit"), error) : print_links(store, url, error);
    return printed ? EXIT_DONE : EXIT_FAILED;
}

const Command TOKENS_COMMAND = {
    .name = "tokens",
    .arguments = "[view|edit]",
    .summary = "Show or replace the links and tokens of a shared server",
    .examples = "  loopscope tokens\n"
                "  loopscope tokens edit > ~/.loopscope-token\n"
                "  loopscope tokens --replace\n",
    .run = run_tokens,
};
