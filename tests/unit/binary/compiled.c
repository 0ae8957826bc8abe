#include "binary/compiled.h"

#include <glib/gstdio.h>
#include <string.h>

#include "binary/code.h"
#include "binary/elf_file.h"
#include "import/perf/binaries.h"
#include "import/perf/frame_tree.h"
#include "import/perf/run_stacks.h"
#include "import/perf/script_runs.h"
#include "model/finish.h"

static gboolean can_build(const char *compiler) {
#ifdef __x86_64__
    g_autofree char *path = g_find_program_in_path(compiler);
    if (path)
        return TRUE;
#endif
    g_autofree char *reason = g_strdup_printf("it needs %s for x86-64", compiler);
    g_test_skip(reason);
    return FALSE;
}

Compiled *compile_fixture(const char *command, const char *fixture) {
    g_auto(GStrv) words = g_strsplit(command, " ", 2);
    if (!can_build(words[0]))
        return NULL;
    Compiled *compiled = g_new0(Compiled, 1);
    compiled->folder = g_dir_make_tmp("loopscope-test-XXXXXX", NULL);
    compiled->binary = g_build_filename(compiled->folder, "program", NULL);
    g_autofree char *source = g_shell_quote(fixture_path(fixture)), *binary = g_shell_quote(compiled->binary);
    g_autofree char *line = g_strdup_printf("%s -Wl,--build-id %s -o %s", command, source, binary),
                    *text = NULL;
    int status;
    g_assert_true(g_spawn_command_line_sync(line, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_assert_true(g_file_get_contents(fixture_path(fixture), &text, NULL, NULL));
    compiled->source = g_strsplit(text, "\n", -1);
    return compiled;
}

void compiled_free(Compiled *compiled) {
    g_unlink(compiled->binary);
    g_rmdir(compiled->folder);
    g_strfreev(compiled->source);
    g_free(compiled->binary);
    g_free(compiled->folder);
    g_free(compiled);
}

static void sample_every_instruction(Profile *profile, const ElfFile *file, const char *path,
                                     const char *name) {
    enum {
        LARGEST_FIXTURE_BYTES = 1 << 20
    };
    guint64 offset = 0;
    const ElfSymbol *symbol = NULL;
    while (!symbol || strcmp(symbol->name, name) != 0) {
        offset++;
        g_assert_cmpuint(offset, <, LARGEST_FIXTURE_BYTES);
        symbol = elf_file_function_at(file, elf_file_address(file, offset));
    }
    g_autoptr(GHashTable) returning = g_hash_table_new(NULL, NULL);
    g_autoptr(Code) code = code_read(file, symbol, returning);
    for (guint i = 0; i < code->instructions->len; i++) {
        PrintedPlace place = {
            .offset = code_instruction(code, i)->address - symbol->address, .symbol = name, .module = path};
        if (place.offset >= symbol->size)
            continue;
        guint64 at = offset + place.offset;
        Counter counter = profile_counter(profile, profile_thread(profile, 0, (int)i % 2),
                                          profile_function_at(profile, &place, at), at);
        counter.stack =
            frame_tree_place_alone(profile->tree, (TreeFrame){counter.function, at}, counter.thread);
        counter_add(&counter, &(ScriptLine){.period = 1000000});
    }
}

Run *analyse_compiled(const Compiled *compiled, const char *symbol, const char *build_id) {
    g_autoptr(ElfFile) file = elf_file_open(compiled->binary);
    g_autoptr(Script) script = script_new(FALSE);
    Profile *profile = profile_new("cpu-clock");
    g_ptr_array_add(script->profiles, profile);
    sample_every_instruction(profile, file, compiled->binary, symbol);
    script_close(script);

    g_autoptr(Report) report = report_new();
    script_add_runs(script, symbol, report);
    Run *run = report_run(report, 0);
    g_autoptr(GHashTable) build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(build_ids, compiled->binary, build_id ? g_strdup(build_id) : elf_file_build_id(file));
    g_autoptr(Binaries) binaries =
        binaries_read(run, profile, &(Recording){.path = compiled->binary, .build_ids = build_ids});
    binaries_add_rows(binaries, profile, run);
    g_assert_true(profile_add_stacks(profile, run, NULL));
    g_assert_true(run_finish(run, NULL));
    g_autofree char *dump = dump_report(report, TRUE);
    g_test_message("%s", dump);
    return run_ref(run);
}

int marked_line(const Compiled *compiled, const char *mark) {
    g_autofree char *comment = g_strdup_printf("/* %s */", mark);
    int line = 0;
    while (compiled->source[line] && !strstr(compiled->source[line], comment))
        line++;
    g_assert_nonnull(compiled->source[line]);
    return line + 1;
}
