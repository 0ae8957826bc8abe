/* How compilers name what they make of a function. For source_name.c alone; pattern.h explains the patterns.
 */
#pragma once

#include "analysis/pair/reason.h"

typedef struct {
    const char *pattern;
    guint reason;
} Rule;

/* Suffixes, which may be stacked and numbered. A bare number is none: "init.2" is another static "init". */
static const Rule SUFFIXES[] = {
    /* GCC */
    {"._omp_fn", REASON_OUTLINED},
    {".omp_fn", REASON_OUTLINED},
    {"._omp_cpyfn", REASON_OUTLINED},
    {"._loopfn", REASON_OUTLINED},
    {".isra", REASON_CLONE},
    {".constprop", REASON_CLONE},
    {".clone.#", REASON_CLONE},
    {".simdclone", REASON_CLONE},
    {".localalias", REASON_CLONE},
    {".part.#", REASON_PART},
    {".cold", REASON_PART},
    {".hot", REASON_PART},
    {".lto_priv", REASON_HASH},
    /* Clang, AOCC, Arm and flang */
    {".omp_outlined*", REASON_OUTLINED},
    {".omp_task_*", REASON_OUTLINED},
    {".omp.reduction*", REASON_OUTLINED},
    {"..omp_par", REASON_OUTLINED},
    {".#.extracted", REASON_PART},
    {".extracted", REASON_PART},
    {".__part.#", REASON_PART},
    {".specialized", REASON_CLONE},
    {".internalized", REASON_CLONE},
    {".argprom", REASON_CLONE},
    {".argelim", REASON_CLONE},
    {".retelim", REASON_CLONE},
    {".cfi_jt", REASON_CLONE},
    {".cfi", REASON_CLONE},
    {".llvm.%", REASON_HASH},
    {".__uniq.#", REASON_HASH},
    /* Intel */
    {".DIR.OMP.*", REASON_OUTLINED},
    {"..#", REASON_CLONE},
    {".t#p", REASON_CLONE},
    {".^", REASON_DISPATCH},
    {".a", REASON_DISPATCH},
    {"$omp$*", REASON_OUTLINED},
    /* Cray, IBM and Fujitsu */
    {"$ck_L#_*", REASON_OUTLINED},
    {".LOOP@li.#", REASON_OUTLINED},
    {".REGION@li.#", REASON_OUTLINED},
    {"._OMP_#*", REASON_OUTLINED},
    {"._PRL_#*", REASON_OUTLINED},
    {"$$OL$$#", REASON_OUTLINED},
    {"$OL$#", REASON_OUTLINED},
    /* target_clones and multiversioning */
    {".default", REASON_DISPATCH},
    {".resolver", REASON_DISPATCH},
    {".ifunc", REASON_DISPATCH},
    {".arch_*", REASON_DISPATCH},
    {".avx", REASON_DISPATCH},
    {".avx#*", REASON_DISPATCH},
    {".sse#*", REASON_DISPATCH},
    {".ssse3", REASON_DISPATCH},
    {".fma", REASON_DISPATCH},
    {".fma4", REASON_DISPATCH},
    {".bmi2", REASON_DISPATCH},
    {".popcnt", REASON_DISPATCH},
    {".sve", REASON_DISPATCH},
    {".sve2", REASON_DISPATCH},
    {"._Msve*", REASON_DISPATCH},
    {"._Msimd", REASON_DISPATCH},
};

/* Names built around a function's, which is the first capture. They are tried in turn, so may be nested. */
static const Rule WRAPPERS[] = {
    {"=_omp_outlined*", REASON_OUTLINED}, /* Clang */
    {"_ZGV*_=", REASON_CLONE},            /* the vector function ABI */
    {"L_=_#__par_*", REASON_OUTLINED},    /* classic Intel */
    {"L_=_#__tree_reduce*", REASON_OUTLINED},

    {"__nv_=_PARALLEL_F#L#_*", REASON_OUTLINED}, /* AOCC, Arm and classic flang */
    {"__nv_=_TASK_F#L#_*", REASON_OUTLINED},
    {"__nv_=_F#L#_*", REASON_OUTLINED}, /* NVHPC */
    {"nvkernel_=_F#L#_*", REASON_OUTLINED},
    {"=__cray$mt$p#", REASON_OUTLINED},             /* Cray */
    {"__omp_offloading_%_%_=_l#", REASON_OUTLINED}, /* Clang's target regions */
    {"__omp_offloading_%_%_=_l#_debug__", REASON_OUTLINED},
    {"=@@*", REASON_HASH}, /* symbol versions */
    {"=@GLIBC*", REASON_HASH},
};

/* A Fortran routine and what holds it. `order` lists the captures from the outermost in. */
static const struct {
    const char *pattern;
    const char *order;
    gboolean contained; /* in another routine */
} FORTRAN_SCOPES[] = {
    {"__=_MOD_=", "01"},           /* gfortran */
    {"=_mp_=_IP_=_", "012", TRUE}, /* Intel */
    {"=_mp_=_", "01"},
    {"=_IP_=_", "01", TRUE},
    {"_QM=S=F=P=", "023", TRUE}, /* flang */
    {"_QM=F=P=", "012", TRUE},
    {"_QM=S=P=", "02"},
    {"_QM=P=", "01"},
    {"_QF=P=", "01", TRUE},
    {"_QFP=", "0", TRUE},
    {"__=_NMOD_=", "01"},    /* IBM */
    {"=$=$=_", "210", TRUE}, /* Cray */
    {"=$=_", "10"},
};

/* What Rust's older mangling writes for the characters that a symbol cannot hold. */
static const char *const RUST_ESCAPES[][2] = {
    {"::_$", "::$"}, {"$LT$", "<"},  {"$GT$", ">"},  {"$RF$", "&"},  {"$BP$", "*"},  {"$LP$", "("},
    {"$RP$", ")"},   {"$C$", ","},   {"$u20$", " "}, {"$u27$", "'"}, {"$u2b$", "+"}, {"$u3b$", ";"},
    {"$u3d$", "="},  {"$u5b$", "["}, {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"..", "::"},
};

static const char *const MAIN_PROGRAMS[] = {"MAIN__", "MAIN_", "_QQmain", NULL};

/* Symbols that say nothing of their function, or only by a number that changes with the build. */
static const char *const NAMELESS[] = {".omp*",
                                       "omp_outlined*",
                                       "__omp_outlined*",
                                       "outlined*.#",
                                       "OUTLINED_FUNCTION_#",
                                       "__cxx_global_*",
                                       "__static_initialization_and_destruction*",
                                       "_GLOBAL__*",
                                       "__sti__*",
                                       "unknown_function",
                                       "Unknown function",
                                       "<unknown>",
                                       "unknown_kernel_region",
                                       "[unknown]",
                                       "0x%",
                                       "",
                                       NULL};

/* What follows a function's name in the names of glibc's versions of it. */
static const char *const C_LIBRARY_VARIANTS[] = {"__=_sse#*", "__=_ssse3*",  "__=_avx*",    "__=_evex*",
                                                 "__=_erms",  "__=_fma*",    "__=_sve*",    "__=_a64fx",
                                                 "__=_simd",  "__=_asimd",   "__=_neon",    "__=_mops",
                                                 "__=_zva64", "__=_generic", "__=_power#*", NULL};
static const char *const C_LIBRARY_ALIASES[] = {
    "__GI___libc_=", "__GI___=", "__GI_=", "__libc_=", "__=", NULL};
