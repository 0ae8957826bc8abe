#include "analysis/insight/wording.h"

/* Rounds to `digits` significant digits but no finer than four decimals, under which %g writes an exponent.
 */
static Phrase figure_phrase(double value, int digits, const char *unit) {
    Phrase phrase;
    if (value >= pow(10, digits - 1))
        g_snprintf(phrase.text, sizeof phrase.text, "%.0f%s", round(value), unit);
    else
        g_snprintf(phrase.text, sizeof phrase.text, "%.*g%s", digits,
                   value < 0.01 ? round(value * 1e4) / 1e4 : value, unit);
    return phrase;
}

Phrase seconds_phrase(double seconds) {
    return figure_phrase(seconds, 3, " s");
}

Phrase amount_phrase(double amount, const char *unit) {
    static const char *const PREFIXES[] = {"", " k", " M", " G", " T", " P"};
    size_t power = 0;
    for (; amount >= 999.5 && power + 1 < G_N_ELEMENTS(PREFIXES); power++)
        amount /= 1000;
    g_autofree char *ending = power && g_strcmp0(unit, "bytes") == 0 ? g_strconcat(PREFIXES[power], "B", NULL)
                              : unit ? g_strconcat(PREFIXES[power], " ", unit, NULL)
                                     : g_strdup(PREFIXES[power]);
    Phrase phrase = figure_phrase(amount, 3, ending);
    const char *end;
    g_utf8_validate(phrase.text, -1, &end);
    phrase.text[end - phrase.text] = '\0';
    return phrase;
}

Phrase percent_phrase(double percent) {
    return figure_phrase(percent, 2, "%");
}

Phrase rough_phrase(double value) {
    return figure_phrase(value, 2, "");
}

Phrase bytes_phrase(double bytes) {
    static const char *const UNITS[] = {" bytes", " KiB", " MiB", " GiB", " TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(UNITS); unit++)
        bytes /= 1024;
    return figure_phrase(bytes, 2, UNITS[unit]);
}

Phrase ratio_phrase(double ratio) {
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%.*f×", ratio < 10 ? 2 : ratio < 100, ratio);
    return phrase;
}

Phrase count_phrase(double count, const char *noun) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%.0f", count);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s %s%s", digits->str, noun, count == 1 ? "" : "s");
    return phrase;
}

Phrase share_phrase(const Run *run, double percent) {
    return run->profiled_s > 0 ? seconds_phrase(percent / 100 * run->profiled_s) : percent_phrase(percent);
}

Phrase cost_phrase(const Costs *costs, double cost) {
    if (costs->run->profiled_s > 0)
        return seconds_phrase(cost);
    Phrase phrase = percent_phrase(cost);
    g_strlcat(phrase.text, " of the run", sizeof phrase.text);
    return phrase;
}
