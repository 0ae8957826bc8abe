#include "machine_code.h"

#include <elf.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#include "binary/elf_file.h"
#include "binary/evidence/study.h"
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

/* Every instruction is sampled, with registers that move as counters and pointers do. */
static void measure_loops(Code *code) {
    enum {
        SAMPLES = 24,
        MOST_SAMPLED_INSTRUCTIONS = 64
    };
    CompiledFunction *function = function_new(code, NULL, 0);
    g_autoptr(Run) run = run_new();
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(AddressTally));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(AddressTally));
    g_autoptr(GArray) registers = g_array_new(FALSE, FALSE, sizeof(RegisterSample));
    guint count = MIN(code->instructions->len, MOST_SAMPLED_INSTRUCTIONS);
    for (guint i = 0; i < code->instructions->len; i++)
        g_array_append_vals(hits, &(AddressTally){code_instruction(code, i)->address, 0, SAMPLES, SAMPLES},
                            1);
    for (guint i = 0; i < SAMPLES * count; i++) {
        RegisterSample sample = {code_instruction(code, i % count)->address, 0, i, 1e-3};
        for (guint j = 0; j < GENERAL_REGISTERS; j++)
            sample.registers[j] = ((guint64)i * (j % 3) + 1) << (4 * j);
        g_array_append_val(registers, sample);
    }
    double total = (double)SAMPLES * hits->len;
    Sampling sampling = {run,
                         total,
                         total,
                         1e-3,
                         {1 << 15, 1 << 20, 1 << 25, 3e9, VECTOR_BITS},
                         TRUE,
                         TRUE,
                         g_ptr_array_new()};
    function_add_rows(function, &sampling, run_add_function(run, "program", "function"), hits, calls,
                      registers);
    g_free(code_text(code, code->entry));
    studies_finish(&sampling, FALSE);
    function_free(function);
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
    Code *code = code_read(file, &symbol, returning);
    if (code)
        measure_loops(code);
}
