#include "query/run_edit.h"

#include <string.h>

#include "base/date.h"
#include "base/error.h"
#include "model/stated_limits.h"

static const char *trimmed_text(Run *run, const char *text) {
    g_autofree char *copy = g_strdup(text);
    return copy ? run_text(run, g_strstrip(copy)) : NULL;
}

static gboolean set_tags(Run *run, const cJSON *tags, GError **error) {
    if (!cJSON_IsArray(tags) && !cJSON_IsNull(tags))
        return fail(error, ERROR_INVALID, "\"tags\" must be a list of texts.");
    g_ptr_array_set_size(run->tags, 0);
    /* One tag past the limit is enough for the validator to refuse. */
    for (const cJSON *tag = tags->child; tag && run->tags->len <= LIMIT_TAGS; tag = tag->next) {
        if (!cJSON_IsString(tag))
            return fail(error, ERROR_INVALID, "\"tags\" must be a list of texts.");
        const char *text = trimmed_text(run, tag->valuestring);
        if (text && !g_ptr_array_find(run->tags, text, NULL))
            g_ptr_array_add(run->tags, (gpointer)text);
    }
    return TRUE;
}

static gboolean set_text(Run *run, const cJSON *change, GError **error) {
    static const char *const EDITABLE[] = {"name", "project", "notes", "commit_id", "branch", "date", NULL};
    const char *key = change->string;
    if (!g_strv_contains(EDITABLE, key))
        return fail(
            error, ERROR_INVALID,
            "\"%s\" cannot be changed. A run's name, project, notes, tags, commit_id, branch and date can.",
            key);
    if (!cJSON_IsString(change) && !cJSON_IsNull(change))
        return fail(error, ERROR_INVALID, "\"%s\" must be text.", key);
    const char *text = trimmed_text(run, cJSON_GetStringValue(change));
    if (text && strcmp(key, "date") == 0) {
        g_autofree char *date = date_parse(text, error);
        if (!date)
            return FALSE;
        text = run_text(run, date);
    }
    for (const RunField *field = RUN_FIELDS; field->key; field++)
        if (strcmp(field->key, key) == 0)
            RUN_TEXT(run, field) = text;
    return (run->name && run->project) || fail(error, ERROR_INVALID, "A run's %s cannot be empty.", key);
}

gboolean run_apply_edit(Run *run, const cJSON *changes, GError **error) {
    for (const cJSON *change = changes->child; change; change = change->next)
        if (!(strcmp(change->string, "tags") == 0 ? set_tags : set_text)(run, change, error))
            return FALSE;
    return TRUE;
}
