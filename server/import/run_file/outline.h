/* Parses a run file a row at a time, since a tree of the whole takes many times the memory of its runs. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *text;
    const char *const
        *long_lists;   /* the keys of a run's or its stacks' lists to leave for later, then NULL */
    const char *fault; /* where the text was found not to be JSON */
    gsize items;       /* parsed so far, outside those lists */
} Outline;

/* Returns the document, which the caller frees, with a cJSON_Raw in place of each long list. */
cJSON *outline_parse(Outline *outline, GError **error);

/* `list` is such a node, or NULL. */
guint outline_length(const cJSON *list);

typedef gboolean (*ElementVisitor)(const cJSON *element, guint position, gpointer data, GError **error);

/* Parses and visits each element of `list`, which may be NULL, until one fails. */
gboolean outline_visit(Outline *outline, const cJSON *list, ElementVisitor visit, gpointer data,
                       GError **error);
