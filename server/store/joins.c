#include "store/joins.h"

#include "base/error.h"
#include "base/id_map.h"
#include "store/rows.h"
#include "store/summaries.h"

#define JOINS_OF_PROJECTS(projects)                                                                          \
    "SELECT id, project, kind, action, label, created_at, members FROM joins WHERE project IN (" projects    \
    ")"                                                                                                      \
    " OR id IN (SELECT join_id FROM carried_joins WHERE project IN (" projects ")) ORDER BY id"

static const char *const ACTIONS[] = {"join", "detach", "scatter"};

static JoinAction action_by_name(const char *name) {
    for (JoinAction action = 0; action < G_N_ELEMENTS(ACTIONS); action++)
        if (g_str_equal(name, ACTIONS[action]))
            return action;
    return JOIN_TOGETHER;
}

static Join *read_join(sqlite3_stmt *query) {
    RowKind kind = g_str_equal(db_text(query, 2), "loop") ? ROW_LOOP : ROW_FUNCTION;
    Join *join = join_new(db_text(query, 1), kind, action_by_name(db_text(query, 3)), db_text(query, 4));
    join->id = sqlite3_column_int64(query, 0);
    join->created_at = g_strdup(db_text(query, 5));
    g_auto(GStrv) keys = g_strsplit(db_text(query, 6), ",", -1);
    for (char **key = keys; *key; key++) {
        guint64 member;
        if (member_key_read(*key, &member))
            g_array_append_val(join->members, member);
    }
    return join;
}

GPtrArray *store_list_joins(Store *store, const char *const *projects, GError **error) {
    g_autoptr(cJSON) names = cJSON_CreateArray();
    for (; *projects; projects++)
        cJSON_AddItemToArray(names, cJSON_CreateString(*projects));
    g_autofree char *names_text = cJSON_PrintUnformatted(names);

    g_autoptr(GPtrArray) joins = g_ptr_array_new_with_free_func((GDestroyNotify)join_free);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    sqlite3_stmt *query =
        db_query(transaction, JOINS_OF_PROJECTS("SELECT value FROM json_each(?1)"), "t", names_text);
    while (db_next(transaction, query))
        g_ptr_array_add(joins, read_join(query));
    return transaction_commit(transaction, error) ? g_steal_pointer(&joins) : NULL;
}

static gboolean names_any(const Join *join, const IdMap *members) {
    for (guint i = 0; i < join->members->len; i++)
        if (id_map_find(members, g_array_index(join->members, guint64, i)) != NO_INDEX)
            return TRUE;
    return FALSE;
}

void carry_joins(Transaction *transaction, gint64 run_id, const char *project) {
    g_autoptr(Run) run = load_summary(transaction, run_id);
    if (!run || g_str_equal(run->project, project))
        return;
    g_autoptr(GPtrArray) joins = g_ptr_array_new_with_free_func((GDestroyNotify)join_free);
    sqlite3_stmt *query = db_query(transaction, JOINS_OF_PROJECTS("?1"), "t", run->project);
    while (db_next(transaction, query))
        g_ptr_array_add(joins, read_join(query));
    if (joins->len == 0)
        return;
    load_rows(transaction, run, LOAD_ROWS, NULL);
    g_auto(IdMap) members;
    id_map_init(&members, run_row_count(run));
    for (guint i = 0; i < run_row_count(run); i++)
        id_map_add(&members, row_member(run_row(run, i)));
    for (guint i = 0; i < joins->len; i++) {
        const Join *join = g_ptr_array_index(joins, i);
        if (names_any(join, &members))
            db_run(transaction, "INSERT OR IGNORE INTO carried_joins VALUES (?, ?)", "it", join->id, project);
    }
}

gboolean store_add_join(Store *store, Join *join, GError **error) {
    g_autoptr(GString) members = g_string_new(NULL);
    for (guint i = 0; i < join->members->len; i++) {
        char key[MEMBER_KEY_SIZE];
        member_key_write(g_array_index(join->members, guint64, i), key);
        g_string_append_printf(members, "%s%s", i ? "," : "", key);
    }
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    join->id = db_run(transaction,
                      "INSERT INTO joins (project, kind, action, members, label, created_at) "
                      "VALUES (?, ?, ?, ?, ?, " SQL_NOW ") RETURNING id",
                      "ttttt", join->project, row_kind_name(join->kind), ACTIONS[join->action], members->str,
                      join->label);
    return transaction_commit(transaction, error);
}

gboolean store_delete_join(Store *store, gint64 id, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_WRITING);
    gint64 deleted = db_run(transaction, "DELETE FROM joins WHERE id = ? RETURNING id", "i", id);
    if (!transaction_commit(transaction, error))
        return FALSE;
    return deleted || fail(error, ERROR_NOT_FOUND, "There is no join or split %" G_GINT64_FORMAT ".", id);
}
