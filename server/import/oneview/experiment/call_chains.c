/* cc_fcts.cc and cc_loops.cc. Little-endian: a mark, a version, a table of strings, then a record
 * for each row of the CSV, in its order. A record is a count of chains; a chain is its share, a depth, and
 * for each frame a string "name - path:line", a function id and a module's string. Strings count from 1.
 * Before 2.17 a file has only the records, and the strings are the lines of dictionary.txt. */
#include "import/oneview/experiment/call_chains.h"

#include <string.h>

#include "base/containers.h"
#include "base/path.h"
#include "base/sort.h"
#include "model/detail.h"
#include "model/stated_limits.h"

#define MARK "\xFF\xFF\xFF\xFFOV_CALLC"

enum {
    FRAME_BYTES = 12,
    MOST_CHAINS = 20, /* these two bound what a row lists; the stacks have all */
    MOST_FRAMES = 100,
};

typedef struct {
    const guint8 *at;
    gsize left;
    gboolean is_cut_off;
} Cursor;

typedef struct {
    char *name; /* the rest point into it */
    const char *file;
    int line;
} Caller;

typedef struct {
    double share;
    guint32 depth;
    const guint8 *frames;
} CallChain;

static const guint8 *take(Cursor *cursor, guint64 size) {
    cursor->is_cut_off |= size > cursor->left;
    if (cursor->is_cut_off)
        return NULL;
    cursor->at += size;
    cursor->left -= size;
    return cursor->at - size;
}

static guint32 word_at(const guint8 *bytes) {
    guint32 word = 0;
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static guint32 take_word(Cursor *cursor) {
    return word_at(take(cursor, sizeof(guint32)));
}

static double take_share(Cursor *cursor) {
    guint64 bits = take_word(cursor);
    bits |= (guint64)take_word(cursor) << 32;
    double share;
    memcpy(&share, &bits, sizeof share);
    return share >= 0 && share < 1.001 ? share : 0;
}

static void clear_symbol(gpointer symbol) {
    g_free(((Caller *)symbol)->name);
}

static Caller read_symbol(const char *text, guint32 length) {
    Caller symbol = {g_utf8_make_valid(text, length)};
    char *dash = g_strrstr(symbol.name, " - ");
    char *colon = dash ? strrchr(dash, ':') : NULL;
    if (colon) {
        *dash = *colon = '\0';
        symbol.line = (int)MAX(profile_id(colon + 1), 0);
        symbol.file = symbol.line ? base_name(dash + strlen(" - ")) : NULL;
    }
    return symbol;
}

static GArray *symbols_new(void) {
    GArray *symbols = array_new_with_clear(sizeof(Caller), clear_symbol);
    return symbols;
}

/* Returns NULL without a dictionary, and up to 2.13, where the rows' module "binary" is yet to get its name.
 */
static GArray *read_dictionary(RunReading *reading) {
    for (guint i = 0; i < reading->run->functions->len; i++)
        if (g_str_equal(run_function(reading->run, i)->module, "binary"))
            return NULL;
    g_autofree char *text = optional_text(reading, profile_find(reading, "callchains/dictionary.txt"));
    GArray *symbols = text ? symbols_new() : NULL;
    for (const char *at = text; at && *at && symbols->len < LIMIT_ROWS_PER_RUN;) {
        g_autofree char *line = text_take_line(&at);
        Caller symbol = read_symbol(line, (guint32)strlen(line));
        g_array_append_val(symbols, symbol);
    }
    return symbols;
}

static GArray *take_symbols(Cursor *cursor) {
    GArray *symbols = symbols_new();
    for (guint32 count = take_word(cursor); count > 0 && !cursor->is_cut_off; count--) {
        guint32 length = take_word(cursor);
        const guint8 *text = take(cursor, length);
        if (text) {
            Caller symbol = read_symbol((const char *)text, length);
            g_array_append_val(symbols, symbol);
        }
    }
    return symbols;
}

DEFINE_FALLING_ORDER(largest_first, CallChain, share)

/* Returns the record's chains (CallChain), the largest first. */
static GArray *take_record(Cursor *cursor) {
    GArray *chains = g_array_new(FALSE, FALSE, sizeof(CallChain));
    for (guint32 count = take_word(cursor); count > 0 && !cursor->is_cut_off; count--) {
        CallChain chain = {take_share(cursor)};
        chain.depth = take_word(cursor);
        chain.frames = take(cursor, (guint64)chain.depth * FRAME_BYTES);
        if (chain.frames && chain.depth > 0 && chain.share > 0)
            g_array_append_val(chains, chain);
    }
    g_array_sort(chains, largest_first);
    return chains;
}

static const Caller *symbol_at(const GArray *symbols, const guint8 *bytes) {
    static const Caller UNKNOWN = {"unknown_function"};
    guint32 index = word_at(bytes) - 1;
    return index < symbols->len ? &g_array_index(symbols, Caller, index) : &UNKNOWN;
}

/* Returns FALSE, and sets nothing, once `room` is used up. */
static gboolean set_callers(Row *row, const GArray *chains, const GArray *symbols, gsize *room) {
    const gsize frame_overhead = 64;
    g_autoptr(cJSON) callers = cJSON_CreateArray();
    for (guint i = 0; i < MIN(chains->len, MOST_CHAINS); i++) {
        const CallChain *chain = &g_array_index(chains, CallChain, i);
        cJSON *added = detail_add_call_chain(callers, MIN(100 * chain->share, 100));
        for (gsize j = 0; j < MIN(chain->depth, MOST_FRAMES); j++) {
            const Caller *symbol = symbol_at(symbols, chain->frames + j * FRAME_BYTES);
            const char *module = base_name(symbol_at(symbols, chain->frames + j * FRAME_BYTES + 8)->name);
            gsize size = frame_overhead + strlen(symbol->name) + strlen(module) +
                         (symbol->file ? strlen(symbol->file) : 0);
            if (size > *room)
                return FALSE;
            *room -= size;
            detail_add_frame(added, symbol->name, module, symbol->file, symbol->line);
        }
    }
    row_set_detail(row, DETAIL_CALLERS, callers);
    return TRUE;
}

/* `sites` remembers each frame's site, plus one, by its two strings. */
static void add_to_stacks(Chains *all, const Row *row, const CallChain *chain, const GArray *symbols,
                          GHashTable *sites) {
    g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(guint));
    for (gsize i = 0; i < chain->depth; i++) {
        const guint8 *frame = chain->frames + i * FRAME_BYTES;
        char key[sizeof "ffffffff ffffffff"];
        g_snprintf(key, sizeof key, "%x %x", word_at(frame), word_at(frame + 8));
        if (!g_hash_table_contains(sites, key)) {
            const Caller *symbol = symbol_at(symbols, frame);
            guint added = chains_caller(all, symbol->name, base_name(symbol_at(symbols, frame + 8)->name),
                                        symbol->file, symbol->line);
            g_hash_table_insert(sites, g_strdup(key), GUINT_TO_POINTER(added + 1));
        }
        guint site = GPOINTER_TO_UINT(g_hash_table_lookup(sites, key)) - 1;
        g_array_append_val(callers, site);
    }
    chains_add(all, row, chain->share, callers);
}

/* Records carry no id, so they are trusted only if there is exactly one for each row. */
static gboolean has_records(Cursor cursor, guint count) {
    for (guint i = 0; i < count && !cursor.is_cut_off; i++)
        g_array_unref(take_record(&cursor));
    return !cursor.is_cut_off && cursor.left == 0;
}

static void read_file(RunReading *reading, const char *name, const GPtrArray *rows, Chains *all) {
    const Experiment *experiment = reading->experiment;
    BundleFile *file = profile_find(reading, name);
    g_autoptr(GBytes) content =
        file && rows->len > 0 ? bundle_read(experiment->bundle, file, experiment->report, NULL) : NULL;
    if (!content)
        return;
    Cursor cursor = {g_bytes_get_data(content, NULL), g_bytes_get_size(content)};
    gboolean is_marked = cursor.left >= strlen(MARK) && memcmp(cursor.at, MARK, strlen(MARK)) == 0;
    guint32 version = is_marked && take(&cursor, strlen(MARK)) ? take_word(&cursor) : 1;
    g_autoptr(GArray) symbols = is_marked ? take_symbols(&cursor) : read_dictionary(reading);
    if (!symbols)
        return;
    if (version != 1 || !has_records(cursor, rows->len)) {
        warn_damaged(reading, "%s: its call chains do not match the rows of the profile.", file->path);
        return;
    }
    g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gsize room = experiment->caller_bytes / 2;
    gboolean has_room = TRUE;
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GArray) chains = take_record(&cursor);
        has_room = has_room && set_callers(g_ptr_array_index(rows, i), chains, symbols, &room);
        for (guint j = 0; j < chains->len; j++)
            add_to_stacks(all, g_ptr_array_index(rows, i), &g_array_index(chains, CallChain, j), symbols,
                          sites);
    }
    if (!has_room)
        run_warn(reading->run,
                 "The call chains are very long, so only the hottest functions and loops list theirs.");
}

void read_call_chains(RunReading *reading, Chains *chains) {
    read_file(reading, "callchains/cc_fcts.cc", reading->run->functions, chains);
    read_file(reading, "callchains/cc_loops.cc", reading->run->loops, chains);
}
