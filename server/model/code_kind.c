#include "model/code_kind.h"

#include <string.h>

#include "base/id_map.h"
#include "base/pattern.h"
#include "model/category.h"

enum {
    LONGEST_NAME = 255, /* of a file; and as much of a symbol as is looked at */
    REMEMBERED_MODULES = 256,
};

/* The first row that fits decides. */
static const struct {
    CodeKind kind;
    const char *const *families;     /* see module_family */
    const char *const *linked;       /* functions that are of this kind wherever they were linked */
    const char *const *in_c_library; /* without leading underscores and the prefixes of glibc's aliases */
} KINDS[] = {
    {CODE_OPENMP,
     PATTERNS("OpenMP", "libgomp", "libomp", "libomp_*", "libomp5", "libiomp5*", "libnvomp", "libpgmp",
              "libcraymp", "libxlsmp", "libxlomp_ser", "libfjomp*"),
     PATTERNS("*__kmp_*", "__kmpc_*", "kmp_flag*", "GOMP_*", "gomp_*", "__nvomp_*", "_xlsmp*", "_cray$mt_*")},
    /* Transports count as MPI, since one implementation links in what another loads. */
    {CODE_MPI,
     PATTERNS("MPI", "libmpi", "libmpi_mpifh", "libmpi_usempi*", "libmpi_cxx", "libmpi_cray*", "libmpi_gnu*",
              "libmpi_intel*", "libmpi_nvidia*", "libmpi_aocc*", "libmpi_amd*", "libmpi_ibm*", "libmpi_mt",
              "libmpi_dbg*", "libmpi_ilp64", "libmpi_abi", "libmpi_gtl_*", "libmpi_f#", "libmpich*",
              "libmpifort*", "libmpicxx", "libmpi++", "libmpigf", "libmvapich*", "libopen-pal", "libopen-rte",
              "libprrte", "libpmi", "libpmi2", "libpmix", "libpals", "mca_*", "libmca_*", "libucp", "libucs",
              "libucs_*", "libucm", "libucm_*", "libuct", "libuct_*", "libucc", "libucc_*", "libhcoll",
              "hmca_*", "libsharp_coll", "libmxm", "libfabric", "lib*-fi", "libpsm2", "libpsm3*",
              "libpsm_infinipath", "libibverbs", "librdmacm", "lib*-rdmav#", "libmlx4*", "libmlx5*", "libefa",
              "libcxi", "libugni", "libdmapp", "libxpmem", "libportals", "libpami*", "libtofucom"),
     PATTERNS("MPI_*", "PMPI_*", "pmpi_*", "MPID*_*", "MPIR_*", "MPIC_*", "MPII_*", "MPIU_*", "MPIX_*",
              "I_MPI_*", "ompi_*", "opal_progress*", "opal_convertor_*", "mca_btl_*", "mca_pml_*",
              "mca_coll_*", "ucp_worker_*", "ucp_tag_*", "uct_mm_*", "uct_rc_*", "uct_dc_*", "uct_ud_*",
              "ofi_cq_*", "psm2_*", "psm3_*", "PMIx_*")},
    {CODE_MEMORY,
     PATTERNS("libtbbmalloc*", "libjemalloc*", "libtcmalloc*", "libmimalloc*", "libsnmalloc*", "libhoard",
              "libmemkind"),
     PATTERNS("operator new*", "operator delete*", "_Znw*", "_Zna*", "_Zdl*", "_Zda*", "_int_malloc",
              "_int_free*", "_int_realloc", "malloc_consolidate", "__libc_malloc", "__libc_calloc",
              "__libc_free", "for_alloc_allocatable*", "for_dealloc_allocatable*"),
     PATTERNS("*malloc*", "calloc", "*realloc*", "valloc", "pvalloc", "aligned_alloc", "*memalign*", "free",
              "cfree", "int_free*", "*_chunk", "tcache_*", "arena_get*", "*_heap", "heap_trim", "systrim",
              "alloc_perturb", "brk", "sbrk", "mmap*", "munmap", "mremap", "madvise")},
    {CODE_TBB, PATTERNS("libtbb*"), PATTERNS("tbb::detail::r1::*")},
    {CODE_STRING, PATTERNS("libastring"),
     PATTERNS("__memcpy_*", "__memmove_*", "__memset_*", "__memcmp_*", "_intel_fast_mem*", "__intel_*mem*",
              "__c_mcopy*", "__c_mset*", "__c_mzero*"),
     PATTERNS("mem*", "wmem*", "rawmemchr*", "str*", "stp*", "wcs*", "bcmp", "bcopy", "bzero")},
    {CODE_PTHREAD, PATTERNS("libpthread"), NULL,
     PATTERNS("*pthread_*", "*lll_*", "*futex*", "sem_*", "new_sem_*")},
    {CODE_IO, NULL, NULL,
     PATTERNS("IO_*", "*printf*", "*scanf*", "read*", "fread*", "pread*", "write*", "fwrite*", "pwrite*",
              "open*", "fopen*", "popen", "close*", "fclose", "pclose", "puts", "fputs*", "fputc", "putc*",
              "gets", "fgets*", "fgetc", "getc", "getdelim", "getline", "fflush*", "fseek*", "lseek*",
              "fsync")},
    {CODE_MATH,
     PATTERNS("libm", "libmvec", "libquadmath", "libopenlibm", "libsleef*", "libimf", "libsvml", "libamath*",
              "libalm*", "libamdlibm*", "libpgmath", "libnvcpumath*", "libcraymath", "libmass", "libmassv*",
              "libmass_simd*"),
     PATTERNS("__libm_*", "__svml_*", "__ieee754_*", "__bwr_*", "__powr*", "__powi*", "amd_vr*", "Sleef_*",
              "exp", "expf", "log", "logf", "pow", "powf", "sin", "sinf", "cos", "cosf", "tanh", "tanhf",
              "__exp_fma", "__log_fma", "__pow_fma", "__sin_fma", "__cos_fma")},
    {CODE_NUMERICAL,
     PATTERNS("libblas", "libblas#*", "libblas_*", "libcblas*", "libgslcblas", "lib*openblas*",
              "libflexiblas*", "libblis*", "libatlas", "libsatlas", "libtatlas", "liblapack*",
              "libscalapack*", "libflame", "libfftw*", "libmkl*", "libarmpl*", "libacml*", "libaoclsparse",
              "libsci_*", "libessl*", "libnvpl_*", "libfjlapack*", "libfjscalapack*", "libssl2mt*",
              "libcublas*", "libcufft*", "librocblas", "librocfft"),
     PATTERNS("mkl_blas_*", "mkl_lapack_*", "mkl_dft_*", "mkl_vml_*", "mkl_sparse_*")},
    {CODE_LANGUAGE, PATTERNS("libstdc++", "libc++", "libc++abi", "libgcc_s", "libatomic", "libgfortran",
                             "libifcore*", "libifport", "libintlc", "libirc", "libflang*",
                             "libFortranRuntime", "libnvf", "libnvc", "libxlf90*", "libfj90*")},
    {CODE_C_LIBRARY, PATTERNS("libc", "ld-musl*")},
    {CODE_SYSTEM,
     PATTERNS("ld", "ld64", "ld-linux*", "libdl", "librt", "linux-vdso*", "[vdso*", "[vsyscall]")},
    {CODE_UNKNOWN,
     PATTERNS("[unknown]", "Unknown*", "anon", "//anon", "[anon*", "[heap]", "[stack*", "[JIT]*")},
    {CODE_KERNEL, PATTERNS("kernel", "SYSTEM CALL", "[*", "*.ko", "*.ko.*")},
};

static const char *find_extension(const char *name) {
    for (const char *dot = strstr(name, ".so"); dot; dot = strstr(dot + 1, ".so"))
        if (!dot[3] || dot[3] == '.' || dot[3] == ' ') /* "libm.so (deleted)" */
            return dot;
    return g_str_has_suffix(name, ".dylib") || g_str_has_suffix(name, ".dll") ? strrchr(name, '.') : NULL;
}

static gboolean starts_version(const char *at) {
    const gsize wheel_hash = strlen("-a34b3233");
    const char *number_end = pattern_prefix("-#", at);
    return (number_end && !g_ascii_isalpha(*number_end)) || pattern_prefix("-r#", at) ||
           pattern_prefix("#.#", at) || pattern_prefix(".#", at) || pattern_prefix(".cpython-", at) ||
           pattern_prefix(".abi3", at) || pattern_prefix("-%", at) == at + wheel_hash;
}

char *module_family(const char *module) {
    const char *name = *module == '/' && module[1] != '/' ? strrchr(module, '/') + 1 : module;
    gboolean is_kernel = any_pattern_matches(PATTERNS("vmlinux*", "[kernel.kallsyms]", "[kernel]"), name);
    char *family = g_strndup(is_kernel ? "kernel" : name, LONGEST_NAME);
    const char *extension = find_extension(family);
    if (extension)
        family[extension - family] = '\0';
    for (char *at = family + (*family != '\0'); *at; at++)
        if (starts_version(at)) {
            *at = '\0';
            break;
        }
    return family;
}

static CodeKind look_up_module(const char *module) {
    g_autofree char *family = module_family(module);
    if (g_str_has_suffix(family, ".a"))
        *strrchr(family, '.') = '\0';
    gboolean is_library = find_extension(module) || g_str_has_suffix(module, ".a");
    /* A program may be called "ld" or "mca_solver". Tools that instrument know a runtime only by its kind. */
    gboolean may_be_library =
        is_library || any_pattern_matches(PATTERNS("lib*", "[*", "ld-linux*", "MPI", "OpenMP"), family);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        gboolean is_file = KINDS[i].kind != CODE_KERNEL && KINDS[i].kind != CODE_UNKNOWN;
        if ((is_file ? may_be_library : !is_library) && any_pattern_matches(KINDS[i].families, family))
            return KINDS[i].kind;
    }
    return is_library ? CODE_LIBRARY : CODE_PROGRAM;
}

/* Callers ask for each row, and a run has few modules. */
CodeKind module_kind(const char *module) {
    static _Thread_local struct {
        guint64 id;
        CodeKind kind;
    } remembered[REMEMBERED_MODULES];
    guint64 id = hash_text(module), slot = id % REMEMBERED_MODULES;
    if (remembered[slot].id != id) {
        remembered[slot].id = id;
        remembered[slot].kind = look_up_module(module);
    }
    return remembered[slot].kind;
}

static const char *without_c_prefixes(const char *name) {
    name += g_str_has_prefix(name, "__GI_") ? strlen("__GI_") : 0;
    name += strspn(name, "_");
    return name + (g_str_has_prefix(name, "libc_") ? strlen("libc_") : 0);
}

/* How the `linked` patterns begin, which rules out nearly every name at once. */
typedef struct {
    guint8 pairs[G_MAXUINT8 + 1]; /* by a hash of the first two characters, which are no wildcards */
    const char *others[G_N_ELEMENTS(KINDS)]; /* the few that start with "*", up to a NULL */
} Openings;

static guint8 opening_of(const char *text) {
    return (guint8)(*text ? text[0] * 33 + text[1] : 0);
}

static gpointer collect_openings(gpointer unused G_GNUC_UNUSED) {
    static Openings openings;
    gsize others = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        for (const char *const *pattern = KINDS[i].linked; pattern && *pattern; pattern++)
            if (!is_wildcard((*pattern)[0]) && !is_wildcard((*pattern)[1]))
                openings.pairs[opening_of(*pattern)] = TRUE;
            else
                openings.others[others++] = *pattern;
    g_assert(others < G_N_ELEMENTS(openings.others));
    return &openings;
}

static gboolean may_be_linked(const char *name) {
    static GOnce once = G_ONCE_INIT;
    const Openings *openings = g_once(&once, collect_openings, NULL);
    return openings->pairs[opening_of(name)] || any_pattern_matches(openings->others, name);
}

CodeKind function_kind(CodeKind module, const char *symbol) {
    gboolean in_c_library = module == CODE_C_LIBRARY || module == CODE_SYSTEM;
    if (!symbol || module == CODE_KERNEL || module == CODE_OPENMP || module == CODE_MPI)
        return module;
    char name[LONGEST_NAME + 1];
    gsize length = MIN(strcspn(symbol, in_c_library ? "@." : "@"), LONGEST_NAME);
    memcpy(name, symbol, length);
    name[length] = '\0';
    if (!in_c_library && !may_be_linked(name))
        return module;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        CodeKind kind = KINDS[i].kind;
        gboolean is_runtime = kind == CODE_OPENMP || kind == CODE_MPI;
        /* A library of a known kind keeps its own copies of exp or memcpy, and "MPI_Halo::send" is a class's.
         */
        if ((module > CODE_C_LIBRARY && !is_runtime) || (kind == CODE_MPI && strpbrk(name, ":(")))
            continue;
        if (in_c_library ? any_pattern_matches(KINDS[i].in_c_library, without_c_prefixes(name))
                         : any_pattern_matches(KINDS[i].linked, name))
            return kind;
    }
    return module;
}

const char *kind_category(CodeKind kind) {
    static const char *const CATEGORIES[] = {
        [CODE_PROGRAM] = CATEGORY_APPLICATION,
        [CODE_LIBRARY] = CATEGORY_OTHERS,
        [CODE_LANGUAGE] = CATEGORY_OTHERS,
        [CODE_UNKNOWN] = CATEGORY_OTHERS,
        [CODE_KERNEL] = CATEGORY_SYSTEM,
        [CODE_SYSTEM] = CATEGORY_SYSTEM,
        [CODE_C_LIBRARY] = CATEGORY_SYSTEM,
        [CODE_MEMORY] = CATEGORY_MEMORY,
        [CODE_STRING] = CATEGORY_STRING,
        [CODE_IO] = CATEGORY_IO,
        [CODE_PTHREAD] = CATEGORY_PTHREAD,
        [CODE_MATH] = CATEGORY_MATH,
        [CODE_NUMERICAL] = CATEGORY_MATH,
        [CODE_OPENMP] = CATEGORY_OPENMP,
        [CODE_MPI] = CATEGORY_MPI,
        [CODE_TBB] = CATEGORY_TBB,
    };
    return CATEGORIES[kind];
}

const char *code_category(const char *module, const char *symbol) {
    /* Only ONE View calls the kernel so. Among samples, it is the name of a program. */
    CodeKind kind = function_kind(g_str_equal(module, "kernel") ? CODE_PROGRAM : module_kind(module), symbol);
    if (kind == CODE_LIBRARY || kind == CODE_LANGUAGE)
        return module;
    return kind_category(kind == CODE_PROGRAM && !*module ? CODE_UNKNOWN : kind);
}
