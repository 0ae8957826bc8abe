/* `functions` has no index by symbol, which every import would pay for. Its key finds a symbol in a run. */
#include "store/search.h"

#include "base/cancel.h"
#include "store/history.h"

#define HIT_COLUMNS "symbol_id, key, coverage, time_s"
#define SELECT_HITS "SELECT " HIT_COLUMNS " FROM functions WHERE run_id = ?"

/* A function's id and a place, for each place of the run's rows in a table. */
#define PLACES_IN(table, id)                                                                                 \
    "SELECT " id ", file, first_line, last_line FROM " table " AS t WHERE run_id = ?1 AND file IS NOT NULL"  \
    " UNION ALL SELECT " id                                                                                  \
    ", json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]')"                \
    " FROM " table " AS t, json_each(regions) WHERE run_id = ?1 AND regions IS NOT NULL"

enum {
    ROWS_PER_LOOKUP = 10 /* reading this many rows in order costs as much as finding one */
};

/* Returns, by symbol id, a hit with its symbol filled in. */
static GHashTable *find_symbols(Transaction *transaction, const Search *search, GStringChunk *texts) {
    GHashTable *symbols = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    sqlite3_stmt *select = db_query(transaction, "SELECT id, module, name FROM symbols", "");
    while (db_next(transaction, select)) {
        if (!search_finds(search, db_text(select, 2)))
            continue;
        Hit *hit = g_new(Hit, 1);
        *hit = (Hit){.symbol_id = (guint64)sqlite3_column_int64(select, 0),
                     .module = g_string_chunk_insert_const(texts, db_text(select, 1)),
                     .name = g_string_chunk_insert(texts, db_text(select, 2))};
        g_hash_table_insert(symbols, &hit->symbol_id, hit);
    }
    return symbols;
}

/* `select` starts with HIT_COLUMNS. */
static void add_hit(sqlite3_stmt *select, Hit hit, const Run *run, GArray *list) {
    hit.run = run;
    g_strlcpy(hit.key, db_text(select, 1), sizeof hit.key);
    hit.coverage = db_number(select, 2);
    hit.time_s = known_or(hit.coverage / 100 * run->profiled_s, db_number(select, 3));
    g_array_append_val(list, hit);
}

static void read_hits(Transaction *transaction, sqlite3_stmt *select, GHashTable *symbols, const Run *run,
                      GArray *list) {
    while (db_next(transaction, select)) {
        gint64 id = sqlite3_column_int64(select, 0);
        const Hit *symbol = g_hash_table_lookup(symbols, &id);
        if (symbol)
            add_hit(select, *symbol, run, list);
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

/* A line finds the function that holds it, or whose loops do. */
static void search_places(Transaction *transaction, const Search *search, const Run *run, Hits *hits) {
    g_autofree SearchWords *found = g_new0(SearchWords, run->function_count + 1); /* by id */
    gboolean has_any = FALSE;
    sqlite3_stmt *select =
        db_query(transaction, PLACES_IN("functions", "t.id") " UNION ALL " PLACES_IN("loops", "function_id"),
                 "i", run->id);
    while (db_next(transaction, select)) {
        guint id = (guint)sqlite3_column_int(select, 0);
        if (id == 0 || id > run->function_count)
            continue;
        found[id] |= search_in_place(search, db_text(select, 1), sqlite3_column_int(select, 2),
                                     sqlite3_column_int(select, 3));
        has_any |= found[id] != 0;
    }
    if (!has_any)
        return;
    select = db_query(transaction,
                      "SELECT " HIT_COLUMNS ", functions.id, module, name FROM functions"
                      " JOIN symbols ON symbols.id = symbol_id WHERE run_id = ?",
                      "i", run->id);
    while (db_next(transaction, select)) {
        SearchWords in_places = found[MIN((guint)sqlite3_column_int(select, 4), run->function_count)];
        if (!in_places || !search_is_met(search, in_places | search_in_text(search, db_text(select, 6)) |
                                                     search_in_loop_number(search, ANY_LOOP_NUMBER)))
            continue;
        Hit hit = {.symbol_id = (guint64)sqlite3_column_int64(select, 0),
                   .module = g_string_chunk_insert_const(hits->texts, db_text(select, 5)),
                   .name = g_string_chunk_insert_const(hits->texts, db_text(select, 6))};
        add_hit(select, hit, run, hits->list);
    }
}

Hits *store_search_functions(Store *store, const char *text, const char *project, GError **error) {
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(Search) search = search_new(text);
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    g_autoptr(GHashTable) symbols = find_symbols(transaction, search, hits->texts);
    gboolean by_place = search_names_place(search) && g_hash_table_size(symbols) == 0;
    read_history(transaction, &(HistoryFilter){.project = project}, 0, G_MAXUINT, hits->runs);
    while (hits->searched < hits->runs->len && hits->list->len < LIMIT_SEARCH_HITS) {
        const Run *run = g_ptr_array_index(hits->runs, hits->searched++);
        if (!still_wanted(error))
            return NULL;
        if (by_place)
            search_places(transaction, search, run, hits);
        else
            search_run(transaction, symbols, run, hits->list);
    }
    return transaction_commit(transaction, error) ? g_steal_pointer(&hits) : NULL;
}

Hits *store_search_places(Store *store, const Search *search, const GPtrArray *runs, GError **error) {
    g_autoptr(Hits) hits = hits_new();
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_READING);
    for (; hits->searched < runs->len && hits->list->len < LIMIT_SEARCH_HITS; hits->searched++)
        search_places(transaction, search, g_ptr_array_index(runs, hits->searched), hits);
    return transaction_commit(transaction, error) ? g_steal_pointer(&hits) : NULL;
}
