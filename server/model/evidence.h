/* The facts that say why a hot recorded loop is slow. They hold no verdict. The JSON has the same shape in
 * the store, the run file and the API: the fields of evidence.def, and `streams`. Unknown numbers are
 * MISSING. */
#pragma once

#include "base/writer.h"

#define CHAIN_REDUCTION                                                                                      \
    "reduction" /* a sum, product or extreme that nothing else reads: it may be reordered */
#define CHAIN_RECURRENCE "recurrence" /* each value is needed in its turn */
#define CHAIN_EXPRESSION                                                                                     \
    "expression"                /* nothing is carried, but each iteration is too long a chain to overlap */
#define CHAIN_POINTER "pointer" /* each load gives the address of the next */

#define STREAM_CONSTANT "constant"
#define STREAM_CONTIGUOUS "contiguous"
#define STREAM_STRIDED "strided"
#define STREAM_UNKNOWN "unknown"
#define STREAM_INDIRECT "indirect"

/* The accesses that walk through one array together. */
typedef struct {
    const char *kind;    /* one of the STREAM_ words */
    double stride_bytes; /* from one iteration to the next */
    double bytes;        /* that one iteration reads or writes */
    double range_bytes;  /* between its lowest and highest address, on one thread */
    double percent;      /* of the loop's own samples */
    gboolean is_written;
    const char *file;
    int line;
} Stream;

typedef struct {
    const char *file;
    int line; /* 0 if unknown */
} EvidencePlace;

typedef struct LoopEvidence {
#define NUMBER(name) double name;
#define TEXT(name) const char *name;
#define FLAG(name) gboolean name;
#define PLACE(name) EvidencePlace name;
#include "model/evidence.def"
#undef NUMBER
#undef TEXT
#undef FLAG
#undef PLACE
    GArray *streams; /* Stream, most sampled first, without the constant ones */
    GStringChunk *texts;
} LoopEvidence;

/* Nothing is known at first. It is counted by reference, and not changed once a finished run holds it. */
LoopEvidence *evidence_new(void);
LoopEvidence *evidence_ref(LoopEvidence *evidence);
void evidence_unref(LoopEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopEvidence, evidence_unref)

/* Returns a copy of `text`, or NULL, that lives as long as the evidence. */
const char *evidence_text(LoopEvidence *evidence, const char *text);

/* Writes null for NULL. */
void write_evidence(Writer *writer, const char *key, const LoopEvidence *evidence);

/* Returns the JSON, which the caller frees; NULL for NULL. */
char *evidence_to_text(const LoopEvidence *evidence);

/* Return NULL unless given an object. Members of another type are unknown. */
LoopEvidence *evidence_from_json(const cJSON *object);
LoopEvidence *evidence_from_text(const char *json);
