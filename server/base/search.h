/* The one rule for what a typed search finds. Its words may stand in any order and any letter case, and each
 * may be found in another part of a row:
 *
 *     search_is_met(search, search_in_text(search, name) | search_in_place(search, file, first, last))
 */
#pragma once

#include <glib.h>

typedef struct Search Search;

/* A bit for each word that was found. */
typedef guint64 SearchWords;
#define ALL_WORDS G_MAXUINT64

/* Returns NULL if `typed` is NULL or has no word. A NULL search is met by everything. */
Search *search_new(const char *typed);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* `text` and `file` may be NULL. */
SearchWords search_in_text(const Search *search, const char *text);

/* Finds the file's name, "mg.cpp:512-518" as far as it has been typed, and "mg.cpp:514" for a line within. */
SearchWords search_in_place(const Search *search, const char *file, int first_line, int last_line);

/* The same for a loop, which is also found by a line alone. */
SearchWords search_in_loop_place(const Search *search, const char *file, int first_line, int last_line);

/* Finds "loop" and "Loop 12". A loop without a number has a negative one. */
#define ANY_LOOP_NUMBER G_MAXINT64
SearchWords search_in_loop_number(const Search *search, gint64 number);

gboolean search_is_met(const Search *search, SearchWords found);

/* Whether a word is like "mg.cpp" or "mg.cpp:514". */
gboolean search_names_place(const Search *search);

/* Whether every word is in `text`. */
static inline gboolean search_finds(const Search *search, const char *text) {
    return !search || search_is_met(search, search_in_text(search, text));
}
