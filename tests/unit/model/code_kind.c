#include "model/code_kind.h"
#include "model/category.h"
#include "unit.h"

static void assert_category(const char *module, const char *symbol, const char *wanted) {
    const char *category = code_category(module, symbol);
    if (!g_str_equal(category, wanted))
        g_error("%s in %s is %s, not %s", symbol, module, category, wanted);
}

static void assert_modules(const char *modules, const char *wanted) {
    g_auto(GStrv) names = g_strsplit(modules, " ", -1);
    for (char **name = names; *name; name++)
        assert_category(*name, "f", wanted ? wanted : *name);
}

static void assert_symbols(const char *module, const char *symbols, const char *wanted) {
    g_auto(GStrv) names = g_strsplit(symbols, "; ", -1);
    for (char **name = names; *name; name++)
        assert_category(module, *name, wanted);
}

UNIT_TEST(libraries_are_known_by_their_names) {
    assert_modules("libomp.so.5 libgomp-a34b3233.so.1 libiomp5.so libfjomp.so libfjomphk.so libxlsmp.so.1",
                   CATEGORY_OPENMP);
    assert_modules(
        "libmpi.so.40 libmpi_gnu_91.so.12 libmlx5.so.1 libbnxt_re-rdmav34.so libpsm2.so.2 libuct_ib.so.0 "
        "libverbs-fi.so mca_btl_vader.so libpami.so.3 libmpich.a",
        CATEGORY_MPI);
    assert_modules("libm-2.28.so libamath.so libalm.so libnvcpumath.so libsci_gnu_61_mp.so.5 libessl.so.1 "
                   "libscipy_openblas64_-ff651d7f.so libfjlapackexsve.so.1",
                   CATEGORY_MATH);
    assert_modules("libtbbmalloc.so.2 libjemalloc.so.2", CATEGORY_MEMORY);
    assert_modules("libtbb.so.12", CATEGORY_TBB);
    assert_modules("[kernel.kallsyms] [xfs] nvidia.ko.xz vmlinux-6.1 [vdso] ld-linux-x86-64.so.2 ld-2.31.so",
                   CATEGORY_SYSTEM);
    assert_modules("[unknown] anon", CATEGORY_OTHERS);
}

UNIT_TEST(look_alikes_are_not_taken_for_known_libraries) {
    assert_modules(
        "libmpir.so.23 libompl.so.17 libomptarget.so libmpfr.so.6 libblast.so libc10.so libsharp.so "
        "libcrypto.so.3 libgfortran.so.5 kernel.so",
        NULL);
    assert_modules("solver kernel ld mca_solver", CATEGORY_APPLICATION);
}

UNIT_TEST(the_c_library_is_sorted_by_function) {
    assert_symbols("libc.so.6",
                   "free; cfree@GLIBC_2.2.5; __GI___libc_free; _int_free; unlink_chunk.constprop.0; "
                   "malloc@@GLIBC_2.2.5; posix_memalign; __munmap",
                   CATEGORY_MEMORY);
    assert_symbols("libc.so.6", "__strlen_avx2; memcpy@@GLIBC_2.14", CATEGORY_STRING);
    assert_symbols("libc.so.6", "pthread_mutex_lock@@GLIBC_2.2.5; __lll_lock_wait", CATEGORY_PTHREAD);
    assert_symbols("libc.so.6", "_IO_fwrite; __GI___libc_write; __vfprintf_internal", CATEGORY_IO);
    assert_symbols("libc.so.6", "qsort; regfree; fallocate", CATEGORY_SYSTEM);
    assert_symbols("libstdc++.so.6", "operator new(unsigned long); _ZdlPv@@GLIBCXX_3.4", CATEGORY_MEMORY);
    assert_symbols("libstdc++.so.6", "std::basic_string<char, std::allocator<char> >::find(char)",
                   "libstdc++.so.6");
}

UNIT_TEST(what_is_linked_statically_is_known_by_its_symbols) {
    assert_symbols("solver", "__kmp_fork_barrier; gomp_barrier_wait; bool __kmp_wait_template<int>(int)",
                   CATEGORY_OPENMP);
    assert_symbols("solver", "MPIDI_CH3I_Progress; PMPI_Wait; opal_progress", CATEGORY_MPI);
    assert_symbols("solver", "__svml_exp4; exp; mkl_blas_avx2_dgemm_kernel_0", CATEGORY_MATH);
    assert_symbols("solver", "__intel_avx_rep_memcpy; __memset_avx2_unaligned_erms", CATEGORY_STRING);
    assert_symbols("solver", "malloc; exponent; MPI_Halo::send(int); mpi_setup_; read_input",
                   CATEGORY_APPLICATION);
    assert_symbols("[kernel.kallsyms]", "memset; __memcpy_erms", CATEGORY_SYSTEM);
    assert_symbols("libmkl_core.so", "__intel_avx_rep_memcpy", CATEGORY_MATH);
}
