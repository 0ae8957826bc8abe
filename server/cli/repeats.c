#include "cli/repeats.h"

#include "cli/command.h"
#include "cli/record_output.h"
#include "import/perf/perf_data.h"
#include "import/run_file/write.h"
#include "model/stated_limits.h"

static char *repeat_path(const char *folder, guint number) {
    g_autofree char *name = g_strdup_printf("repeat-%u" RUN_FILE_SUFFIX, number);
    return g_build_filename(folder, name, NULL);
}

static guint free_number(const char *folder) {
    for (guint number = 1;; number++) {
        g_autofree char *path = repeat_path(folder, number);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return number;
    }
}

gboolean repeats_add(Repeats *repeats, Report *report, GError **error) {
    g_ptr_array_add(repeats->reports, report);
    Run *run = report_run(report, 0);
    guint number = repeats->folder ? free_number(repeats->folder) : repeats->reports->len;
    g_autofree char *name = g_strdup_printf("%.*s repeat %u", LIMIT_LABEL_BYTES / 2, run->name, number);
    run->name = run_text(run, name);
    run->repeat = number;
    if (repeats->reports->len == 1)
        print_warnings(run->warnings);
    g_printerr("Recorded %u of %u: %.2f s, %.0f samples.\n", repeats->reports->len, repeats->wanted,
               run->profiled_s, run->samples);
    if (!repeats->folder)
        return TRUE;
    g_autofree char *path = repeat_path(repeats->folder, number),
                    *written = output_write_run(path, run, error);
    return written != NULL;
}

gboolean repeats_deliver(const Repeats *repeats, Store *store, GError **error) {
    if (!store) {
        g_print("%s\n", repeats->folder);
        return TRUE;
    }
    g_autoptr(Report) report = perf_data_join_repeats(repeats->reports);
    g_autoptr(GPtrArray) reports = g_ptr_array_new();
    g_ptr_array_add(reports, report);
    if (!store_save_reports(store, reports, error))
        return FALSE;
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < report->runs->len; i++)
        g_string_append_printf(ids, "%s%" G_GINT64_FORMAT, i ? ":" : "", report_run(report, i)->id);
    g_printerr("To `loopscope compare`, these repeats are %s\n", ids->str);
    g_autofree char *url = command_run_url(store, report_run(report, 0)->id);
    g_print("%s\n", url);
    return TRUE;
}
