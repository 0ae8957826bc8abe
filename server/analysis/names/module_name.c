#include "analysis/names/module_name.h"

#include <string.h>

#include "analysis/names/pattern.h"

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* By family. MPI's transports count as MPI, since one implementation links in what another loads. */
static const struct {
    ModuleKind kind;
    const char *const *families;
} KINDS[] = {
    {MODULE_OPENMP, PATTERNS("libgomp", "libomp", "libomp_*", "libomp5", "libiomp5", "libnvomp", "libcraymp",
                             "libxlsmp", "libpgmp", "libfjomp")},
    {MODULE_MPI,
     PATTERNS("libmpi", "libmpi_mpifh", "libmpi_usempi*", "libmpi_cxx", "libmpi_cray", "libmpi_gnu*",
              "libmpi_intel", "libmpi_nvidia", "libmpi_aocc", "libmpi_ibm*", "libmpi_mt", "libmpich*",
              "libmpifort*", "libmpicxx", "libopen-pal", "libopen-rte", "libpmi", "libpmi2", "libpmix",
              "mca_*", "libmca_*", "libucp", "libucs", "libucm", "libuct", "libuct_*", "libucc", "libhcoll",
              "libfabric", "lib*-fi", "libpsm2", "libibverbs", "libmlx5*", "librdmacm", "libcxi",
              "libmpi_gtl_*", "libmpi_f#", "libmvapich*")},
    {MODULE_C_LIBRARY, PATTERNS("libc", "libpthread")},
    {MODULE_MATH,
     PATTERNS("libm", "libmvec", "libimf", "libsvml", "libamath*", "libalm", "libamdlibm", "libmkl_*",
              "libarmpl*", "libblas", "libopenblas*", "liblapack", "libblis*", "libfftw*")},
    {MODULE_SYSTEM, PATTERNS("kernel", "[*", "anon", "//anon", "Unknown module", "SYSTEM CALL", "ld",
                             "ld-linux*", "linux-vdso", "*.ko")},
};

/* By what they choose: threading, the interface, the processor, the build. */
static const char *const *const FLAVOURS[] = {
    PATTERNS("mp", "omp", "openmp", "mpi", "openmpi", "mpich", "mt", "thread", "threads", "pthread",
             "pthreads", "serial", "seq", "sequential"),
    PATTERNS("lp64", "ilp64", "int64"),
    PATTERNS("aarch64", "neoverse", "n#", "v#", "sve", "avx", "avx#", "mc#", "def"),
    PATTERNS("d", "dbg", "debug", "opt", "release", "gnu", "gcc", "gf", "intel", "clang"),
};

static const char *const KERNELS[] = {"vmlinux*", "[kernel.kallsyms]", "[kernel]", NULL};

static const char *const OPENMP_FUNCTIONS[] = {"__kmp_*", "__kmpc_*", "kmp_flag*", "GOMP_*", "gomp_*", NULL};
static const char *const MPI_FUNCTIONS[] = {"MPI_*",   "PMPI_*", "MPID*_*", "MPIR_*",
                                            "I_MPI_*", "ompi_*", NULL};

static char *find_extension(char *name) {
    for (char *dot = strstr(name, ".so"); dot; dot = strstr(dot + 1, ".so"))
        if (!dot[3] || dot[3] == '.')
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
    enum {
        LONGEST_FILE_NAME = 255
    };
    const char *name = *module == '/' && module[1] != '/' ? strrchr(module, '/') + 1 : module;
    char *family = g_strndup(any_pattern_matches(KERNELS, name) ? "kernel" : name, LONGEST_FILE_NAME);
    char *extension = find_extension(family);
    if (extension)
        *extension = '\0';
    for (char *at = family + (*family != '\0'); *at; at++)
        if (starts_version(at)) {
            *at = '\0';
            break;
        }
    return family;
}

static guint flavour_kind(const char *word) {
    for (guint i = 0; i < G_N_ELEMENTS(FLAVOURS); i++)
        if (any_pattern_matches(FLAVOURS[i], word))
            return i + 1;
    return 0;
}

/* Returns the start of the last word, or NULL if there is only one. */
static char *last_word(char *name) {
    for (char *at = name + strlen(name); at > name; at--)
        if (*at == '_' || *at == '-')
            return at + 1;
    return NULL;
}

char *module_product(const char *module) {
    char *product = module_family(module);
    for (char *word; (word = last_word(product)) && flavour_kind(word);)
        word[-1] = '\0';
    return product;
}

guint module_flavour(const char *module) {
    g_autofree char *family = module_family(module);
    const char *word = last_word(family);
    return word ? flavour_kind(word) : 0;
}

ModuleKind module_kind(const char *module) {
    g_autofree char *family = module_family(module);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (any_pattern_matches(KINDS[i].families, family))
            return KINDS[i].kind;
    return find_extension((char *)module) || g_str_has_suffix(module, ".a") ? MODULE_LIBRARY : MODULE_PROGRAM;
}

ModuleKind function_runtime(const char *name, ModuleKind kind) {
    if (runtime_name(kind))
        return kind;
    if (any_pattern_matches(OPENMP_FUNCTIONS, name))
        return MODULE_OPENMP;
    return any_pattern_matches(MPI_FUNCTIONS, name) && !strpbrk(name, ":(") ? MODULE_MPI : kind;
}

const char *runtime_name(ModuleKind kind) {
    return kind == MODULE_OPENMP ? "OpenMP runtime" : kind == MODULE_MPI ? "MPI" : NULL;
}
