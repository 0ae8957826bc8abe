#include "analysis/names/signature.h"
#include "analysis/names/symbol.h"
#include "model/source_name.h"
#include "unit.h"

static void assert_source(const char *symbol, gboolean in_c_library, const char *wanted) {
    g_autofree char *text = source_name(in_c_library ? "libc.so.6" : "", symbol).text;
    g_assert_cmpstr(text, ==, wanted);
}

UNIT_TEST(each_compiler_s_suffixes_come_off) {
    static const char *const SUFFIXES[] = {"._omp_fn.0",
                                           "._omp_cpyfn.1",
                                           "._loopfn.0",
                                           ".isra.0",
                                           ".constprop.0.isra.0",
                                           ".clone.3",
                                           ".simdclone.1",
                                           ".localalias",
                                           ".part.0",
                                           ".cold",
                                           ".cold.2",
                                           ".hot",
                                           "._omp_fn.0.lto_priv.0",
                                           ".omp_outlined",
                                           ".omp_outlined.12",
                                           ".omp_outlined_debug__",
                                           ".omp_outlined.omp.reduction.reduction_func",
                                           "..omp_par.2",
                                           ".109.extracted",
                                           ".extracted",
                                           ".__part.1",
                                           ".specialized.1",
                                           ".argprom",
                                           ".argelim",
                                           ".retelim",
                                           ".cfi",
                                           ".cfi_jt",
                                           ".llvm.8812.cfi",
                                           ".llvm.A2F4",
                                           ".__uniq.1234.llvm.5",
                                           ".DIR.OMP.PARALLEL.LOOP.2.split104",
                                           "..0",
                                           ".A",
                                           ".V",
                                           ".Z",
                                           "$ck_L120_3",
                                           "$$OL$$1",
                                           "$OL$2",
                                           ".default.1",
                                           ".resolver",
                                           ".ifunc",
                                           ".avx2.0",
                                           ".avx512f",
                                           ".sse4.2",
                                           ".ssse3",
                                           ".fma",
                                           ".arch_skylake_avx512",
                                           "._Msve2",
                                           "__cray$mt$p0001",

                                           "@@GLIBC_2.2.5",
                                           "@GLIBC_2.14"};
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++) {
        g_autofree char *symbol = g_strconcat("flux", SUFFIXES[i], NULL);
        assert_source(symbol, FALSE, "flux");
    }
}

UNIT_TEST(decorated_names_give_their_function) {
    static const char *const CASES[][2] = {
        {"L_flux_120__par_region0_2_0", "flux"},
        {"L_step_2_120__par_loop1_2_1", "step_2"},
        {"L__Z4fluxi_12__par_loop0_2_0", "flux(int)"},
        {"L_flux_12__tree_reduce0_2_1", "flux"},
        {"__nv_flux__PARALLEL_F1L594_2_", "flux_"},
        {"__nv_flux__TASK_F1L5_2", "flux_"},
        {"__nv_flux_F216L31_4", "flux"},
        {"__omp_offloading_fd02_4a1b_flux_l12", "flux"},
        {"grid_mp_halo__tree_reduce_23", "grid::halo"},
        {"init.2.cold", "init.2"},
        {"__grid_MOD_halo", "grid::halo"},
        {"grid_mp_halo_.DIR.OMP.PARALLEL.2", "grid::halo"},
        {"_QMgridPhalo..omp_par", "grid::halo"},
        {"__grid_NMOD_halo", "grid::halo"},
        {"halo$grid_$ck_L12_1", "grid::halo"},
        {"module_mp_rain_mp_mp_driver_", "module_mp_rain::mp_driver"},
        {"_QPhalo", "halo_"},
        {"_QQmain", "MAIN_"},
        {"MAIN__._omp_fn.0", "MAIN_"},
        {"_ZN1g3runEi.isra.0", "g::run(int)"},
        {"g::run(int) [clone .1] [clone .extracted]", "g::run(int)"},
        {"g::run(int) [clone .is...", "g::run(int)"},
        {"g::run(std::pair&l...", "g::run(std::pair"},
        {"name[abi:cxx11](tag[abi:v2])", "name(tag)"},
        {"bool _INTERNAL021345c1::wait<int>(int)", "bool wait<int>(int)"},
        {"_INTERNAL_24_______src_a_cpp_0b9a1f5c::wait(int)", "wait(int)"},
        {"core::fmt::write::h0123456789abcdef", "core::fmt::write"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_source(CASES[i][0], FALSE, CASES[i][1]);
}

UNIT_TEST(names_that_only_look_decorated_stay_whole) {
    static const char *const NAMES[] = {"f",
                                        "init.2",
                                        "runtime.clone",
                                        "pkg.coldstart",
                                        "json.Encoder.default",
                                        "pkg._Model",
                                        "sum_tree_reduce_2",
                                        "a.part",
                                        "memcpy@plt",
                                        "_Zebra",
                                        "__intel_avx_rep_memset",
                                        "f(char const*, ...)",
                                        "MY_INTERNAL_T::f()",
                                        "...",
                                        ".omp_outlined..2",
                                        ".cold",
                                        "__cxx_global_var_init.12.llvm.3",
                                        "x[abi:"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        assert_source(NAMES[i], FALSE, NAMES[i]);
}

UNIT_TEST(a_name_that_would_demangle_to_terabytes_stays_mangled) {
    g_autoptr(GString) name = g_string_new("_Z1f1AIiE");
    for (const char *id = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *id; id++)
        g_string_append_printf(name, "S_IS%c_S%c_E", *id, *id);
    assert_source(name->str, FALSE, name->str);
}

UNIT_TEST(a_name_with_many_harmless_back_references_is_demangled) {
    g_autoptr(GString) name = g_string_new("_Z1f1A");
    for (int i = 0; i < 100; i++)
        g_string_append(name, "S_");
    g_autofree char *plain = demangled_name(name->str);
    g_assert_true(g_str_has_prefix(plain, "f(A, A, A"));
}

UNIT_TEST(the_c_library_has_aliases_and_variants) {
    assert_source("__memset_avx512_unaligned_erms", TRUE, "memset");
    assert_source("__memset_chk_evex", TRUE, "memset_chk");
    assert_source("__GI___sched_yield", TRUE, "sched_yield");
    assert_source("__libc_malloc", TRUE, "malloc");
    assert_source("_exit", TRUE, "_exit");
}

UNIT_TEST(brackets_give_the_parts_of_a_name) {
    static const char *const CASES[][2] = {
        {"void ns::f<int, a<b> >(int) const", "ns::f"},
        {"std::enable_if<((4)>(5)), v<float> >::type s::operator()<4>(c<int, 4>) const", "s::operator()"},
        {"bool operator< <t>(t const&, t const&)", "operator< "},
        {"a::operator<<(int)", "a::operator<<"},
        {"m<int>& m<int>::operator=<p<m<int>, 0> >(p<m<int>, 0> const&)", "m::operator="},
        {"bool operator<=<t>(t const&, t const&)", "operator<="},
        {"a::operator->() const", "a::operator->"},
        {"a::operator unsigned long() const", "a::operator unsigned long"},
        {"operator new[](unsigned long)", "operator new[]"},
        {"int (anonymous namespace)::f(void (*)(int))", "::f"},
        {"f(int) const::{lambda(int)#2}::operator()(int) const", "f const::{lambda(int)#2}::operator()"},
        {"decltype ((a)(b)) call<x>(x)", "call"},
        {"compress/flate.(*compressor).findMatch", "compress/flate.(*compressor).findMatch"},
        {"main loop", "main loop"},
        {"cut<a, b<c", "cut"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *stem = signature_stem(CASES[i][0]);
        g_assert_cmpstr(stem, ==, CASES[i][1]);
    }
}

UNIT_TEST(modules_lose_versions_and_flavours) {
    static const char *const CASES[][2] = {{"libblas.so.3.9", "libblas"},
                                           {"libc-2.31.so", "libc"},
                                           {"libc10.so", "libc10"},
                                           {"python3.12", "python"},
                                           {"libarmpl_lp64_mp.so", "libarmpl"},
                                           {"libgomp-a34b3233.so.1", "libgomp"},
                                           {"libtorch_cpu.so", "libtorch_cpu"},
                                           {"math.cpython-39-x86_64-linux-gnu.so", "math"},
                                           {"libamath_neoverse-n1.so", "libamath"},
                                           {"my.solver", "my.solver"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *product = module_product(CASES[i][0]);
        g_assert_cmpstr(product, ==, CASES[i][1]);
    }
}

UNIT_TEST(one_name_gives_a_pairing_key) {
    g_assert_cmpuint(symbol_pairing_key("a.out", "flux._omp_fn.1"), ==, symbol_pairing_key("b.out", "flux_"));
    g_assert_cmpuint(symbol_pairing_key("libgomp.so.1", "a"), ==, symbol_pairing_key("libiomp5.so", "b"));
    g_assert_cmpuint(symbol_pairing_key("liba.so", "f"), !=, symbol_pairing_key("libb.so", "f"));
    g_assert_cmpuint(symbol_pairing_key("app", "f(int)"), !=, symbol_pairing_key("app", "f(float)"));
}

UNIT_TEST(an_overfull_table_of_symbols_stays_only_for_runs_of_its_size) {
    enum {
        SYMBOLS = 900,
        NAME_BYTES = 60000
    };
    g_autoptr(SymbolTable) full = symbol_table_shared(0);
    g_autofree char *name = g_strnfill(NAME_BYTES, 'x');
    for (guint64 id = 1; id <= SYMBOLS; id++)
        symbol_table_add(full, id, "app", name);
    g_autoptr(SymbolTable) for_large_runs = symbol_table_shared(100000);
    g_autoptr(SymbolTable) for_small_runs = symbol_table_shared(10);
    g_assert_true(for_large_runs == full);
    g_assert_true(for_small_runs != full);
}
