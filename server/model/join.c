#include "model/join.h"

#include <string.h>
#include <xxhash.h>

Join *join_new(const char *project, RowKind kind, JoinAction action, const char *label) {
    Join *join = g_new(Join, 1);
    *join = (Join){.project = g_strdup(project),
                   .kind = kind,
                   .action = action,
                   .members = g_array_new(FALSE, FALSE, sizeof(guint64)),
                   .label = g_strdup(label)};
    return join;
}

void join_free(Join *join) {
    g_free(join->project);
    g_array_unref(join->members);
    g_free(join->label);
    g_free(join->created_at);
    g_free(join);
}

guint64 row_member(const Row *row) {
    return row->kind == ROW_FUNCTION ? row->symbol_id : XXH3_64bits(row->key, strlen(row->key));
}

void member_key_write(guint64 member, char key[MEMBER_KEY_SIZE]) {
    g_snprintf(key, MEMBER_KEY_SIZE, "m%016" G_GINT64_MODIFIER "x", member);
}

gboolean member_key_read(const char *key, guint64 *member) {
    return key && key[0] == 'm' && g_ascii_string_to_unsigned(key + 1, 16, 0, G_MAXUINT64, member, NULL);
}
