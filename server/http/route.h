/* The route table. Each group of routes is a file with an array that ends with a NULL method. */
#pragma once

#include "http/request.h"

/* Returns FALSE with `error` set, which becomes {"error": {"code", "message"}} with a fitting status. */
typedef gboolean (*Handler)(Request *request, GError **error);

typedef enum {
    ACCESS_EDIT, /* first, so that a route that forgets to say is closed to viewers */
    ACCESS_VIEW,
    ACCESS_PUBLIC,
} Access;

typedef enum {
    BODY_NONE,
    BODY_JSON,
    BODY_MULTIPART,
} BodyKind;

typedef struct {
    const char *method;
    const char *path; /* under /api/v1, as in "/runs/{id}/rows/{key}" */
    Access access;
    BodyKind body;
    Handler handle;
} Route;

extern const Route SERVER_ROUTES[];  /* health, session, the API's description */
extern const Route RUN_ROUTES[];     /* runs, projects, trash, export, the metric catalogue */
extern const Route ROW_ROUTES[];     /* tree, functions, loops, modules */
extern const Route IMPORT_ROUTES[];  /* imports, examples, originals */
extern const Route COMPARE_ROUTES[]; /* comparisons and joins */
extern const Route INSIGHT_ROUTES[]; /* overview, findings, potential, one row's page */
extern const Route SERIES_ROUTES[];  /* threads, scaling, history, search across runs */
