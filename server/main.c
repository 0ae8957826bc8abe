#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "base/terminal.h"
#include "cli/command.h"

static const Command *const COMMANDS[] = {
    &SERVE_COMMAND,  &IMPORT_COMMAND, &RECORD_COMMAND,   &REPORT_COMMAND,  &COMPARE_COMMAND, &LIST_COMMAND,
    &EXPORT_COMMAND, &DELETE_COMMAND, &REIMPORT_COMMAND, &REMARKS_COMMAND, &BACKUP_COMMAND,  &TOKENS_COMMAND,
};

static void print_usage(void (*print)(const char *format, ...)) {
    print("Usage: loopscope COMMAND [OPTION...]\n\n"
          "A dashboard for MAQAO ONE View reports and other profiles.\n\nCommands:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        print("  %-10s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    print("\nExamples:\n"
          "  loopscope serve --examples\n"
          "  loopscope import --project solver maqao_2025-03-01/\n"
          "  loopscope compare 1 2\n\n"
          "'loopscope COMMAND --help' describes a command, and 'loopscope --version' gives the version.\n");
}

static const Command *find_command(const char *name) {
    for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (g_str_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
    return NULL;
}

static ExitStatus run_command(int argc, char **argv) {
    const Command *command = find_command(argv[0]);
    if (!command) {
        g_printerr("loopscope: there is no command '%s'. Try 'loopscope --help'.\n", argv[0]);
        return EXIT_USAGE;
    }
    g_autofree char *program = g_strconcat("loopscope ", command->name, NULL);
    g_set_prgname(program);

    g_autoptr(GError) error = NULL;
    ExitStatus status = command->run(argc, argv, &error);
    if (g_error_matches(error, COMMAND_HELP_SHOWN, 0))
        return EXIT_DONE;
    if (error)
        g_printerr("%s: %s\n", program, error->message);
    if (status == EXIT_USAGE)
        g_printerr("Try '%s --help'.\n", program);
    return status;
}

static ExitStatus dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(g_printerr);
        return EXIT_USAGE;
    }
    if (g_str_equal(argv[1], "--version")) {
        g_print("%s\n", PACKAGE_STRING);
        return EXIT_DONE;
    }
    if (!g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1]))
        return run_command(argc - 1, argv + 1);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    print_usage(g_print);
    return EXIT_DONE;
}

static void print_output(const char *text) {
    print_safely(stdout, text);
}

static void print_message(const char *text) {
    print_safely(stderr, text);
}

/* packaging/portable-launcher.sh sets these aside, and the programs that we start need them back. */
static void restore_environment(void) {
    static const char *const NAMES[] = {"LD_PRELOAD", "LD_AUDIT", "LOCPATH"};
    for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *aside = g_strconcat("LOOPSCOPE_OUTER_", NAMES[i], NULL);
        const char *value = g_getenv(aside);
        if (value && *value)
            g_setenv(NAMES[i], value, TRUE);
        else if (value)
            g_unsetenv(NAMES[i]);
        g_unsetenv(aside);
    }
}

int main(int argc, char **argv) {
    /* Names are UTF-8 whatever the user's locale, and numbers keep their decimal point. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* GLib makes its C locale on first use. Threads that race for it get an errno, which
     * g_ascii_string_to_signed takes for a bad number. */
    g_ascii_strtod("0", NULL);
    restore_environment();
    /* Messages quote files, whose escape sequences must not reach the terminal. */
    g_set_print_handler(print_output);
    g_set_printerr_handler(print_message);
    /* A file size quota is then an error that can be reported. */
    (void)signal(SIGXFSZ, SIG_IGN);

    ExitStatus status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        g_printerr("loopscope: cannot write the output: %s\n", g_strerror(errno));
        return EXIT_FAILED;
    }
    return (int)status;
}
