#include "base/sentence.h"

#include <string.h>

static const char *const KIND_NAMES[] = {"text", "figure", "run", "row", "link"};

Sentence *sentence_new(void) {
    Sentence *sentence = g_new(Sentence, 1);
    *sentence = (Sentence){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(SentencePart)),
                           g_string_chunk_new(256)};
    return sentence;
}

void sentence_free(Sentence *sentence) {
    g_string_free(sentence->text, TRUE);
    g_array_unref(sentence->parts);
    g_string_chunk_free(sentence->texts);
    g_free(sentence);
}

static const char *keep(Sentence *sentence, const char *text) {
    return text ? g_string_chunk_insert(sentence->texts, text) : NULL;
}

/* Plain words that follow one another become one part. */
static void append_part(Sentence *sentence, SentencePart part) {
    if (!*part.text)
        return;
    g_string_append(sentence->text, part.text);
    guint count = sentence->parts->len;
    SentencePart *last = count ? &g_array_index(sentence->parts, SentencePart, count - 1) : NULL;
    if (last && last->kind == PART_TEXT && part.kind == PART_TEXT) {
        g_autofree char *joined = g_strconcat(last->text, part.text, NULL);
        last->text = keep(sentence, joined);
        return;
    }
    part.text = keep(sentence, part.text);
    part.key = keep(sentence, part.key);
    part.title = keep(sentence, part.title);
    part.href = keep(sentence, part.href);
    g_array_append_val(sentence->parts, part);
}

void sentence_printf(Sentence *sentence, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_part(sentence, TEXT_PART(words));
}

void sentence_say_parts(Sentence *sentence, const char *pattern, const SentencePart *parts) {
    for (const char *gap; (gap = strstr(pattern, "{}")); pattern = gap + strlen("{}")) {
        sentence_printf(sentence, "%.*s", (int)(gap - pattern), pattern);
        append_part(sentence, *parts++);
    }
    append_part(sentence, TEXT_PART(pattern));
}

static void add_part(cJSON *object, const SentencePart *part) {
    json_add_text(object, "kind", KIND_NAMES[part->kind]);
    json_add_text(object, "text", part->text);
    if (part->change > 0 || part->change < 0)
        json_add_text(object, "tone", part->change > 0 ? "slower" : "faster");
    if (part->run)
        json_add_number(object, "run", (double)part->run);
    if (part->key)
        json_add_text(object, "key", part->key);
    if (part->title)
        json_add_text(object, "title", part->title);
    if (part->href)
        json_add_text(object, "href", part->href);
}

void json_add_sentence(cJSON *object, const char *key, const Sentence *sentence) {
    json_add_text(object, key, sentence ? sentence->text->str : NULL);
    cJSON *parts = sentence ? cJSON_CreateArray() : cJSON_CreateNull();
    for (guint i = 0; sentence && i < sentence->parts->len; i++)
        add_part(json_append_object(parts), &g_array_index(sentence->parts, SentencePart, i));
    g_autofree char *parts_key = g_strconcat(key, "_parts", NULL);
    cJSON_AddItemToObject(object, parts_key, parts);
}
