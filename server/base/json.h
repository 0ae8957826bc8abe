/* Small additions to cJSON in which a missing value is null. */
#pragma once

#include <cjson/cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The key must outlive the object: pass a literal. A NULL text or MISSING number becomes null. */
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_number(cJSON *object, const char *key, double number);
void json_add_texts(cJSON *object, const char *key, const GPtrArray *texts);

/* An array of the texts, with null for NULL. */
cJSON *json_texts(const GPtrArray *texts);

/* A number to ten significant digits, or null. It is preformatted, since cJSON prints numbers slowly. */
cJSON *json_number(double number);

/* Appends `number`, which is known and finite, to ten significant digits. */
void json_append_number(GString *out, double number);

/* The same with every digit, for what is read back. */
void json_append_exact_number(GString *out, double number);

/* Appends `text` as a JSON string, or null. */
void json_append_text(GString *out, const char *text);

/* Appends a new object to `array`, which owns it. */
cJSON *json_append_object(cJSON *array);

/* Returns the member, matched by exact case, or NULL. `object` may be NULL. */
static inline cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Return NULL, MISSING, FALSE and 0 for one that is absent or of another type, or is no line or count. */
const char *json_get_text(const cJSON *object, const char *key);
double json_get_number(const cJSON *object, const char *key);
gboolean json_get_flag(const cJSON *object, const char *key);
int json_get_count(const cJSON *object, const char *key);

typedef struct {
    const char *end; /* after the last bracket; for another value, at the mark that follows it */
    gboolean is_cut; /* the text ends within a string or brackets */
    gsize items;     /* at any depth, keys included */
    gsize commas;    /* between its own elements */
} JsonExtent;

/* Finds the end of the value at `at` by its brackets alone, for a text too large to parse at once. It is
 * quicker if it need not count. */
JsonExtent json_extent(const char *at, gboolean counts);
