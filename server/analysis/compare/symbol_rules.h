/* How compilers name what they make of a function. For source_name.c alone; pattern.h explains the patterns.
 */
#pragma once

#include "analysis/compare/reason.h"

typedef struct {
    const char *pattern;
    guint reason;
} Rule;

/* Suffixes, which may be stacked and numbered. A bare number is none: "init.2" is another static "init". */
static const Rule SUFFIXES[] = {
    /* GCC */
    {"._omp_fn", REASON_OUTLINED},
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
    {".omp_outlined_debug__", REASON_OUTLINED},
    {".omp_outlined", REASON_OUTLINED},
    {".omp.reduction.reduction_func", REASON_OUTLINED},
    {"..omp_par", REASON_OUTLINED},
    {".#.extracted", REASON_PART},
    {".extracted", REASON_PART},
    {".__part.#", REASON_PART},
    {".specialized", REASON_CLONE},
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
    {".A", REASON_DISPATCH},
    {".L", REASON_DISPATCH},
    {".R", REASON_DISPATCH},
    {".V", REASON_DISPATCH},
    {".X", REASON_DISPATCH},
    {".Z", REASON_DISPATCH},

    /* Cray and IBM */
    {"$ck_L#_#", REASON_OUTLINED},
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
    {"._Msve*", REASON_DISPATCH},
    {"._Msimd", REASON_DISPATCH},
};

/* Names built around a function's, which is the first capture. */
static const Rule WRAPPERS[] = {
    {"L_=_#__par_*", REASON_OUTLINED}, /* classic Intel */
    {"L_=_#__tree_reduce*", REASON_OUTLINED},

    {"__nv_=_PARALLEL_F#L#_*", REASON_OUTLINED}, /* AOCC, Arm and classic flang */
    {"__nv_=_TASK_F#L#_*", REASON_OUTLINED},
    {"__nv_=_F#L#_*", REASON_OUTLINED},             /* NVHPC */
    {"=__cray$mt$p#", REASON_OUTLINED},             /* Cray */
    {"__omp_offloading_%_%_=_l#", REASON_OUTLINED}, /* Clang's target regions */
    {"=@@*", REASON_HASH},                          /* symbol versions */
    {"=@GLIBC*", REASON_HASH},
};

/* A Fortran module and its routine. */
static const struct {
    const char *pattern;
    guint module_capture;
} FORTRAN_MODULES[] = {
    {"__=_MOD_=", 0},  /* gfortran */
    {"=_mp_=_", 0},    /* Intel */
    {"_QM=P=", 0},     /* flang */
    {"__=_NMOD_=", 0}, /* IBM */
    {"=$=_", 1},       /* Cray */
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
