/* Which spellings of a name are one function, run against run. */
#include "compare/compared.h"
#include "unit.h"

/* Each of the two is "name" or "name @ module". Both orders must give the same. */
static void check_pairs(const char *const (*pairs)[2], size_t count, gboolean same_run, const char *wanted) {
    for (size_t i = 0; i < 2 * count; i++) {
        const char *first = pairs[i / 2][i % 2], *second = pairs[i / 2][!(i % 2)];
        g_autofree char *before =
            same_run ? g_strdup_printf("%s: 1; %s: 2", first, second) : g_strdup_printf("%s: 1", first);
        g_autofree char *after = same_run ? g_strdup(before) : g_strdup_printf("%s: 2", second);
        g_autoptr(Comparison) comparison =
            compare_runs(DEFAULT_COMPARE_OPTIONS, NULL, run_of(before), run_of(after), NULL);
        g_autofree char *figures = figures_of(comparison);
        if (!g_str_equal(figures, wanted))
            g_error("%s and %s give %s", first, second, figures);
    }
}

#define assert_paired(pairs) check_pairs(pairs, G_N_ELEMENTS(pairs), FALSE, "1|2")
#define assert_unpaired(pairs) check_pairs(pairs, G_N_ELEMENTS(pairs), FALSE, "-|2, 1|-")

UNIT_TEST(regions_and_clones_pair_across_compilers) {
    static const char *const PAIRS[][2] = {
        {"heat._omp_fn.3.cold", "heat_omp_outlined"},
        {"heat.omp_fn.0", "heat.omp_outlined..4"},
        {"heat", "heat.omp_outlined."},
        {"heat", "heat.omp_outlined_debug__.7"},
        {"heat", "__omp_offloading_10302_2a4f_heat_l31_omp_outlined_omp_outlined"},
        {"heat", "__omp_offloading_10302_2a4f_heat_l31_debug__"},
        {"L_heat_123__par_region0_2_0", "__nv_heat_F1L12_2"},
        {"L_heat__123__par_loop0_2.1", "__nv_heat__F1L12_2_"},
        {"L_MAIN___12__par_loop0_2_0", "_QQmain..omp_par.1"},
        {"__nv_MAIN__F1L12_1_", "MAIN__"},
        {"heat$ck_L12_1", "nvkernel_heat_F1L12_2"},
        {"heat_$ck_L12_1_cce$noloop$form", "heat_.LOOP@li.12"},
        {"heat$omp$parallel_for@12", "heat._OMP_1"},
        {"heat.extracted.12", "heat_.t12p.t13p"},
        {"heat.avx2", "heat.A"},
        {"heat.resolver", "heat.a"},
        {"heat.sse4_2", "heat.S"},
        {"heat.arch_haswell.1", "heat.sve2"},
        {"_ZGVdN4v_heat", "heat.simdclone.0"},
        {"_ZGVbM2v__Z2sqd", "sq(double)"},
        {"L__Z4heatPd_7__par_loop0_2_0", "heat(double*) [clone .omp_outlined]"},
        {"heat(double*) (.omp_outlined)", "_Z4heatPd._omp_fn.0"},
    };
    assert_paired(PAIRS);
}

UNIT_TEST(fortran_names_pair_across_compilers) {
    static const char *const PAIRS[][2] = {
        {"_QMgridPhalo", "halo$grid_"},
        {"__nv_grid_halo__F1L9_1_", "L_grid_mp_halo__9__par_loop0_2_0"},
        {"GRID_mp_HALO", "__grid_MOD_halo"},
        {"grid_mp_halo", "grid_mp_halo_"},
        {"grid::halo", "__grid_MOD_halo"},
        {"HALO", "halo_"},
        {"HALO", "_QPhalo"},
        {"Halo_", "halo"},
        {"HALO", "__grid_MOD_halo"},
        {"pack_halo__", "pack_halo_"},
        {"__grid.impl_MOD_halo._omp_fn.0", "_QMgridSimplPhalo"},
        {"grid.impl_mp_halo_.DIR.OMP.PARALLEL.2", "__grid_MOD_halo"},
        {"inner.0._omp_fn.0", "_QMgridFhaloPinner"},
        {"inner.3412", "halo_IP_inner_"},
        {"inner.1", "_QFPinner"},
        {"_QFhaloPinner", "inner$halo_"},
        {"_QFhaloPinner", "halo_inner_"},
        {"_QMgridFhaloPinner", "inner$halo$grid_"},
        {"_QMgridSimplFhaloPinner", "grid_mp_halo_IP_inner_"},
    };
    assert_paired(PAIRS);
}

UNIT_TEST(mangled_and_damaged_names_pair) {
    static const char *const PAIRS[][2] = {
        {"_ZNK1VclEi", "V::operator()(int) const"},
        {"_ZN1VixEl.isra.0", "V::operator[](long)"},
        {"_ZNK1VltERKS_", "V::operator<(V const&) const [clone .cold]"},
        {"_ZN1VC1Ev", "_ZN1VC2Ev"},
        {"_ZN12_GLOBAL__N_13hidEi", "(anonymous namespace)::hid(int)"},
        {"_Z2nmB5cxx11Pi._omp_fn.1", "nm(int*)"},
        {"_ZZ2nmB5cxx11PiENKUliE_clEi", "nm(int*)::{lambda(int)#1}::operator()(int) const"},
        {"_Z2twIPiEDaT_", "tw<int*>(int*)"},
        {"_Z2fpIiEPFviET_", "void (*fp<int>(int))(int)"},
        {"_INTERNAL1a2b3c4d::wait(int)", "_INTERNAL99ffee00::wait(int)"},
        {"app::step::h0123456789abcdef", "_ZN3app4step17hfedcba9876543210E.llvm.77"},
        {"_ZN32_$LT$a..B$u20$as$u20$c..Drop$GT$4drop17h0123456789abcdefE", "<a::B as c::Drop>::drop"},
        {"f(int, char)", "f(int*, char**)"},
        {"f<int>(int)", "int* f<int>(int*)"},
        {"V::operator*=(char)", "V::operator*=(char**)"},
        {"f(std::vector<int, std::al...", "_Z1fSt6vectorIiSaIiEE"},
    };
    assert_paired(PAIRS);
}

UNIT_TEST(libraries_pair_across_versions_and_flavours) {
    static const char *const PAIRS[][2] = {
        {"f @ libarmpl.so", "f @ libarmpl_lp64_mp.so"},
        {"f @ libpython3.9.so.1.0", "f @ libpython3.12.so.1.0"},
        {"f @ libLLVM-15.so", "f @ libLLVM.so.18.1"},
        {"f @ /usr/lib/libx.so.1", "f @ /opt/lib/libx.so.2"},
        {"f @ libhdf5_openmpi.so.103", "f @ libhdf5_mpich.so.200"},
        {"f @ [kernel.kallsyms]", "f @ vmlinux"},
        {"__memset_avx2_erms @ libc-2.31.so", "__memset_evex @ libc.so.6"},
        {"a @ libnvomp.so", "b @ libiomp5.so"},
        {"a @ libmpi_gnu_91.so.12", "b @ libmlx5-rdmav34.so"},
    };
    assert_paired(PAIRS);
    g_autoptr(Comparison) comparison = compare_runs(
        DEFAULT_COMPARE_OPTIONS, NULL, run_of("f @ libmkl_avx2.so.2: 1; g @ libmkl_intel_thread.so.2: 3"),
        run_of("f @ libmkl_avx512.so.2: 2; g @ libmkl_gnu_thread.so.2: 4"), NULL);
    assert_figures(comparison, "1|2, 3|4");
}

UNIT_TEST(look_alikes_in_two_runs_stay_apart) {
    static const char *const PAIRS[][2] = {
        {"Heat", "heat"},
        {"MAIN__", "main"},
        {"heat2", "heat"},
        {"heat_avx2", "heat_sse2"},
        {"s_mp_mul", "s_mul"},
        {"s_mp_mul", "mul"},
        {"init.1", "init"},
        {"init.1", "__grid_MOD_init"},
        {"_QFaPinner", "_QFbPinner"},
        {"_QMaFhaloPinner", "_QMaPinner"},
        {"a::f(int)", "b::f(int)"},
        {"a::f(int)", "f"},
        {"f(int)", "f(int) const"},
        {"f(int&)", "f(int&&)"},
        {"f(int*, long)", "f(int*, long*)"},
        {"f<1>()", "f<2>()"},
        {"V::operator*=(int)", "V::operator=(int)"},
        {"V::operator<(int)", "V::operator<<(int)"},
        {"V::operator int() const", "V::operator long() const"},
        {"_GLOBAL__sub_I_a.cpp", "_GLOBAL__sub_I_b.cpp"},
        {"_Z41__static_initialization_and_destruction_0ii.constprop.0",
         "_Z41__static_initialization_and_destruction_0ii.constprop.1"},
        {"__omp_outlined__1", "__omp_outlined__2"},
        {"f @ libsolver-2d.so", "f @ libsolver-3d.so"},
        {"f @ libfftw3.so", "f @ libfftw3f.so"},
        {"f @ libz.so", "f @ libzstd.so"},
        {"unknown_function @ liba.a", "unknown_function @ libb.a"},
        {"MPI_Halo::send(int)", "MPI_Send"},
        {"a @ libgomp.so", "a @ libmpi.so"},
    };
    assert_unpaired(PAIRS);
}

UNIT_TEST(names_side_by_side_stay_apart) {
    static const char *const PAIRS[][2] = {
        {"heat", "heat_"},
        {"heat", "Heat"},
        {"heat_", "HEAT"},
        {"heat._omp_fn.0", "HEAT"},
        {"heat._omp_fn.0", "heat_._omp_fn.0"},
        {"heat.cold", "heat_.cold"},
        {"grid_halo_", "__grid_MOD_halo"},
        {"inner.0._omp_fn.0", "_QFhaloPinner"},
        {"f", "f(int)"},
        {"f(int)", "f(int*)"},
        {"f @ liba.so", "f @ libb.so"},
        {"f @ liba.so.1", "f @ liba.so.2"},
    };
    check_pairs(PAIRS, G_N_ELEMENTS(PAIRS), TRUE, "1|1, 2|2");
}
