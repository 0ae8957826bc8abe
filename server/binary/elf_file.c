#include "binary/elf_file.h"

#include <elfutils/libdwfl.h>
#include <gelf.h>

#include "binary/sorted.h"

struct ElfFile {
    Dwfl *session;
    Dwfl_Module *module;
    Elf *elf;
    GArray *segments;    /* GElf_Phdr, the loaded ones */
    GArray *functions;   /* ElfSymbol, by address */
    GHashTable *imports; /* slot -> name */
};

SORTED_BY_ADDRESS(ElfSymbol);

static void read_segments(ElfFile *file) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            g_array_append_val(file->segments, segment);
}

static void read_functions(ElfFile *file) {
    int count = dwfl_module_getsymtab(file->module);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Word section;
        const char *name = dwfl_module_getsym_info(file->module, i, &symbol, &address, &section, NULL, NULL);
        if (!name || section == SHN_UNDEF || symbol.st_size == 0)
            continue;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC || GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) {
            ElfSymbol function = {address, symbol.st_size, name};
            g_array_append_val(file->functions, function);
        }
    }
    sort_by_address(file->functions);
}

static void read_relocations(ElfFile *file, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Scn *symbol_section = elf_getscn(file->elf, header->sh_link);
    GElf_Shdr symbol_header;
    if (!gelf_getshdr(symbol_section, &symbol_header))
        return;
    Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(symbol_section, NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        GElf_Sym symbol;
        int index = (int)GELF_R_SYM(relocation.r_info);
        if (index && gelf_getsym(symbols, index, &symbol))
            g_hash_table_insert(file->imports, GSIZE_TO_POINTER(relocation.r_offset),
                                elf_strptr(file->elf, symbol_header.sh_link, symbol.st_name));
    }
}

static void read_imports(ElfFile *file) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA && (header.sh_flags & SHF_ALLOC))
            read_relocations(file, section, &header);
}

ElfFile *elf_file_open(const char *path) {
    static const Dwfl_Callbacks CALLBACKS = {.find_debuginfo = dwfl_standard_find_debuginfo};
    /* libdw would ask those servers for each file without debug data, for 90 s a try. */
    g_unsetenv("DEBUGINFOD_URLS");
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(ElfFile) file = g_new0(ElfFile, 1);
    file->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    file->functions = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    file->imports = g_hash_table_new(NULL, NULL);
    file->session = dwfl_begin(&CALLBACKS);
    file->module = dwfl_report_elf(file->session, path, path, -1, 0, true);
    dwfl_report_end(file->session, NULL, NULL);
    GElf_Addr bias;
    file->elf = dwfl_module_getelf(file->module, &bias);
    if (!file->elf)
        return NULL;
    read_segments(file);
    read_functions(file);
    read_imports(file);
    return g_steal_pointer(&file);
}

void elf_file_close(ElfFile *file) {
    g_array_unref(file->segments);
    g_array_unref(file->functions);
    g_hash_table_unref(file->imports);
    dwfl_end(file->session);
    g_free(file);
}

gboolean elf_file_is_x86_64(const ElfFile *file) {
    GElf_Ehdr header;
    return gelf_getehdr(file->elf, &header) && header.e_machine == EM_X86_64;
}

char *elf_file_build_id(const ElfFile *file) {
    const unsigned char *bits;
    GElf_Addr address;
    int size = dwfl_module_build_id(file->module, &bits, &address);
    if (size <= 0)
        return NULL;
    GString *hex = g_string_new(NULL);
    for (int i = 0; i < size; i++)
        g_string_append_printf(hex, "%02x", bits[i]);
    return g_string_free(hex, FALSE);
}

Dwarf *elf_file_dwarf(ElfFile *file) {
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(file->module, &bias);
    return dwarf && bias == 0 ? dwarf : NULL;
}

guint64 elf_file_address(const ElfFile *file, guint64 offset) {
    for (guint i = 0; i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        if (offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    }
    return 0;
}

const guint8 *elf_file_bytes(const ElfFile *file, guint64 address, guint64 size) {
    size_t file_size;
    const guint8 *content = (const guint8 *)elf_rawfile(file->elf, &file_size);
    for (guint i = 0; content && i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        guint64 inside = address - segment->p_vaddr, offset = segment->p_offset + inside;
        if (inside < segment->p_filesz && size <= segment->p_filesz - inside && offset < file_size &&
            size <= file_size - offset)
            return content + offset;
    }
    return NULL;
}

const ElfSymbol *elf_file_function_at(const ElfFile *file, guint64 address) {
    const ElfSymbol *symbol = last_at_or_before(file->functions, address);
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

const char *elf_file_import_at(const ElfFile *file, guint64 slot) {
    return g_hash_table_lookup(file->imports, GSIZE_TO_POINTER(slot));
}
