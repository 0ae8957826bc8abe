#include "analysis/names/symbol.h"

#include <string.h>
#include <xxhash.h>

#include "analysis/names/signature.h"
#include "base/id_map.h"
#include "base/pattern.h"

#define SHARED_TABLE_BYTES (48U << 20)

enum {
    MOST_SYMBOLS_PER_ROW = 3,
    BLOCK_SYMBOLS = 1024,
    TEXT_BLOCK_BYTES = 1 << 16,
};

struct SymbolTable {
    GMutex lock;
    IdMap ids;
    GPtrArray *blocks;   /* of BLOCK_SYMBOLS symbols, which never move */
    GHashTable *modules; /* by name */
    GStringChunk *texts;
    gsize bytes;
};

/* By what they choose: threading, the interface, the processor, the build. */
static const char *const *const FLAVOURS[] = {
    PATTERNS("mp", "omp", "openmp", "mpi", "openmpi", "mpich", "mt", "thread", "threads", "pthread",
             "pthreads", "serial", "seq", "sequential"),
    PATTERNS("lp64", "ilp64", "int64"),
    PATTERNS("aarch64", "neoverse", "n#", "v#", "sve", "avx", "avx#", "mc#", "def"),
    PATTERNS("d", "dbg", "debug", "opt", "release", "gnu", "gcc", "gf", "intel", "clang"),
};

static guint flavour_kind(const char *word) {
    for (guint i = 0; i < G_N_ELEMENTS(FLAVOURS); i++)
        if (any_pattern_matches(FLAVOURS[i], word))
            return i + 1;
    return 0;
}

/* Returns the start of the last word, or NULL if there is only one. */
static char *last_word(char *name) {
    for (char *at = name + strlen(name); at > name; at--)
        if (*at == '_' || *at == '-')
            return at + 1;
    return NULL;
}

char *module_product(const char *module) {
    char *product = module_family(module);
    for (char *word; (word = last_word(product)) && flavour_kind(word);)
        word[-1] = '\0';
    return product;
}

static guint module_flavour(const char *module) {
    g_autofree char *family = module_family(module);
    const char *word = last_word(family);
    return word ? flavour_kind(word) : 0;
}

const char *runtime_name(CodeKind kind) {
    return kind == CODE_OPENMP ? "OpenMP runtime" : kind == CODE_MPI ? "MPI" : NULL;
}

/* Returns the copy's length. It may be made in place. */
static gsize copy_without(char *copy, const char *text, gsize length, char ignored) {
    gsize count = 0;
    for (const char *end = text + length, *stop; text < end; text = stop + 1) {
        stop = memchr(text, ignored, (gsize)(end - text)) ?: end;
        memmove(copy + count, text, (gsize)(stop - text));
        count += (gsize)(stop - text);
    }
    return count;
}

/* Demanglers disagree on spaces, as in "> >", so they never count. */
static guint64 hash_without_spaces(const char *text, gsize length) {
    g_autofree char *kept = g_malloc(length + 1);
    return XXH3_64bits(kept, copy_without(kept, text, length, ' '));
}

/* Where "_mp_" parts a module from a routine, and where it is part of a name, one symbol cannot tell. */
static guint64 hash_flat(const char *text) {
    guint64 hash = 1;
    for (gsize length; (length = strcspn(text += strspn(text, ":_"), ":_")); text += length)
        if (length != strlen("mp") || strncmp(text, "mp", length) != 0)
            hash = hash_mix(hash, XXH3_64bits(text, length));
    return hash;
}

static void derive_scoped_aliases(Symbol *symbol, const char *text, gboolean contained) {
    const char *separator = strrchr(text, ':');
    symbol->aliases[ALIAS_FLAT] = hash_flat(text);
    symbol->aliases[ALIAS_BARE] = hash_text(separator ? separator + 1 : text);
    symbol->aliases[ALIAS_CONTAINED] = contained ? symbol->aliases[ALIAS_BARE] : 0;
}

/* Capitals say nothing in a Fortran name: one that ends in an underscore, or has no small letters of its own.
 */
static gboolean ignores_case(const char *text) {
    gsize small = 0;
    for (const char *at = text; *at; at++)
        small += g_ascii_islower(*at) != 0;
    return !g_str_equal(text, "MAIN_") &&
           (g_str_has_suffix(text, "_") || small == (strstr(text, "_mp_") ? 2 : 0));
}

static void derive_plain_aliases(Symbol *symbol, const char *text) {
    gsize length = length_without_underscore(text);
    g_autofree char *bare =
        ignores_case(text) ? g_ascii_strdown(text, (gssize)length) : g_strndup(text, length);
    symbol->aliases[ALIAS_UNDERSCORE] = symbol->aliases[ALIAS_BARE] = hash_without_spaces(bare, length);
    symbol->aliases[ALIAS_FLAT] = hash_flat(bare);
    const char *dot = strchr(bare, '.');
    if (dot && pattern_matches(".#", dot, NULL))
        symbol->aliases[ALIAS_CONTAINED] = hash_without_spaces(bare, (gsize)(dot - bare));
}

static void derive_hashes(Symbol *symbol, const char *text, gboolean contained) {
    gsize length = strlen(text);
    Signature signature = symbol->cut || symbol->nameless ? (Signature){0, length} : signature_parse(text);
    const char *name = text + signature.name;
    g_autofree char *spaceless = g_malloc(length + 1);
    gsize bare = copy_without(spaceless, name, signature.parameters - signature.name, ' ');
    gsize whole = bare + copy_without(spaceless + bare, text + signature.parameters,
                                      length - signature.parameters, ' ');
    symbol->source_hash = hash_mix(XXH3_64bits(spaceless, whole), symbol->cut);
    symbol->has_asterisk = strchr(text, '*') != NULL;
    symbol->underscored = (guint8)g_str_has_suffix(text, "_");
    symbol->has_signature = signature.parameters < length;
    if (symbol->cut || symbol->nameless)
        return;
    g_autofree char *unnumbered = signature_without_lambda_numbers(name);
    symbol->aliases[ALIAS_LAMBDA] = unnumbered ? hash_without_spaces(unnumbered, strlen(unnumbered)) : 0;
    if (symbol->scoped) {
        derive_scoped_aliases(symbol, text, contained);
    } else if (symbol->has_signature) {
        symbol->aliases[ALIAS_BARE] = XXH3_64bits(spaceless, bare);
        symbol->aliases[ALIAS_STARLESS] =
            XXH3_64bits(spaceless, copy_without(spaceless, spaceless, whole, '*'));
    } else {
        derive_plain_aliases(symbol, text);
    }
}

/* Fills in all but the texts, and returns the source function's name, which the caller frees. */
static char *derive_symbol(Symbol *symbol, CodeKind kind, const char *module, const char *name) {
    SourceName source = source_name(module, name);
    symbol->decorations = (guint8)source.decorations;
    symbol->nameless = (guint8)source.nameless;
    symbol->cut = (guint8)source.cut;
    symbol->scoped = (guint8)source.scoped;
    symbol->kind = (guint8)function_kind(kind, kind == CODE_C_LIBRARY ? name : source.text);
    derive_hashes(symbol, source.text, source.contained);
    return source_name_shown(source);
}

guint64 symbol_pairing_key(const char *module, const char *name) {
    Symbol symbol = {0};
    CodeKind kind = module_kind(module);
    g_free(derive_symbol(&symbol, kind, module, name));
    if (runtime_name(symbol.kind))
        return hash_text(runtime_name(symbol.kind));
    g_autofree char *product = module_product(module);
    guint64 function =
        symbol.aliases[ALIAS_UNDERSCORE] ? symbol.aliases[ALIAS_UNDERSCORE] : symbol.source_hash;
    return hash_mix(function, kind == CODE_PROGRAM ? 0 : hash_text(product));
}

SymbolTable *symbol_table_new(void) {
    SymbolTable *table = g_atomic_rc_box_new0(SymbolTable);
    g_mutex_init(&table->lock);
    id_map_init(&table->ids, 0);
    table->blocks = g_ptr_array_new_with_free_func(g_free);
    table->modules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    table->texts = g_string_chunk_new(TEXT_BLOCK_BYTES);
    return table;
}

static void clear_table(gpointer data) {
    SymbolTable *table = data;
    g_mutex_clear(&table->lock);
    id_map_clear(&table->ids);
    g_ptr_array_unref(table->blocks);
    g_hash_table_unref(table->modules);
    g_string_chunk_free(table->texts);
}

void symbol_table_unref(SymbolTable *table) {
    g_atomic_rc_box_release_full(table, clear_table);
}

static gboolean is_too_large(SymbolTable *table, guint rows) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->lock);
    return table->bytes > SHARED_TABLE_BYTES && table->ids.count > MOST_SYMBOLS_PER_ROW * rows;
}

SymbolTable *symbol_table_shared(guint rows) {
    static GMutex lock;
    static SymbolTable *shared;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (shared && is_too_large(shared, rows))
        g_clear_pointer(&shared, symbol_table_unref);
    if (!shared)
        shared = symbol_table_new();
    return g_atomic_rc_box_acquire(shared);
}

static const char *keep_text(SymbolTable *table, const char *text) {
    table->bytes += strlen(text) + 1;
    return g_string_chunk_insert(table->texts, text);
}

static const ModuleName *find_module(SymbolTable *table, const char *name) {
    ModuleName *module = g_hash_table_lookup(table->modules, name);
    if (module)
        return module;
    g_autofree char *family = module_family(name);
    g_autofree char *product = module_product(name);
    module = g_new(ModuleName, 1);
    *module = (ModuleName){keep_text(table, name), hash_text(name),      hash_text(family),
                           hash_text(product),     module_flavour(name), module_kind(name)};
    g_hash_table_insert(table->modules, (gpointer)module->name, module);
    return module;
}

static Symbol *symbol_at(const SymbolTable *table, guint index) {
    return (Symbol *)g_ptr_array_index(table->blocks, index / BLOCK_SYMBOLS) + index % BLOCK_SYMBOLS;
}

/* The best name says the most with the least decoration. */
static guint32 name_rank(const Symbol *symbol) {
    enum {
        LENGTH_BITS = 20,
        LONGEST = (1 << LENGTH_BITS) - 1
    };
    int flaws = !runtime_name(symbol->kind) * 32 + symbol->nameless * 16 + symbol->cut * 8 +
                symbol->scoped * 4 + !symbol->has_signature * 2 + g_str_has_suffix(symbol->source, "_");
    return (guint32)flaws << LENGTH_BITS | (guint32)(LONGEST - MIN(strlen(symbol->source), LONGEST));
}

void symbol_table_add(SymbolTable *table, guint64 id, const char *module, const char *name) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->lock);
    guint index = table->ids.count;
    if (id_map_add(&table->ids, id) != index)
        return;
    if (index % BLOCK_SYMBOLS == 0)
        g_ptr_array_add(table->blocks, g_new(Symbol, BLOCK_SYMBOLS));
    Symbol *symbol = symbol_at(table, index);
    *symbol = (Symbol){.id = id,
                       .module = find_module(table, module ? module : ""),
                       .name = keep_text(table, name ? name : "")};
    g_autofree char *source = derive_symbol(symbol, symbol->module->kind, symbol->module->name, symbol->name);
    symbol->source = g_str_equal(source, symbol->name) ? symbol->name : keep_text(table, source);
    symbol->name_hash = (guint32)hash_text(symbol->name);
    symbol->name_rank = name_rank(symbol);
    table->bytes += sizeof *symbol;
}

void symbol_table_add_run(SymbolTable *table, const Run *run) {
    const GPtrArray *lists[] = {run->functions, run->loops};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++) {
            const Row *row = g_ptr_array_index(lists[list], i);
            symbol_table_add(table, row->symbol_id, row->module, row->name);
        }
}

void symbol_table_find(SymbolTable *table, const guint64 *ids, guint count, const Symbol **symbols) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table->lock);
    for (guint i = 0; i < count; i++) {
        id_map_look_ahead(&table->ids, ids, i, count);
        guint index = id_map_find(&table->ids, ids[i]);
        symbols[i] = index == NO_INDEX ? NULL : symbol_at(table, index);
    }
}
