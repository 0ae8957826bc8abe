/* Figures inside sentences. A Phrase is returned by value, so `seconds_phrase(x).text` can be an argument. */
#pragma once

#include "analysis/insight/costs.h"

typedef struct {
    char text[64];
} Phrase;

/* "5.14 s", "36.2 s", "1840 s" */
Phrase seconds_phrase(double seconds);

/* "48.2 M", "930"; with `unit`, which may be NULL, "48.2 M instructions" or "48.2 MB" */
Phrase amount_phrase(double amount, const char *unit);

/* "41%", "6.2%" */
Phrase percent_phrase(double percent);

/* "3.67×" */
Phrase ratio_phrase(double ratio);

/* Two digits: "4", "0.25", "130" */
Phrase rough_phrase(double value);

/* "512 bytes", "768 MiB" */
Phrase bytes_phrase(double bytes);

/* "1 thread", "4,096 threads" */
Phrase count_phrase(double count, const char *noun);

/* A share of the run: "5.14 s", or "28%" where its time is unknown. */
Phrase share_phrase(const Run *run, double percent);

/* `cost` is in the unit of Costs.span: "5.14 s", or "28% of the run" where its time is unknown. */
Phrase cost_phrase(const Costs *costs, double cost);
