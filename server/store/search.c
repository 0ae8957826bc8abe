/* `functions` has no index by symbol, which every import would pay for. Its key finds a symbol in a run. */
#include "store/search.h"

#include <string.h>

#include "store/history.h"

#define SELECT_HITS "SELECT symbol_id, key, coverage, time_s FROM functions WHERE run_id = ?"

enum {
    ROWS_PER_LOOKUP = 10 /* reading this many rows in order costs as much as finding one */
};

/* Returns, by symbol id, a hit with its symbol filled in. */
static GHashTable *find_symbols(Transaction *transaction, const char *text, GStringChunk *texts) {
    GHashTable *symbols = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    sqlite3_stmt *select = db_query(transaction, "SELECT id, module, name FROM symbols", "");
    while (db_next(transaction, select)) {
        if (!strcasestr(db_text(select, 2), text))
            continue;
        Hit *hit = g_new(Hit, 1);
        *hit = (Hit){.symbol_id = (guint64)sqlite3_column_int64(select, 0),
                     .module = g_string_chunk_insert_const(texts, db_text(select, 1)),
                     .name = g_string_chunk_insert(texts, db_text(select, 2))};
        g_hash_table_insert(symbols, &hit->symbol_id, hit);
    }
    return symbols;
}

static void read_hits(Transaction *transaction, sqlite3_stmt *select, GHashTable *symbols, const Run *run,
                      GArray *list) {
    while (db_next(transaction, select)) {
        gint64 id = sqlite3_column_int64(select, 0);
        const Hit *symbol = g_hash_table_lookup(symbols, &id);
        if (!symbol)
            continue;
        Hit hit = *symbol;
        hit.run = run;
        g_strlcpy(hit.key, db_text(select, 1), sizeof hit.key);
        hit.coverage = db_number(select, 2);
        hit.time_s = known_or(hit.coverage / 100 * run->profiled_s, db_number(select, 3));
        g_array_append_val(list, hit);
    }
}

static void search_run(Transaction *transaction, GHashTable *symbols, const Run *run, GArray *list) {
    if (g_hash_table_size(symbols) > run->function_count / ROWS_PER_LOOKUP) {
        read_hits(transaction, db_query(transaction, SELECT_HITS, "i", run->id), symbols, run, list);
        return;
    }
    GHashTableIter each;
    gpointer id;
    for (g_hash_table_iter_init(&each, symbols); g_hash_table_iter_next(&each, &id, NULL);)
        read_hits(transaction,
                  db_query(transaction, SELECT_HITS " AND symbol_id = ?", "ii", run->id, *(gint64 *)id),
                  symbols, run, list);
}

Hits *store_search_functions(Store *store, const char *text, const char *project, GError **error) {
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(GHashTable) symbols = find_symbols(transaction, text, hits->texts);
    read_history(transaction, &(HistoryFilter){.project = project}, 0, G_MAXUINT, hits->runs);
    while (hits->searched < hits->runs->len && hits->list->len < LIMIT_SEARCH_HITS)
        search_run(transaction, symbols, g_ptr_array_index(hits->runs, hits->searched++), hits->list);
    return transaction_commit(transaction, error) ? g_steal_pointer(&hits) : NULL;
}
