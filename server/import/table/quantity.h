/* Figures as people and spreadsheets write them: "12.5", "12,5 %", "1 234.5 ms", "NA". */
#pragma once

#include "model/metric.h"

typedef enum {
    UNIT_NONE,
    UNIT_PERCENT,
    UNIT_TIME,
} UnitKind;

typedef struct {
    UnitKind kind;
    double amount; /* `amount` of the unit make `seconds` seconds; both are 1 for other kinds */
    double seconds;
} MeasureUnit;

/* These pass over white space of any kind, at the start and at the end of `text`. */
const char *skip_spaces(const char *text);
gsize trimmed_length(const char *text);

/* Returns the unit spelled by `length` bytes of `text` ("ms", "seconds", "%"), or NULL. */
const MeasureUnit *unit_by_name(const char *text, gsize length);

typedef enum {
    QUANTITY_NUMBER,
    QUANTITY_ABSENT,    /* empty, "NA", "-", "nan" */
    QUANTITY_AMBIGUOUS, /* "1,234" where nothing says what the comma is */
    QUANTITY_OTHER,
} QuantityKind;

typedef struct {
    QuantityKind kind;
    double value;            /* MISSING unless the kind is QUANTITY_NUMBER */
    const MeasureUnit *unit; /* NULL where the cell names none */
    char decimal_mark;       /* where none was given, the one that this cell proves its writer to use, or 0 */
} Quantity;

/* `decimal_mark` settles "1,234" and "1.234": it is '.', ',' or, where unknown, 0. */
Quantity quantity_parse(const char *cell, char decimal_mark);
