/* A sentence that keeps its parts apart, so that a page can link the names and colour the figures without
 * reading the English. */
#pragma once

#include "base/json.h"

typedef enum {
    PART_TEXT,
    PART_FIGURE,
    PART_RUN,
    PART_ROW,
    PART_LINK,
} PartKind;

/* All but `text` may be NULL or 0. */
typedef struct {
    PartKind kind;
    const char *text;
    double change;     /* a figure: above zero if it tells of a slowdown, below if of a gain */
    gint64 run;        /* a run, or a row of one run */
    const char *key;   /* a row */
    const char *title; /* a row: its whole name */
    const char *href;  /* a link: a page's relative address, such as "?view=threads&run=3" */
} SentencePart;

#define TEXT_PART(words) ((SentencePart){PART_TEXT, words})
#define FIGURE_PART(words) ((SentencePart){PART_FIGURE, words})
#define CHANGE_PART(words, delta) ((SentencePart){PART_FIGURE, words, .change = (delta)})
#define RUN_PART(name, id) ((SentencePart){PART_RUN, name, .run = (id)})

typedef struct {
    GString *text; /* the parts' texts, one after another */
    GArray *parts; /* SentencePart */
    GStringChunk *texts;
} Sentence;

Sentence *sentence_new(void);
void sentence_free(Sentence *sentence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sentence, sentence_free)

/* Appends plain words. */
void sentence_printf(Sentence *sentence, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends `pattern` with a copy of a part in place of each "{}":
 * sentence_say(sentence, "{} takes {}.", RUN_PART(run->name, run->id), FIGURE_PART("5 s")) */
#define sentence_say(sentence, pattern, ...)                                                                 \
    sentence_say_parts(sentence, pattern, (const SentencePart[]){__VA_ARGS__})
void sentence_say_parts(Sentence *sentence, const char *pattern, const SentencePart *parts);

/* Adds the plain text as `key`, and the parts as `key`_parts. Both are null if `sentence` is NULL. */
void json_add_sentence(cJSON *object, const char *key, const Sentence *sentence);
