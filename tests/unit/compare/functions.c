#include "compare/compared.h"
#include "model/join.h"
#include "model/keys.h"
#include "unit.h"

typedef struct {
    const char *before, *after, *figures;
} Case;

static void check_cases(const Case *cases, size_t count) {
    for (const Case *pair = cases; pair < cases + count; pair++) {
        g_test_message("%s against %s", pair->before, pair->after);
        g_autoptr(Comparison) comparison =
            compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, run_of(pair->before), run_of(pair->after), NULL);
        assert_figures(comparison, pair->figures);
    }
}

UNIT_TEST(the_same_code_pairs) {
    static const Case CASES[] = {
        {"walk: 6", "walk.lto_priv.0: 5; walk.cold: 2", "6|7"},
        {"heat._omp_fn.0: 3; heat._omp_fn.1: 4", "heat_.DIR.OMP.PARALLEL.2: 8; heat: 1", "7|9"},
        {"heat: 1", "__phys_MOD_heat._omp_fn.0: 2", "1|2"},
        {"phys_heat_: 1", "__phys_MOD_heat: 2", "1|2"},
        {"module_mp_rain_mp_mp_driver_: 1", "__module_mp_rain_MOD_mp_driver: 2", "1|2"},
        {"phys_mp_rain_mp_fall_: 1", "_QMphys_mp_rainPfall: 2", "1|2"},
        {"phys_mp_rain_fall_: 1", "__phys_mp_rain_MOD_fall: 2", "1|2"},
        {"fall$phys_mp_rain_: 1", "__phys_mp_rain_MOD_fall: 2", "1|2"},
        {"PHYS_mp_HEAT: 1", "__phys_MOD_heat: 2", "1|2"},
        {"relax.n: 3; relax.A: 1", "relax: 6", "4|6"},
        {"relax(int) [clone .l]: 3; m_mp_f_.h: 1", "relax(int): 6; __m_MOD_f: 2", "1|2, 3|6"},
        {"inner.0: 1", "inner.1.constprop.0: 2", "1|2"},
        {"f()::{lambda(int)#1}::operator()(int) const: 1", "f()::$_3::operator()(int) const: 2", "1|2"},
        {"f()::{lambda(int)#2}::operator()(int) const: 1", "f()::'lambda'(int)::operator()(int) const: 2",
         "1|2"},
        {"void each<main::$_0>(main::$_0): 1", "void each<main::{lambda()#1}>(main::{lambda()#1}): 2", "1|2"},
        {"ns::go: 1", "void ns::go(int): 2", "1|2"},
        {"f(v<v<int> >): 1", "f(v<v<int>>): 2", "1|2"},
        {"f(int, int, char*): 1", "f(int*, int*, char*): 2", "1|2"},
        {"f(int*, lo...: 1; g(): 3", "f(int**, long): 2; g(): 3", "1|2, 3|3"},
        {"dot @ libx.so.1: 1", "dot @ libx_mp.so.2: 2", "1|2"},
        {"f @ run_gcc: 1; unknown_function @ run_gcc: 3", "f @ run_icx: 2; unknown_function @ run_icx: 4",
         "1|2, 3|4"},
        {"f @ python3.9: 1; g @ helper: 3", "f @ python3.12: 2; g @ helper: 3", "1|2, 3|3"},
        {"f @: 1; g @: 3", "f @ libx.so: 2; g: 4", "1|2, 3|4"},
        {"a @ libgomp.so.1: 1; b @ libgomp.so.1: 2", "c @ libomp.so: 3; __kmp_barrier: 1", "3|4"},
        {"a @ libmpi.so.40: 1; b @ libopen-pal.so: 2", "c @ libmpich.so: 4", "3|4"},
        {"old ~a.c:10-20: 1", "renamed ~a.c:10-20: 2", "1|2"},
        {"f._omp_fn.0 ~a.c:10-20: 1; f._omp_fn.1 ~a.c:30-40: 2",
         ".omp_outlined. ~a.c:11-20: 3; .omp_outlined..1 ~a.c:30-39: 4", "3|7"},
        {".omp_outlined. ~a.c:10-20: 1; .omp_outlined..1 ~a.c:30-40: 2", ".omp_outlined..1 ~a.c:10-20: 3",
         "1|3, 2|-"},
        {".omp_outlined. ~a.c:10-20: 1; .omp_outlined. ~b.c:5-9: 2", ".omp_outlined. ~a.c:17-27: 3",
         "1|3, 2|-"},
        {"init ~a.c:1-5: 1; init ~b.c:1-9: 2", "init ~b.c:3-11: 3", "1|-, 2|3"},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

UNIT_TEST(different_code_stays_apart) {
    static const Case CASES[] = {
        {"put(int): 1", "put(long): 1", "-|1, 1|-"},
        {"f()::$_0::operator()(): 1", "f()::$_1::operator()(): 2; f()::$_2::operator()(): 3",
         "-|2, -|3, 1|-"},
        {"f()::$_0::operator()(): 1", "g()::$_1::operator()(): 2", "-|2, 1|-"},
        {"inner.0: 1", "inner.1: 2; inner.2: 3", "-|2, -|3, 1|-"},
        {"__m_MOD_mp_init: 1", "__m_MOD_init: 2", "-|2, 1|-"},
        {"__a_b_MOD_c: 1", "a_mp_b_c_: 2", "-|2, 1|-"},
        {"main.f: 1; main.g: 2", "main.f: 3; main.g: 4", "1|3, 2|4"},
        {"put: 1", "put(int): 2; put(long): 3", "-|2, -|3, 1|-"},
        {"void f<int>(int) ~f.h:3-9: 1", "void f<long>(long) ~f.h:3-9: 1", "-|1, 1|-"},
        {"f(int): 1", "f(int*): 2; f(int**): 3", "-|2, -|3, 1|-"},
        {"f(int*, int): 1", "f(int, int*): 2", "-|2, 1|-"},
        {"f(int, ...: 1", "f(int, int): 2; f(int, long): 3", "-|2, -|3, 1|-"},
        {"init: 1", "__a_MOD_init: 2; __b_MOD_init: 3", "-|2, -|3, 1|-"},
        {"__a_MOD_init: 1", "b_mp_init_: 2", "-|2, 1|-"},
        {"grid_halo_: 1; halo_: 2", "__grid_MOD_halo: 3", "1|3, 2|-"},
        {"dot: 1; dot_: 2", "dot: 3; dot_: 4", "1|3, 2|4"},
        {"init: 1; init.2: 2", "init: 3", "1|3, 2|-"},
        {"__cxx_global_var_init.1: 1", "__cxx_global_var_init.2: 1", "-|1, 1|-"},
        {".omp_outlined..1: 1", ".omp_outlined..3: 1", "-|1, 1|-"},
        {".omp_outlined. ~a.c:3-4: 1", ".omp_outlined. ~b.c:3-4: 1", "-|1, 1|-"},
        {"f @ libx.so: 1; f @ libx_mp.so: 2", "f @ libx.so: 3; f @ libx_mp.so: 4", "1|3, 2|4"},
        {"unknown_function @ liba.so: 1", "unknown_function @ libb.so: 1", "-|1, 1|-"},
        {"f ~a.c:10-20: 1; g ~a.c:30-40: 2", "g ~a.c:10-20: 3", "1|-, 2|3"},
    };
    check_cases(CASES, G_N_ELEMENTS(CASES));
}

UNIT_TEST(exact_pairing_adds_only_equal_names) {
    CompareOptions options = DEFAULT_COMPARE_OPTIONS;
    options.exact = TRUE;
    g_autoptr(Comparison) comparison =
        compare_runs(options, NULL, run_of("f: 1; f: 2; g: 4"), run_of("f: 5; g.cold: 6"), NULL);
    assert_figures(comparison, "-|6, 3|5, 4|-");
}

UNIT_TEST(a_row_has_its_source_name_and_its_reasons) {
    g_autoptr(Comparison) comparison =
        compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, run_of("heat_._omp_fn.0 @ a: 1"),
                     run_of("__phys_MOD_heat.isra.0 @ b: 2"), NULL);
    const PairedRow *row = &comparison->pairing->rows[row_named(comparison, "heat")];
    g_assert_cmpstr(row->module, ==, "executable");
    g_assert_cmphex(row->reasons, ==,
                    REASON_OUTLINED | REASON_CLONE | REASON_FORTRAN | REASON_BARE | REASON_MODULE);
}

UNIT_TEST(a_row_names_a_module_that_has_it) {
    g_autoptr(Comparison) comparison =
        compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, run_of("both @ python3.9: 1; old @ python3.9: 1"),
                     run_of("both @ python3.12: 2; new @ python3.12: 2"), NULL);
    const Pairing *pairing = comparison->pairing;
    g_assert_cmpstr(pairing->rows[row_named(comparison, "old")].module, ==, "python3.9");
    g_assert_cmpstr(pairing->rows[row_named(comparison, "new")].module, ==, "python3.12");
    g_assert_cmpstr(pairing_module_class(pairing, "python3.12"), ==,
                    pairing->rows[row_named(comparison, "both")].module);
}

static void add_join(GPtrArray *joins, JoinAction action, const char *names) {
    Join *join = join_new("p", ROW_FUNCTION, action, "");
    join->id = joins->len + 1;
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        g_array_append_vals(join->members, &(guint64){symbol_id("app", *name)}, 1);
    g_ptr_array_add(joins, join);
}

static void assert_corrected(GPtrArray *joins, const char *figures) {
    g_autoptr(Comparison) comparison = compare_runs(DEFAULT_COMPARE_OPTIONS, joins, run_of("a: 1; a.cold: 2"),
                                                    run_of("b.isra.0: 4; b: 8"), NULL);
    assert_figures(comparison, figures);
}

UNIT_TEST(later_corrections_override_earlier_ones) {
    g_autoptr(GPtrArray) joins = g_ptr_array_new_with_free_func((GDestroyNotify)join_free);
    add_join(joins, JOIN_TOGETHER, "a b");
    assert_corrected(joins, "3|12");
    add_join(joins, JOIN_DETACH, "a.cold b.isra.0");
    assert_corrected(joins, "1|8, 2|4");
    add_join(joins, JOIN_SCATTER, "a b");
    assert_corrected(joins, "-|8, 1|-, 2|4");
    add_join(joins, JOIN_TOGETHER, "a a.cold absent");
    assert_corrected(joins, "-|8, 3|4");
}
