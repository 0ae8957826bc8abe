/* A function's module and name, with all that pairing derives from them, worked out once. */
#pragma once

#include "model/code_kind.h"
#include "model/run.h"
#include "model/source_name.h"

typedef struct {
    const char *name;
    guint64 id;      /* hashes of the name, ... */
    guint64 family;  /* of module_family ... */
    guint64 product; /* and of module_product */
    guint flavour;   /* what the last flavour in the name chooses, such as the processor; or 0 */
    CodeKind kind;
} ModuleName;

/* Looser forms of a name. Two symbols that share one are the same function if nothing else fits. */
typedef enum {
    ALIAS_UNDERSCORE, /* without Fortran's trailing underscores and capitals */
    ALIAS_STARLESS,   /* without asterisks */
    ALIAS_FLAT,       /* "grid_halo" for the routine halo of the module grid; without any "mp" */
    ALIAS_BARE,       /* without Fortran module, return type or parameters */
    ALIAS_CONTAINED,  /* "inner" for gfortran's "inner.3", and for the routine inner within another */
    ALIAS_LAMBDA,     /* without the numbers of lambdas */
    ALIAS_COUNT,
} Alias;

typedef struct {
    guint64 id; /* Row.symbol_id */
    const ModuleName *module;
    guint64 source_hash;          /* equal for symbols that are surely one source function */
    guint8 decorations;           /* what was taken off `name` to give `source` */
    guint8 kind;                  /* a CodeKind */
    guint8 nameless, cut;         /* as in SourceName */
    guint8 scoped, has_signature; /* whether it has a Fortran module; parameters */
    guint8 has_asterisk, underscored;
    guint32 name_hash;
    guint32 name_rank; /* a row takes the name of its member with the lowest */
    const char *name;
    const char *source;           /* the source function, for display */
    guint64 aliases[ALIAS_COUNT]; /* 0 where there is none */
} Symbol;

/* Returns the family without its build's flavour: "libarmpl" for "libarmpl_mp.so". The caller frees it. */
char *module_product(const char *module);

/* Returns "OpenMP runtime" or "MPI", each of which is compared as one row; NULL for the other kinds. */
const char *runtime_name(CodeKind kind);

/* Returns what the same source function has in common in every build, as far as one name can tell. Pairing
 * goes further, by looking at the runs. */
guint64 symbol_pairing_key(const char *module, const char *name);

/* Symbols by id. Threads may share a table, which only grows, and is counted by reference. */
typedef struct SymbolTable SymbolTable;

SymbolTable *symbol_table_new(void);

/* Returns the process's table. One that has grown too large is replaced, and lives on for its holders.
 * It stays while it is in proportion to `rows`, those of the caller's largest run, who would only fill it
 * again. */
SymbolTable *symbol_table_shared(guint rows);
void symbol_table_unref(SymbolTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolTable, symbol_table_unref)

/* Adds a symbol unless it is there. `name` may be NULL. */
void symbol_table_add(SymbolTable *table, guint64 id, const char *module, const char *name);

/* Adds the symbols of a run's functions and loops. */
void symbol_table_add_run(SymbolTable *table, const Run *run);

/* Sets `symbols[i]` to the symbol of `ids[i]`, or NULL. Symbols live as long as the table. */
void symbol_table_find(SymbolTable *table, const guint64 *ids, guint count, const Symbol **symbols);
