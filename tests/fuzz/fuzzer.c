/* One libFuzzer program for all our parsers. FUZZ_ENTRY names the entry; tests/fuzz/targets pairs entries
 * with seeds. */
#include <locale.h>
#include <string.h>

#include "analysis/insight/build_flags.h"
#include "analysis/names/signature.h"
#include "analysis/names/symbol.h"
#include "base/error.h"
#include "fixtures.h"
#include "import/import.h"
#include "import/labels.h"
#include "import/oneview/experiment/literal.h"
#include "import/remarks/attach.h"
#include "import/run_file/write.h"
#include "machine_code.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* Whatever is accepted must export to a run file that is accepted too. */
static void check_round_trip(const Run *run) {
    g_autoptr(GBytes) exported = run_file_write(run);
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    bundle_add_bytes(bundle, "exported", exported);
    g_autoptr(Import) again = import_bundle(bundle, NULL, &error);
    g_assert_no_error(error);
}

static void import_and_check(Bundle *bundle, const ImportOptions *options) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Import) import = import_bundle(bundle, options, &error);
    g_assert_true(!import != !error);
    g_assert_false(g_error_matches(error, LOOPSCOPE_ERROR, ERROR_INTERNAL));
    for (guint i = 0; import && i < import->reports->len; i++) {
        const Report *report = g_ptr_array_index(import->reports, i);
        check_round_trip(g_ptr_array_index(report->runs, report->runs->len - 1));
    }
}

static void fuzz_file(const char *data, gsize size) {
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    g_autoptr(GBytes) content = g_bytes_new(data, size);
    bundle_add_bytes(bundle, "input", content);
    import_and_check(bundle, NULL);
}

/* The first line names a file of a fixture's report, and the rest takes that file's place. */
static void fuzz_report(const char *data, gsize size) {
    const char *line_end = memchr(data, '\n', size);
    if (!line_end)
        return;
    gsize path_length = (gsize)(line_end - data);
    g_autofree char *path = g_strndup(data, path_length);
    g_autoptr(GBytes) content = g_bytes_new(line_end + 1, size - path_length - 1);
    g_autoptr(Bundle) bundle = import_bundle_new(NULL, NULL);
    if (add_fixture_report(bundle, path, content))
        import_and_check(bundle, NULL);
}

static void fuzz_remarks(const char *data, gsize size) {
    g_autoptr(Run) run = run_new();
    for (int i = 0; i < 4; i++) {
        Row *loop = run_add_loop(run, NULL, "app", i);
        loop->level = i % 2 ? LEVEL_INNERMOST : LEVEL_OUTERMOST;
        row_add_region(loop, (Region){run_text(run, i < 2 ? "/p/x/a.c" : "y/a.c"), 10 + i, 20 - i});
    }
    g_autoptr(Bundle) bundle = remark_bundle_new();
    g_autoptr(GBytes) content = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    bundle_add_bytes(bundle, "input", content);
    g_autoptr(RemarkLog) log = remark_log_read(bundle, &error);
    g_autoptr(LoopRemarks) remarks = log ? remarks_for_loops(log, run, &error) : NULL;
    g_assert_true(!remarks != !error);
}

static void fuzz_literal(const char *text, gsize size G_GNUC_UNUSED) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) value = literal_parse(text, &error);
    g_assert_true(!value != !error);
}

/* "MODULE NAME" */
static void fuzz_symbol(const char *text, gsize size G_GNUC_UNUSED) {
    gsize module_length = strcspn(text, " ");
    g_autofree char *module = g_strndup(text, module_length);
    const char *name = text + module_length + (text[module_length] != '\0');
    g_autoptr(SymbolTable) table = symbol_table_new();
    const guint64 id = 1;
    const Symbol *symbol = NULL;
    symbol_table_add(table, id, module, name);
    symbol_table_find(table, &id, 1, &symbol);
    g_assert_true(g_utf8_validate(symbol->source, -1, NULL));
    g_free(signature_stem(name));
}

/* The short texts that people and compilers write: a date, a file's name, a command line. */
static void fuzz_label(const char *text, gsize size G_GNUC_UNUSED) {
    labels_check(&(ImportOptions){.date = text, .name = text}, NULL);
    g_free(label_from_path(text));
    build_flags_read(text);
}

typedef struct {
    const char *name;
    void (*run)(const char *data, gsize size);
    gboolean takes_text; /* valid UTF-8, ended by a NUL */
} Entry;

static const Entry ENTRIES[] = {
    {"file", fuzz_file},           {"report", fuzz_report},     {"literal", fuzz_literal, TRUE},
    {"symbol", fuzz_symbol, TRUE}, {"label", fuzz_label, TRUE}, {"remarks", fuzz_remarks},
#ifdef HAVE_BINARY_ANALYSIS
    {"code", fuzz_machine_code},
#endif
};

static const Entry *entry;

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (gsize i = 0; i < G_N_ELEMENTS(ENTRIES); i++)
        if (g_strcmp0(ENTRIES[i].name, g_getenv("FUZZ_ENTRY")) == 0)
            entry = &ENTRIES[i];
    g_assert_nonnull(entry);
    return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size) {
    if (!entry->takes_text) {
        entry->run((const char *)data, size);
    } else if (g_utf8_validate_len((const char *)data, size, NULL)) {
        g_autofree char *text = g_strndup((const char *)data, size);
        entry->run(text, size);
    }
    return 0;
}
