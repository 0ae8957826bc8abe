/* The one error domain. A code decides the HTTP status; the message is shown to the user as it is. */
#pragma once

#include <glib.h>

#define LOOPSCOPE_ERROR (loopscope_error_quark())

typedef enum {
    ERROR_INVALID,      /* a bad parameter or argument */
    ERROR_NOT_FOUND,    /* no such run, row or route */
    ERROR_UNRECOGNISED, /* input that no importer knows */
    ERROR_MALFORMED,    /* input of a known kind that cannot be read */
    ERROR_LIMIT,        /* past a stated limit, which the message names */
    ERROR_UNAUTHORIZED, /* a token is needed */
    ERROR_FORBIDDEN,    /* the token, Host or Origin does not allow this */
    ERROR_BUSY,         /* worth trying again */
    ERROR_CHANGED,      /* a run was edited between two reads of it */
    ERROR_DISK_FULL,
    ERROR_INTERNAL,
} ErrorCode;

GQuark loopscope_error_quark(void);

/* Sets `error` and returns FALSE, so that a refusal is one statement. */
gboolean fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
