/* Typed parameters. An absent one leaves `*value` as it was; a bad one is ERROR_INVALID, and the message
 * says what is allowed. */
#pragma once

#include "http/request.h"

gboolean param_integer(const Request *request, const char *name, guint least, guint most, guint *value,
                       GError **error);
gboolean param_number(const Request *request, const char *name, double least, double most, double *value,
                      GError **error);

/* `choices` ends with NULL; `*value` becomes the index of the one given. */
gboolean param_choice(const Request *request, const char *name, const char *const *choices, guint *value,
                      GError **error);

/* Accepts 1, 0, true and false. */
gboolean param_flag(const Request *request, const char *name, gboolean *value, GError **error);

/* Loads the run whose id is `text`. The caller unrefs it. */
Run *load_run_by_text(const Request *request, const char *text, LoadDepth depth, GError **error);

/* Loads the run that "{id}" in the route's path names. The caller unrefs it. */
Run *load_path_run(const Request *request, LoadDepth depth, GError **error);
