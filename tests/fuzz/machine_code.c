#include "machine_code.h"

#include <elf.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#include "binary/elf_file.h"
#include "binary/loop_nest.h"
#include "binary/x86/strides.h"
#include "binary/x86/vector_use.h"
#include "model/run.h"

#define LOAD_ADDRESS 0x400000
#define VECTOR_BITS 512

/* The least of an executable; the code follows it. */
typedef struct {
    Elf64_Ehdr file;
    Elf64_Phdr segment;
} Headers;

static int write_executable(const char *code, gsize size) {
    const Headers headers = {
        {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
         .e_type = ET_EXEC,
         .e_machine = EM_X86_64,
         .e_version = EV_CURRENT,
         .e_phoff = offsetof(Headers, segment),
         .e_ehsize = sizeof(Elf64_Ehdr),
         .e_phentsize = sizeof(Elf64_Phdr),
         .e_phnum = 1},
        {.p_type = PT_LOAD,
         .p_vaddr = LOAD_ADDRESS,
         .p_filesz = sizeof headers + size,
         .p_memsz = sizeof headers + size,
         .p_align = 1},
    };
    int descriptor = memfd_create("executable", 0);
    g_assert_cmpint(write(descriptor, &headers, sizeof headers), ==, sizeof headers);
    g_assert_cmpint(write(descriptor, code, size), ==, (gssize)size);
    return descriptor;
}

static void measure_loops(const Code *code) {
    g_autoptr(FlowGraph) graph = flow_graph_of_code(code);
    g_autoptr(LoopNest) nest = loop_nest_find(graph);
    g_autoptr(Run) run = run_new();
    for (guint i = 0; i < nest->loops->len; i++) {
        Row *row = run_add_loop(run, NULL, NULL, i);
        const LoopBody body = {code, graph, nest, i};
        g_autoptr(GArray) own = loop_body_instructions(&body, FALSE);
        g_autoptr(GArray) path = loop_body_single_path(&body);
        g_array_unref(loop_body_controls(&body));
        measure_vector_use(row, code, own, VECTOR_BITS);
        if (path)
            measure_strides(row, code, path);
        if (own->len)
            g_free(code_text(code, index_at(own, 0)));
    }
}

void fuzz_machine_code(const char *data, gsize size) {
    if (!size)
        return;
    int descriptor = write_executable(data, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(ElfFile) file = elf_file_open(path);
    close(descriptor);
    g_assert_nonnull(file);
    const ElfSymbol symbol = {LOAD_ADDRESS + sizeof(Headers), size, "function"};
    g_autoptr(GHashTable) returning = g_hash_table_new(NULL, NULL);
    g_autoptr(Code) code = code_read(file, &symbol, returning);
    if (code)
        measure_loops(code);
}
