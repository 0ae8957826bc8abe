#include "http/import_progress.h"

typedef struct {
    const char *phase;
    gint64 done;
    gint64 total;
} Progress;

static GMutex lock;

/* Needs the lock. */
static GHashTable *by_token(void) {
    static GHashTable *table;
    if (!table)
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return table;
}

void import_progress_set(const char *phase, gint64 done, gint64 total, gpointer token) {
    Progress progress = {phase, done, total};
    g_mutex_lock(&lock);
    g_hash_table_insert(by_token(), g_strdup(token), g_memdup2(&progress, sizeof progress));
    g_mutex_unlock(&lock);
}

void import_progress_forget(const char *token) {
    g_mutex_lock(&lock);
    g_hash_table_remove(by_token(), token);
    g_mutex_unlock(&lock);
}

cJSON *import_progress_json(const char *token) {
    g_mutex_lock(&lock);
    const Progress *found = g_hash_table_lookup(by_token(), token);
    Progress progress = found ? *found : (Progress){.phase = "waiting"};
    g_mutex_unlock(&lock);
    cJSON *body = cJSON_CreateObject();
    json_add_text(body, "phase", progress.phase);
    json_add_number(body, "done", (double)progress.done);
    json_add_number(body, "total", (double)progress.total);
    return body;
}
