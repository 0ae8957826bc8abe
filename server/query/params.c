#include "query/params.h"

#include <string.h>

gboolean param_integer(const Request *request, const char *name, guint least, guint most, guint *value,
                       GError **error) {
    const char *text = request_param(request, name);
    guint64 parsed = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &parsed, NULL))
        return fail(error, ERROR_INVALID, "\"%s\" must be a whole number from %u to %u, not \"%s\".", name,
                    least, most, text);
    *value = (guint)parsed;
    return TRUE;
}

gboolean param_number(const Request *request, const char *name, double least, double most, double *value,
                      GError **error) {
    const char *text = request_param(request, name);
    if (!text)
        return TRUE;
    char *end;
    double parsed = g_ascii_strtod(text, &end);
    if (*end || !(parsed >= least && parsed <= most))
        return fail(error, ERROR_INVALID, "\"%s\" must be a number from %g to %g, not \"%s\".", name, least,
                    most, text);
    *value = parsed;
    return TRUE;
}

gboolean param_choice(const Request *request, const char *name, const char *const *choices, guint *value,
                      GError **error) {
    const char *text = request_param(request, name);
    if (!text)
        return TRUE;
    for (guint i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return TRUE;
        }
    }
    g_autofree char *allowed = g_strjoinv(", ", (char **)choices);
    return fail(error, ERROR_INVALID, "\"%s\" must be one of %s, not \"%s\".", name, allowed, text);
}

gboolean param_flag(const Request *request, const char *name, gboolean *value, GError **error) {
    static const char *const WORDS[] = {"0", "1", "false", "true", NULL};
    guint word = *value ? 1 : 0;
    if (!param_choice(request, name, WORDS, &word, error))
        return FALSE;
    *value = word % 2 == 1;
    return TRUE;
}

Run *load_run_by_text(const Request *request, const char *text, LoadDepth depth, GError **error) {
    gint64 id;
    if (!g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &id, NULL)) {
        fail(error, ERROR_NOT_FOUND, "There is no run \"%s\": a run's id is a whole number.", text);
        return NULL;
    }
    return store_load_run(request_store(request), id, depth, error);
}

Run *load_path_run(const Request *request, LoadDepth depth, GError **error) {
    return load_run_by_text(request, request_path_param(request, "id"), depth, error);
}
