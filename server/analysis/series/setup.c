#include "analysis/series/setup.h"

static gboolean texts_differ(const char *a, const char *b) {
    return a && b && !g_str_equal(a, b);
}

char *setup_differences(const Run *a, const Run *b, guint parts) {
    const struct {
        SetupPart part;
        gboolean differs;
        const char *word;
    } aspects[] = {
        {SETUP_COMMIT, texts_differ(a->commit_id, b->commit_id), "commit"},
        {SETUP_BUILD, texts_differ(a->executable, b->executable), "executable"},
        {SETUP_BUILD, texts_differ(a->compiler, b->compiler), "compiler"},
        {SETUP_BUILD, texts_differ(a->flags, b->flags), "flags"},
        {SETUP_MACHINE, texts_differ(a->cpu, b->cpu), "CPU"},
        {SETUP_LAUNCH, texts_differ(a->command, b->command), "command"},
        {SETUP_LAUNCH, islessgreater(a->nodes, b->nodes), "nodes"},
        {SETUP_LAUNCH, islessgreater(a->processes, b->processes), "processes"},
        {SETUP_THREADS, islessgreater(a->threads, b->threads), "threads"},
    };
    const char *words[G_N_ELEMENTS(aspects) + 1] = {NULL};
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(aspects); i++)
        if ((parts & aspects[i].part) && aspects[i].differs)
            words[count++] = aspects[i].word;
    return count ? g_strjoinv(", ", (char **)words) : NULL;
}
