#include "analysis/insight/wording.h"

Phrase seconds_phrase(double seconds) {
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, seconds >= 100 ? "%.0f s" : "%.3g s", seconds);
    return phrase;
}

Phrase percent_phrase(double percent) {
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, percent >= 10 ? "%.0f%%" : "%.2g%%", percent);
    return phrase;
}

Phrase cost_phrase(const Costs *costs, double cost) {
    if (costs->run->profiled_s > 0)
        return seconds_phrase(cost);
    Phrase phrase = percent_phrase(cost);
    g_strlcat(phrase.text, " of the run", sizeof phrase.text);
    return phrase;
}
