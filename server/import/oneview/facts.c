#include "import/oneview/facts.h"

#include <string.h>

#include "base/date.h"
#include "base/path.h"
#include "model/detail.h"

void oneview_set_date(Run *run, const char *written, const char *unix_seconds) {
    g_autofree char *date = unix_seconds ? date_parse(unix_seconds, NULL) : NULL;
    if (!date && written)
        date = date_parse(written, NULL);
    if (date)
        run->date = run_text(run, date);
}

void oneview_set_compiler(Run *run, const char *options) {
    if (!options || g_str_equal(options, "NA") || g_str_equal(options, "N/A"))
        return;
    const char *flags = *options == '-' ? options : strstr(options, " -");
    g_autofree char *compiler = g_strndup(options, flags ? (gsize)(flags - options) : strlen(options));
    /* Clang and Flang put their own command between their version and the flags. */
    char *command = strstr(compiler, " /");
    if (command || (command = strstr(compiler, " '+")))
        *command = '\0';
    g_autofree char *own_flags = g_strdup(flags ? flags : "");
    run->compiler = run_text(run, g_strstrip(compiler));
    run->flags = run_text(run, g_strstrip(own_flags));
}

static void replace(char **text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    char *replaced = g_regex_replace_literal(regex, *text, -1, 0, replacement, 0, NULL);
    if (replaced) {
        g_free(*text);
        *text = replaced;
    }
}

char *oneview_without_environment(const char *words) {
    char *text = g_utf8_make_valid(words, -1);
    replace(&text,
            "(?<!\\S)(?:-g?env +[A-Z_]\\w* +\\S+|(?:(?:-x|-g?env|env) "
            "+|--export=\\S*?)?[A-Z_][A-Z0-9_]+=(?:\"[^\"]*\"|'[^']*'|\\S*))",
            "");
    replace(&text, "\\s+", " ");
    return g_strstrip(text);
}

void oneview_set_command(Run *run, const char *run_command, const char *mpi_command) {
    if (!run_command || !*run_command)
        return;
    g_autofree char *joined = g_strjoin(" ", mpi_command ? mpi_command : "", run_command, NULL);
    g_autofree char *command = oneview_without_environment(joined);
    if (run->executable)
        replace(&command, "<executable>|<binary>", run->executable);
    g_autofree char *processes = g_strdup_printf("%g", run->processes);
    if (is_known(run->processes))
        replace(&command, "<number_processes>", processes);
    run->command = run_text(run, command);
}

void oneview_set_bottlenecks(Run *run, Row *loop, const char *list) {
    g_autofree char *text = g_strstrip(g_strdup(list ? list : ""));
    if (g_str_has_suffix(text, ","))
        text[strlen(text) - 1] = '\0';
    if (!g_str_equal(text, "NA"))
        loop->bottlenecks = run_text(run, text);
}

void oneview_set_source(Row *row, const char *listing) {
    g_autoptr(cJSON) source = cJSON_CreateArray();
    g_autofree char *text = g_strdup(listing);
    const char *file = NULL;
    char *previous = NULL;
    char *rest = text;
    for (char *line; (line = strsep(&rest, "\n")); previous = line) {
        char *end;
        guint64 number = g_ascii_strtoull(g_strchomp(line), &end, 10);
        char *colon = previous && g_str_has_prefix(line, "-----") ? strrchr(previous, ':') : NULL;
        if (colon) {
            *colon = '\0';
            file = base_name(previous);
        } else if (number > 0 && number <= G_MAXINT && *end == ':') {
            detail_add_source_line(source, file, (int)number, end + 1 + (end[1] == ' '), MISSING);
        }
    }
    row_set_detail(row, DETAIL_SOURCE, source);
}
