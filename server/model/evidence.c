#include "model/evidence.h"

#include "model/row.h"

static void clear_evidence(gpointer data) {
    LoopEvidence *evidence = data;
    g_array_unref(evidence->streams);
    g_string_chunk_free(evidence->texts);
}

LoopEvidence *evidence_ref(LoopEvidence *evidence) {
    return g_atomic_rc_box_acquire(evidence);
}

void evidence_unref(LoopEvidence *evidence) {
    g_atomic_rc_box_release_full(evidence, clear_evidence);
}

const char *evidence_text(LoopEvidence *evidence, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? g_string_chunk_insert_const(evidence->texts, valid) : NULL;
}

static LoopEvidence *read_fields(const cJSON *object) {
    LoopEvidence *evidence = g_atomic_rc_box_new0(LoopEvidence);
    evidence->streams = g_array_new(FALSE, FALSE, sizeof(Stream));
    evidence->texts = g_string_chunk_new(128);
#define NUMBER(name) evidence->name = json_get_number(object, #name);
#define TEXT(name) evidence->name = evidence_text(evidence, json_get_text(object, #name));
#define FLAG(name) evidence->name = json_get_flag(object, #name);
#define PLACE(name)                                                                                          \
    evidence->name = (EvidencePlace){evidence_text(evidence, json_get_text(object, #name "_file")),          \
                                     json_get_count(object, #name "_line")};
#include "model/evidence.def"
#undef NUMBER
#undef TEXT
#undef FLAG
#undef PLACE
    return evidence;
}

LoopEvidence *evidence_new(void) {
    return read_fields(NULL);
}

LoopEvidence *evidence_from_json(const cJSON *object) {
    if (!cJSON_IsObject(object))
        return NULL;
    LoopEvidence *evidence = read_fields(object);
    const cJSON *item;
    cJSON_ArrayForEach(item, json_get(object, "streams")) {
        const char *kind = json_get_text(item, "kind");
        Stream stream = {.kind = evidence_text(evidence, kind ? kind : STREAM_UNKNOWN),
                         .stride_bytes = json_get_number(item, "stride_bytes"),
                         .bytes = json_get_number(item, "bytes"),
                         .range_bytes = json_get_number(item, "range_bytes"),
                         .percent = json_get_number(item, "percent"),
                         .is_written = json_get_flag(item, "is_written"),
                         .file = evidence_text(evidence, json_get_text(item, "file")),
                         .line = json_get_count(item, "line")};
        g_array_append_val(evidence->streams, stream);
    }
    return evidence;
}

LoopEvidence *evidence_from_text(const char *json) {
    g_autoptr(cJSON) object = json ? cJSON_Parse(json) : NULL;
    return evidence_from_json(object);
}

static void write_place(Writer *writer, const char *file_key, const char *line_key, EvidencePlace place) {
    write_text(writer, file_key, place.file);
    write_number(writer, line_key, positive_or_missing(place.line));
}

static void write_stream(Writer *writer, const Stream *stream) {
    write_object(writer, NULL);
    write_text(writer, "kind", stream->kind);
    write_number(writer, "stride_bytes", stream->stride_bytes);
    write_number(writer, "bytes", stream->bytes);
    write_number(writer, "range_bytes", stream->range_bytes);
    write_number(writer, "percent", stream->percent);
    write_flag(writer, "is_written", stream->is_written);
    write_place(writer, "file", "line", (EvidencePlace){stream->file, stream->line});
    write_object_end(writer);
}

void write_evidence(Writer *writer, const char *key, const LoopEvidence *evidence) {
    if (!evidence) {
        write_text(writer, key, NULL);
        return;
    }
    write_object(writer, key);
#define NUMBER(name) write_number(writer, #name, evidence->name);
#define TEXT(name) write_text(writer, #name, evidence->name);
#define FLAG(name) write_flag(writer, #name, evidence->name);
#define PLACE(name) write_place(writer, #name "_file", #name "_line", evidence->name);
#include "model/evidence.def"
#undef NUMBER
#undef TEXT
#undef FLAG
#undef PLACE
    write_array(writer, "streams");
    for (guint i = 0; i < evidence->streams->len; i++)
        write_stream(writer, &g_array_index(evidence->streams, Stream, i));
    write_array_end(writer);
    write_object_end(writer);
}

char *evidence_to_text(const LoopEvidence *evidence) {
    if (!evidence)
        return NULL;
    GString *json = g_string_new(NULL);
    g_autoptr(Writer) writer = writer_new_json(json);
    write_evidence(writer, NULL, evidence);
    return g_string_free(json, FALSE);
}
