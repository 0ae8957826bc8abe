#include "import/perf/code_category.h"

#include <string.h>

#include "model/category.h"

#define C_LIBRARY "^(libc|ld|ld-linux.*|ld-musl.*|libdl|librt)[-.]"

/* The first rule that matches decides. A NULL pattern matches anything. */
static const struct {
    const char *module, *symbol, *category;
} RULES[] = {
    {"^lib(g|i)?omp[0-9]*[-.]|^libnvomp|^libcraymp", NULL, CATEGORY_OPENMP},
    {"^lib(mpi|open-pal|open-rte|pmix?[-.]|fabric|uc[pts][-._]|psm2)|^mca_", NULL, CATEGORY_MPI},
    {"^lib(tbbmalloc|jemalloc|tcmalloc|mimalloc)", NULL, CATEGORY_MEMORY},
    {"^libtbb", NULL, CATEGORY_TBB},
    {"^libpthread", NULL, CATEGORY_PTHREAD},
    {"^lib(m[-.]|mvec|imf|svml|amdlibm|mkl|(open|flexi|c)?blas|blis|(sca)?lapack|flame|armpl|fftw)", NULL,
     CATEGORY_MATH},
    {C_LIBRARY "|^libstdc\\+\\+",
     "alloc|free$|memalign|unlink_chunk|^_*s?brk|^_*m(un)?map|^_Z(n[wa]|d[la])|^operator (new|delete)",
     CATEGORY_MEMORY},
    {C_LIBRARY, "^(__GI)?_*(w?mem|st[rp]|wcs)", CATEGORY_STRING},
    {C_LIBRARY, "pthread_|lll_|futex", CATEGORY_PTHREAD},
    {C_LIBRARY, "_IO_|printf|scanf|^(__GI)?_*(libc_)?[fp]?(read|write|open|close|puts|gets|flush)",
     CATEGORY_IO},
    {C_LIBRARY "|^\\[(?!unknown)|^vmlinux|\\.ko(\\.|$)", NULL, CATEGORY_SYSTEM},
    {"^$|^\\[unknown\\]$", NULL, CATEGORY_OTHERS},
};

static GRegex *module_patterns[G_N_ELEMENTS(RULES)], *symbol_patterns[G_N_ELEMENTS(RULES)];

static gpointer compile_rules(G_GNUC_UNUSED gpointer unused) {
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
        module_patterns[i] = g_regex_new(RULES[i].module, G_REGEX_RAW, 0, NULL);
        symbol_patterns[i] = RULES[i].symbol ? g_regex_new(RULES[i].symbol, G_REGEX_RAW, 0, NULL) : NULL;
    }
    return NULL;
}

const char *code_category(const char *module, const char *symbol) {
    static GOnce compiled = G_ONCE_INIT;
    g_once(&compiled, compile_rules, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_regex_match(module_patterns[i], module, 0, NULL) &&
            (!symbol_patterns[i] || g_regex_match(symbol_patterns[i], symbol, 0, NULL)))
            return RULES[i].category;
    return g_str_has_suffix(module, ".so") || strstr(module, ".so.") ? module : CATEGORY_APPLICATION;
}
