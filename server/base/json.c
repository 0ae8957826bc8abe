#include "base/json.h"

#include <math.h>
#include <string.h>

/* Writes `digits` with the last `decimals` of them after the point, and no trailing zeros. Returns the end.
 */
static char *format_scaled(char *out, guint64 digits, int decimals) {
    enum {
        MOST_DIGITS = 20
    };
    char text[2 * MOST_DIGITS], *end = text + MOST_DIGITS, *point = end - decimals, *start = end;
    memset(text, '0', sizeof text);
    for (; digits > 0; digits /= 100) {
        guint pair = (guint)(digits % 100);
        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    start = MIN(start + (*start == '0'), point - 1);
    while (end > point && end[-1] == '0')
        end--;
    /* Copies of a fixed size are single moves. */
    memcpy(out, start, MOST_DIGITS);
    out += point - start;
    *out = '.';
    memcpy(out + 1, point, MOST_DIGITS);
    return end > point ? out + 1 + (end - point) : out;
}

#define NUMBER_BYTES 48

/* printf was half the cost of a page of rows, so usual sizes are written here. Whole numbers, such as ids
 * and counts, are never rounded. Returns the length. */
static gsize format_number(char out[NUMBER_BYTES], double number) {
    double size = fabs(number), scale = 1;
    if (size >= 1e15 || (size < 1e-9 && size > 0))
        return strlen(g_ascii_formatd(out, NUMBER_BYTES, "%.10g", number));
    int decimals = 0;
    gboolean is_whole = size == (double)(gint64)size;
    while (!is_whole && size * scale < 1e9) {
        scale *= 10;
        decimals++;
    }
    *out = '-';
    char *end = format_scaled(out + (number < 0), (guint64)llrint(size * scale), decimals);
    *end = '\0';
    return (gsize)(end - out);
}

cJSON *json_number(double number) {
    if (!isfinite(number))
        return cJSON_CreateNull();
    char text[NUMBER_BYTES];
    format_number(text, number);
    cJSON *item = cJSON_CreateRaw(text);
    item->valuedouble = number;
    return item;
}

void json_append_number(GString *out, double number) {
    gsize start = out->len;
    out->len = start + format_number(g_string_set_size(out, start + NUMBER_BYTES)->str + start, number);
}

void json_append_exact_number(GString *out, double number) {
    /* Fifteen digits keep 0.1 short; seventeen always read back exactly. */
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", number), NULL) != number)
        g_ascii_dtostr(text, sizeof text, number);
    g_string_append(out, text);
}

void json_append_text(GString *out, const char *text) {
    if (!text) {
        g_string_append_len(out, "null", 4);
        return;
    }
    gsize start = out->len, plain = 0;
    while ((guchar)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
        plain++;
    if (!text[plain]) { /* nearly all texts: cJSON would go over them three times */
        char *at = g_string_set_size(out, start + plain + 2)->str + start;
        at[0] = at[plain + 1] = '"';
        memcpy(at + 1, text, plain);
        return;
    }
    gsize room = strlen(text) * 6 + 8; /* every byte as \u00XX, and the quotes */
    cJSON item = {.type = cJSON_String, .valuestring = (char *)text};
    g_string_set_size(out, start + room);
    cJSON_PrintPreallocated(&item, out->str + start, (int)room, FALSE);
    g_string_truncate(out, start + strlen(out->str + start));
}

void json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObjectCS(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void json_add_number(cJSON *object, const char *key, double number) {
    cJSON_AddItemToObjectCS(object, key, json_number(number));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

const char *json_get_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

double json_get_number(const cJSON *object, const char *key) {
    const cJSON *item = json_get(object, key);
    gboolean is_number = cJSON_IsNumber(item) || cJSON_IsRaw(item);
    return is_number && isfinite(item->valuedouble) ? item->valuedouble : (double)NAN;
}

cJSON *json_texts(const GPtrArray *texts) {
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < texts->len; i++)
        cJSON_AddItemToArray(list,
                             texts->pdata[i] ? cJSON_CreateString(texts->pdata[i]) : cJSON_CreateNull());
    return list;
}

void json_add_texts(cJSON *object, const char *key, const GPtrArray *texts) {
    cJSON_AddItemToObjectCS(object, key, json_texts(texts));
}

gboolean json_get_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_get(object, key));
}

int json_get_count(const cJSON *object, const char *key) {
    double count = json_get_number(object, key);
    return count > 0 && count <= G_MAXINT ? (int)count : 0;
}

JsonExtent json_extent(const char *at, gboolean counts) {
    JsonExtent extent = {.items = 1};
    gsize depth = 0;
    for (; *(at += strcspn(at, counts || depth == 0 ? "\"[]{},:" : "\"[]{}")); at++) {
        if (*at == '"') {
            for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];)
                at += 2;
            if ((extent.is_cut = *at != '"'))
                break;
        } else if (*at == '[' || *at == '{') {
            depth++;
            extent.items++;
        } else if (depth == 0) {
            break;
        } else if (*at == ',' || *at == ':') {
            extent.items++;
            extent.commas += depth == 1;
        } else if (--depth == 0) {
            at++;
            break;
        }
    }
    extent.end = at;
    extent.is_cut |= depth > 0;
    return extent;
}
