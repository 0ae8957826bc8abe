#include "analysis/insight/build_flags.h"

#include <string.h>

#include "analysis/insight/costs.h"

static const char *const BASELINE_TARGETS[] = {"-march=x86-64",  "-march=x86-64-v2", "-march=nocona",
                                               "-march=armv8-a", "-mcpu=generic",    NULL};
static const char *const TARGET_PREFIXES[] = {
    "-march=",    "-mcpu=",    "-mavx",     "-xHost", "-xhost", "-xCORE", "-xcore",      "-xCOMMON", "-xAVX",
    "-xSAPPHIRE", "-xSKYLAKE", "-xICELAKE", "-ax",    "-tp",    "-fast",  "-target-cpu", NULL};

static Optimisation optimisation_of(const char *level) {
    if (*level == '\0' || strchr("01g", *level))
        return OPTIMISATION_LOW;
    return strchr("2sz", *level) ? OPTIMISATION_MODEST : OPTIMISATION_FULL;
}

BuildFlags build_flags_read(const char *options) {
    BuildFlags build = {.optimisation = OPTIMISATION_UNKNOWN};
    if (!options || g_str_has_prefix(options, "GNU AS"))
        return build;
    gboolean has_flags = FALSE, has_target = FALSE, for_size = FALSE;
    g_auto(GStrv) flags = g_strsplit_set(options, " \t\n", -1);
    for (char **flag = flags; *flag; flag++) {
        has_flags |= **flag == '-' && g_ascii_isalpha((*flag)[1]);
        has_target |= starts_with_any(*flag, TARGET_PREFIXES) && !g_strv_contains(BASELINE_TARGETS, *flag);
        if (g_str_has_prefix(*flag, "-O")) {
            build.optimisation = optimisation_of(*flag + 2);
            for_size = (*flag)[2] == 's' || (*flag)[2] == 'z';
        }
    }
    gboolean defaults_to_none =
        strstr(options, "GNU ") || (strstr(options, "clang") && !strstr(options, "Intel"));
    if (has_flags && defaults_to_none && build.optimisation == OPTIMISATION_UNKNOWN &&
        !strstr(options, "..."))
        build.optimisation = OPTIMISATION_LOW;
    gboolean is_old_gcc = g_regex_match_simple("^GNU \\S+ ([0-9]|1[01])\\.", options, 0, 0);
    gboolean is_asked_to = strstr(options, "-ftree-vectorize") != NULL;
    build.vectorizer_off = (for_size || is_old_gcc) && !is_asked_to;
    build.vectorizes_little =
        g_str_has_prefix(options, "GNU ") && build.optimisation == OPTIMISATION_MODEST && !is_asked_to;
    /* A line that was cut short may have named a target in its lost part. */
    build.generic_target = has_flags && !has_target && !strstr(options, "...");
    return build;
}
