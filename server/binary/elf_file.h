/* An executable or shared library on disk. Addresses are those that the linker gave. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct ElfFile ElfFile;

typedef struct ElfSymbol {
    guint64 address;
    guint64 size;
    const char *name;
} ElfSymbol;

/* Returns NULL unless `path` is a readable ELF file. Separate debug files are found as gdb finds them. */
ElfFile *elf_file_open(const char *path);
void elf_file_close(ElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_close)

gboolean elf_file_is_x86_64(const ElfFile *file);

/* Returns the build id in hex, or NULL. The caller frees it. */
char *elf_file_build_id(const ElfFile *file);

/* Returns the debug data, which the file owns, or NULL. */
Dwarf *elf_file_dwarf(ElfFile *file);

/* Returns the address at which the byte at `offset` in the file is loaded, or 0. */
guint64 elf_file_address(const ElfFile *file, guint64 offset);

/* Returns the `size` bytes at `address`, or NULL if the file does not hold them all. */
const guint8 *elf_file_bytes(const ElfFile *file, guint64 address, guint64 size);

/* Returns the function that holds `address`, or NULL. */
const ElfSymbol *elf_file_function_at(const ElfFile *file, guint64 address);

/* Returns the name that the dynamic linker binds to the pointer at `slot`, or NULL. */
const char *elf_file_import_at(const ElfFile *file, guint64 slot);
