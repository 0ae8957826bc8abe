/* What compilers say of their optimizations in a build's log: GCC's -fopt-info, and Clang's and flang's
 * -Rpass. Everything else in the log is passed over. docs/remarks.md describes the forms. */
#pragma once

#include "import/bundle/bundle.h"

/* Finds a remark in a log, with or without colours. It is valid in PCRE and JavaScript. */
#define REMARK_PATTERN                                                                                       \
    ":\\d+: (?:\\x1b\\[[0-9;]*[mK])*(?:remark: |optimized: |missed: |note: (?:loop|not) vectorized)"         \
    "|remark: \\S+:\\d+:\\d+: "

#define TOPIC_VECTORIZATION "vectorization"

typedef struct {
    /* Without "." and "..", and absolute where the log tells the folder. Equal paths are one pointer. */
    const char *file;
    int line;
} LogPlace;

typedef struct {
    LogPlace place;
    LogPlace about;    /* the same, but for a reason why a loop was not vectorized: that loop's */
    const char *kind;  /* "optimized", "missed" or "analysis" */
    const char *topic; /* TOPIC_VECTORIZATION, the name of another of LLVM's passes, or NULL */
    const char *text;
    gboolean is_verdict; /* it says whether the loop that starts here was vectorized */
} Remark;

typedef struct {
    GPtrArray *remarks; /* Remark: each once, in the log's order */
    gboolean is_mixed;  /* compilers wrote to it at the same time, and only the sure lines were kept */
    GStringChunk *texts;
} RemarkLog;

/* Returns an empty bundle for logs. */
Bundle *remark_bundle_new(void);

/* Reads all the files of the bundle as one log. The caller frees it. */
RemarkLog *remark_log_read(Bundle *bundle, GError **error);

/* The same for `paths`, which end with NULL. */
RemarkLog *remark_log_read_paths(const char *const *paths, GError **error);

void remark_log_free(RemarkLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RemarkLog, remark_log_free)

/* Returns `path` as LogPlace.file spells it. `folder` is NULL, or where a relative path starts. The caller
 * frees it. */
char *remark_path(const char *path, const char *folder);
