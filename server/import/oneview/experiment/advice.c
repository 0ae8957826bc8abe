/* The static analyser's advice on a function or loop, as plain text. */
#include <string.h>

#include "import/oneview/experiment/static_files.h"
#include "model/detail.h"

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Returns the length of a mark such as "<<image_row_maj>>", which stands for a picture or a folded list, or
 * 0. */
static gsize mark_length(const char *text) {
    if (text[0] != '<' || text[1] != '<')
        return 0;
    gsize length = 2;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return memchr(text, '_', length) && text[length] == '>' && text[length + 1] == '>' ? length + 2 : 0;
}

static void add_paragraph(GString *out, const char *heading, const char *text) {
    if (!text || !*text)
        return;
    g_string_append(g_string_append(out, out->len ? "\n\n" : ""), heading);
    while (*text) {
        text += mark_length(text);
        gsize plain = *text && !mark_length(text) ? 1 + strcspn(text + 1, "<") : 0;
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
    }
    while (out->len > 0 && g_ascii_isspace(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
}

static void add_items(cJSON *advice, const cJSON *path, const char *kind) {
    const cJSON *item;
    cJSON_ArrayForEach(item, member(path, kind)) {
        const char *title = json_get_text(item, "title");
        /* This one repeats the assembly, at many times its length. */
        if (g_strcmp0(title, "ASM code") == 0)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        add_paragraph(text, "", json_get_text(item, "txt"));
        add_paragraph(text, "Details:\n", json_get_text(item, "details"));
        add_paragraph(text, "Workaround:\n", json_get_text(item, "workaround"));
        if (text->len > 0)
            detail_add_advice(advice, kind, title, text->str);
    }
}

static void add_headers(GString *text, const cJSON *part) {
    const cJSON *line;
    cJSON_ArrayForEach(line, member(part, "header")) {
        add_paragraph(text, "", cJSON_GetStringValue(line));
    }
}

void read_advice(RunReading *reading, Row *row) {
    static const char *const KINDS[] = {"gain", "potential", "hint", "expert"};
    static const char *const ENDINGS[] = {"_text.json", "_text.lua", NULL};
    g_autoptr(cJSON) file = optional_literal(reading, static_file(reading->experiment, row, "cqa", ENDINGS));
    const cJSON *report = member(file, "_cqa_text_report");
    const cJSON *path = member(report, "AVG");
    if (!cJSON_IsObject(path))
        path = cJSON_GetArrayItem(member(report, "paths"), 0);
    g_autoptr(cJSON) advice = cJSON_CreateArray();
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++)
        add_items(advice, path, KINDS[i]);
    g_autoptr(GString) about = g_string_new(NULL);
    add_headers(about, member(report, "common"));
    add_headers(about, path);
    if (about->len > 0)
        detail_add_advice(advice, "expert", "What was analysed", about->str);
    row_set_detail(row, DETAIL_ADVICE, advice);
}
