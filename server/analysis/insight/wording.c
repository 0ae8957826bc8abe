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

Phrase percent_phrase(double percent) {
    return figure_phrase(percent, 2, "%");
}

Phrase cost_phrase(const Costs *costs, double cost) {
    if (costs->run->profiled_s > 0)
        return seconds_phrase(cost);
    Phrase phrase = percent_phrase(cost);
    g_strlcat(phrase.text, " of the run", sizeof phrase.text);
    return phrase;
}
