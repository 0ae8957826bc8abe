#include "analysis/names/label.h"

#include "../unit.h"

static void expect_labels(const LabelSubject *subjects, guint count, const char *wanted) {
    g_autoptr(GPtrArray) labels = labels_of(subjects, count);
    g_ptr_array_add(labels, NULL);
    g_autofree char *got = g_strjoinv(" | ", (char **)labels->pdata);
    g_assert_cmpstr(got, ==, wanted);
}

UNIT_TEST(a_label_is_the_function_and_line_that_the_author_knows) {
    const Region place = {"src/hydro.f90", 210, 215};
    const struct {
        LabelSubject subject;
        const char *wanted;
    } CASES[] = {
        {{"flux", "app", place, 3}, "flux"},
        {{"void ns::flux<int>(int) [clone .isra.0]", "app", place, 3}, "ns::flux"},
        {{"flux._omp_fn.0", "app", place, 3}, "flux, region at hydro.f90:210"},
        {{"flux._omp_fn.0", "app", {0}, 3}, "flux, parallel region"},
        {{".omp_outlined..29", "app", place, 3}, "parallel region at hydro.f90:210"},
        {{"flux._omp_fn.0", "app", place, 39, TRUE}, "flux, hydro.f90:210-215"},
        {{".omp_outlined..29", "app", place, 39, TRUE}, "loop at hydro.f90:210-215"},
        {{NULL, "app", place, 39, TRUE}, "loop at hydro.f90:210-215"},
        {{"__hydro_module_MOD_flux", "app", place, 39, TRUE}, "flux, hydro.f90:210-215"},
        {{"__flux_module_MOD_flux", "app"}, "flux"},
        {{"Mesh::Mesh(int)", "app"}, "Mesh::Mesh"},
        {{"Mesh::flux(int)", "app", {"mesh.cc", 7, 9}, 39, TRUE}, "Mesh::flux, mesh.cc:7-9"},
        {{"flux", "app", {0}, 39, TRUE}, "flux, loop 39"},
        {{NULL, "", {0}, NO_NUMBER, TRUE}, "loop"},
        {{"", "", {0}, NO_NUMBER}, "(unnamed)"},
        {{"void each<sim::step(int) const::{lambda(int)#1}>(int)", "app"}, "each<step>"},
        {{"a_long_outer_namespace::and_another_as_long::and_one_more::solve", "app"},
         "…::and_another_as_long::and_one_more::solve"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        expect_labels(&CASES[i].subject, 1, CASES[i].wanted);
}

UNIT_TEST(namesakes_get_only_what_tells_them_apart) {
    const Region place = {"a.c", 5, 6};
    expect_labels((LabelSubject[]){{"f", "a.so"}, {"f", "b.so"}, {"g", "a.so"}}, 3,
                  "f (a.so) | f (b.so) | g");
    expect_labels((LabelSubject[]){{"f", "", place}, {"f", "", {"b.c", 9}}}, 2, "f (a.c:5) | f (b.c:9)");
    expect_labels((LabelSubject[]){{"f(int, float)", ""}, {"f(int, fixed_t)", ""}}, 2,
                  "f (float) | f (fixed_t)");
    expect_labels((LabelSubject[]){{"f", ""}, {"f.cold", ""}}, 2, "f | f (.cold)");
    expect_labels((LabelSubject[]){{"f", "", place, 1, TRUE}, {"f", "", place, 2, TRUE}}, 2,
                  "f, a.c:5-6 (loop 1) | f, a.c:5-6 (loop 2)");
    expect_labels((LabelSubject[]){{"f", ""}, {"f", ""}}, 2, "f (#1) | f (#2)");
}

UNIT_TEST(no_two_labels_are_alike_and_all_are_text) {
    static const char *const PIECES[] = {"f", "é", "è", "<", ">", "(", ")", "::", ".cold", "::{lambda", " "};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    LabelSubject subjects[400];
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        GString *name = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 0, 6); left > 0; left--)
            g_string_append(name, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
        g_ptr_array_add(names, g_string_free(name, FALSE));
        subjects[i] = (LabelSubject){names->pdata[i], "", {i % 3 ? "a.c" : NULL, 1}, (gint64)i % 5, i % 2};
    }
    g_autoptr(GPtrArray) labels = labels_of(subjects, G_N_ELEMENTS(subjects));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < labels->len; i++)
        g_assert_true(g_utf8_validate(labels->pdata[i], -1, NULL) &&
                      g_hash_table_add(seen, labels->pdata[i]));
}
