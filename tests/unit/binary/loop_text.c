#include "binary/loop_text.h"

#include "unit.h"

static SourceFiles *files_of(const char *text) {
    SourceFiles *files = source_files_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++)
        source_files_add_line(files, "f", i + 1, lines[i]);
    return files;
}

UNIT_TEST(a_loop_starts_at_its_statement) {
    static const struct {
        const char *text;
        int first, wanted;
    } CASES[] = {
        {"#pragma omp parallel for \\\n private(x)\n  for (;;) {\n    int a;\n    for (;;) b();\n    c();\n  "
         "}",
         6, 3},
        {"!$OMP PARALLEL DO\n  outer: DO i = 1, n\n    ! why\n    a(i) = 0\n  END DO", 4, 2},
        {"  t = me();\n#pragma omp for\n  for (;;)\n    a();", 1, 3},
        {"#pragma omp for\n  for (;;)\n    a();\n  EACH(b) c();", 4, 4},
        {"#pragma omp for\n  for (;;) {\n    for (;;)\n      a();\n  }", 3, 3},
        {"#pragma omp parallel\n  for (;;) {\n    b();\n    a();\n  }", 4, 4},
        {"  DO j = 1, n\n    ! why\n    a(j) = 0\n  END DO", 3, 1},
        {"  DO j = 1, n\n    a(:, j) = 0\n    b(j) = 0\n    c(j) = 0\n  END DO", 2, 2},
        {"  DO j = 1, n\n    a(j) = b(j) &\n      + c(j)\n  END DO", 3, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(SourceFiles) files = files_of(CASES[i].text);
        g_assert_cmpint(
            loop_text_statement(files,
                                (Region){"f", CASES[i].first, MAX(CASES[i].first, CASES[i].wanted + 1)}, 1),
            ==, CASES[i].wanted);
    }
}

UNIT_TEST(a_loop_ends_with_its_indentation) {
    static const struct {
        const char *text;
        int last, wanted;
    } CASES[] = {
        {"  for (;;) {\n    a();\n  }\n}", 4, 2},
        {"  for (;;)\n  {\n\ta();\n#if X\n    b();\n  }", 6, 6},
        {"  do {\n    a();\n  } while (b &&\n    c);", 4, 4},
        {"      do 10 i = 1, n\n      a(i) = 0\n      b(i) = 0", 3, 3},
        {"  x = y +\n    z;\n  w = 1;", 3, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(SourceFiles) files = files_of(CASES[i].text);
        g_assert_cmpint(loop_text_last_line(files, (Region){"f", 1, CASES[i].last}), ==, CASES[i].wanted);
    }
}

UNIT_TEST(an_outer_loop_with_only_the_inner_lines_is_the_shared_one) {
    g_autoptr(SourceFiles) shared =
        files_of("!$OMP DO\n  DO k = 1, n\n    DO j = 1, n\n      a(j, k) = 0\n    END DO\n  END DO");
    g_autoptr(SourceFiles) plain =
        files_of("\n  DO k = 1, n\n    DO j = 1, n\n      a(j, k) = 0\n    END DO\n  END DO");
    g_assert_cmpint(loop_text_shared_around(shared, (Region){"f", 3, 4}, 1), ==, 2);
    g_assert_cmpint(loop_text_shared_around(shared, (Region){"f", 3, 4}, 3), ==, 3);
    g_assert_cmpint(loop_text_shared_around(plain, (Region){"f", 3, 4}, 1), ==, 3);
}
