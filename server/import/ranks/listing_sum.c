#include "import/ranks/listing_sum.h"

#include <string.h>

#include "base/containers.h"
#include "base/id_map.h"
#include "base/sort.h"
#include "model/detail.h"

typedef struct {
    char *json;       /* without its samples */
    const char *file; /* NULL for an instruction */
    guint64 position; /* a line, or an address */
    double samples;
    gboolean is_elsewhere; /* than in the row's own region, which is listed first */
} Line;

struct ListingSum {
    DetailPart part;
    IdMap ids;
    GArray *lines;
    GStringChunk *files;
};

static void clear_line(gpointer line) {
    cJSON_free(((Line *)line)->json);
}

ListingSum *listing_sum_new(DetailPart part) {
    ListingSum *sum = g_new(ListingSum, 1);
    *sum = (ListingSum){part, .lines = array_new_with_clear(sizeof(Line), clear_line),
                        .files = g_string_chunk_new(64)};
    id_map_init(&sum->ids, 0);
    return sum;
}

void listing_sum_free(ListingSum *sum) {
    id_map_clear(&sum->ids);
    g_array_unref(sum->lines);
    g_string_chunk_free(sum->files);
    g_free(sum);
}

static Line *line_of(ListingSum *sum, const Row *row, const cJSON *item) {
    const char *address = json_get_text(item, "address"), *file = json_get_text(item, "file");
    Line line = {.samples = MISSING};
    if (sum->part == DETAIL_ASSEMBLY) {
        line.position = address ? g_ascii_strtoull(address, NULL, 16) : 0;
    } else {
        double number = known_or(json_get_number(item, "line"), 0);
        line.file = file ? g_string_chunk_insert_const(sum->files, file) : NULL;
        line.position = (guint64)number;
        line.is_elsewhere = g_strcmp0(file, row->place.file) != 0 || number < row->place.first_line ||
                            number > row->place.last_line;
    }
    guint index = id_map_add(&sum->ids, hash_mix(hash_text(line.file ? line.file : ""), line.position));
    if (index == sum->lines->len)
        g_array_append_val(sum->lines, line);
    return &g_array_index(sum->lines, Line, index);
}

void listing_sum_add(ListingSum *sum, const Row *row, gboolean leads) {
    g_autoptr(cJSON) items = cJSON_Parse(row_detail(row, sum->part));
    cJSON *item;
    cJSON_ArrayForEach(item, items) {
        Line *line = line_of(sum, row, item);
        add_known(&line->samples, json_get_number(item, "samples"));
        if (line->json && !leads)
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(item, "samples");
        cJSON_free(line->json);
        line->json = cJSON_PrintUnformatted(item);
    }
}

static int in_listing_order(gconstpointer a, gconstpointer b) {
    const Line *left = a, *right = b;
    int order = left->is_elsewhere - right->is_elsewhere;
    order = order ? order : g_strcmp0(left->file, right->file);
    return order ? order : COMPARE(left->position, right->position);
}

void listing_sum_store(ListingSum *sum, Row *row) {
    g_array_sort(sum->lines, in_listing_order);
    g_autoptr(cJSON) items = cJSON_CreateArray();
    for (guint i = 0; i < sum->lines->len; i++) {
        const Line *line = &g_array_index(sum->lines, Line, i);
        cJSON *item = cJSON_Parse(line->json);
        json_add_number(item, "samples", line->samples);
        cJSON_AddItemToArray(items, item);
    }
    row_set_detail(row, sum->part, items);
}
