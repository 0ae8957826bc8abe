/* The text of the source files of one binary, each read once. */
#pragma once

#include <glib.h>

typedef struct SourceFiles SourceFiles;

/* `binary` is the binary's path, and must outlive the result. With NULL, no file is opened, and the lines are
 * those that are added. */
SourceFiles *source_files_new(const char *binary);
void source_files_free(SourceFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFiles, source_files_free)

/* Returns a line, which `files` owns, or NULL. A file that is newer than the binary has none, since its lines
 * may have moved. */
const char *source_files_line(SourceFiles *files, const char *path, int line);

void source_files_add_line(SourceFiles *files, const char *path, int line, const char *text);

/* Visits the lines that were asked for so far. */
void source_files_each_used(const SourceFiles *files,
                            void (*visit)(const char *path, int line, const char *text, gpointer data),
                            gpointer data);

const char *source_files_binary(const SourceFiles *files);

/* Returns the first file that was found to be newer than the binary, or NULL. */
const char *source_files_first_edited(const SourceFiles *files);

/* Whether `path` is a system or third-party header, to the unit that was compiled from `unit`, which may be
 * NULL. */
gboolean is_borrowed_header(const char *path, const char *unit);

gboolean file_is_newer(const char *path, const char *than);
