/* One HTML file that holds the front end and the replies that its pages will ask for, compressed.
 * static/js/saved/ unpacks it and answers from it.
 *
 * The first failure is kept for saved_file_reply, and every later call does nothing. */
#pragma once

#include "query/request.h"

typedef struct SavedFile SavedFile;

SavedFile *saved_file_new(Store *store, gboolean with_code);
void saved_file_free(SavedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedFile, saved_file_free)

typedef struct {
    Query query;
    const char *path; /* the route's, with "{id}" and "{key}" */
    gint64 id;
    const char *key;
} Question;

/* Asks with the parameters "a=1&b=2", and returns the reply, which lasts until the next question. NULL if
 * there is no such thing, or after a failure. */
const cJSON *saved_file_ask(SavedFile *file, Question question, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts the reply to the last question in the file, unless it is there. "No such thing" is a reply too. */
void saved_file_keep(SavedFile *file);

/* Both at once. */
const cJSON *saved_file_add(SavedFile *file, Question question, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether the file is still small enough for mail, and has been quick enough to make, to take more that it
 * could do without. */
gboolean saved_file_has_room(const SavedFile *file);

/* Adds a line to the list of what the file leaves out. */
void saved_file_leave_out(SavedFile *file, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Replies with the file. `start` is the query string of the page that it opens on. */
gboolean saved_file_reply(SavedFile *file, Request *request, const char *title, const char *start,
                          GError **error);
