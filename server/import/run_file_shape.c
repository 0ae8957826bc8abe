#include "import/run_file_shape.h"

#include <string.h>

#include "base/error.h"
#include "model/row.h"

typedef struct Member Member;

/* A value passes `accepts`; then an object's members follow `members`, and a list's elements `element`. */
typedef struct Shape {
    const char *expected;
    cJSON_bool (*accepts)(const cJSON *value);
    const Member *members; /* ends with a NULL key, whose shape, if any, holds for all other keys */
    const struct Shape *element;
} Shape;

struct Member {
    const char *key;
    const Shape *shape;
};

static cJSON_bool is_finite(const cJSON *value) {
    return cJSON_IsNumber(value) && isfinite(value->valuedouble);
}

static gboolean is_whole_between(const cJSON *value, double least, double most) {
    return is_finite(value) && value->valuedouble == trunc(value->valuedouble) &&
           value->valuedouble >= least && value->valuedouble <= most;
}

static cJSON_bool is_count(const cJSON *value) {
    return is_whole_between(value, 0, G_MAXINT);
}

static cJSON_bool is_whole(const cJSON *value) {
    return is_whole_between(value, -0x1p62, 0x1p62);
}

static cJSON_bool is_thread_time(const cJSON *value) {
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2 && is_count(value->child) &&
           is_finite(value->child->next) && value->child->next->valuedouble >= 0;
}

static cJSON_bool is_level(const cJSON *value) {
    return level_by_name(cJSON_GetStringValue(value)) != LEVEL_UNKNOWN;
}

static cJSON_bool is_nesting(const cJSON *value) {
    const char *name = cJSON_GetStringValue(value);
    return g_strcmp0(name, NESTING_NAMES[nesting_by_name(name)]) == 0;
}

static const Shape TEXT_SHAPE = {"text", cJSON_IsString};
static const Shape NUMBER_SHAPE = {"a number", is_finite};
static const Shape COUNT = {"a whole number from 0", is_count};
static const Shape WHOLE = {"a whole number", is_whole};
static const Shape FLAG = {"true or false", cJSON_IsBool};
static const Shape LEVEL = {"\"Single\", \"Innermost\", \"InBetween\" or \"Outermost\"", is_level};
static const Shape NESTING = {"\"known\", \"inferred\" or \"unknown\"", is_nesting};
static const Shape THREAD_TIME = {"a pair of a thread's position and its seconds", is_thread_time};

#define OBJECT(...)                                                                                          \
    {                                                                                                        \
        "an object", cJSON_IsObject, (const Member[]) {                                                      \
            __VA_ARGS__, {                                                                                   \
                NULL, NULL                                                                                   \
            }                                                                                                \
        }                                                                                                    \
    }
#define LIST_OF(shape) (&(const Shape){"a list", cJSON_IsArray, NULL, &(shape)})

static const Shape CATEGORIES = OBJECT({NULL, &NUMBER_SHAPE});
static const Shape REGION = OBJECT({"file", &TEXT_SHAPE}, {"first_line", &COUNT}, {"last_line", &COUNT});
static const Shape CODE_LINE = OBJECT({"address", &TEXT_SHAPE}, {"file", &TEXT_SHAPE}, {"line", &COUNT},
                                      {"text", &TEXT_SHAPE}, {"samples", &NUMBER_SHAPE});
static const Shape ADVICE = OBJECT({"kind", &TEXT_SHAPE}, {"title", &TEXT_SHAPE}, {"text", &TEXT_SHAPE});
static const Shape FRAME =
    OBJECT({"name", &TEXT_SHAPE}, {"module", &TEXT_SHAPE}, {"file", &TEXT_SHAPE}, {"line", &COUNT});
static const Shape CALL_CHAIN = OBJECT({"percent", &NUMBER_SHAPE}, {"frames", LIST_OF(FRAME)});
static const Shape THREAD = OBJECT({"node", &TEXT_SHAPE}, {"process", &TEXT_SHAPE}, {"name", &TEXT_SHAPE},
                                   {"rank", &COUNT}, {"time_s", &NUMBER_SHAPE}, {"categories", &CATEGORIES});

static const Member ROW_MEMBERS[] = {
    {"id", &COUNT},
    {"name", &TEXT_SHAPE},
    {"module", &TEXT_SHAPE},
#define METRIC(id, key, ...) {key, &NUMBER_SHAPE},
#include "model/metrics.def"
#undef METRIC
    {"number", &WHOLE},
    {"link_name", &TEXT_SHAPE},
    {"function", &COUNT},
    {"parent", &COUNT},
    {"nesting", &NESTING},
    {"level", &LEVEL},
    {"file", &TEXT_SHAPE},
    {"first_line", &COUNT},
    {"last_line", &COUNT},
    {"regions", LIST_OF(REGION)},
    {"categories", &CATEGORIES},
    {"compile_options", &TEXT_SHAPE},
    {"bottlenecks", &TEXT_SHAPE},
    {"thread_times", LIST_OF(THREAD_TIME)},
    {"source", LIST_OF(CODE_LINE)},
    {"assembly", LIST_OF(CODE_LINE)},
    {"advice", LIST_OF(ADVICE)},
    {"callers", LIST_OF(CALL_CHAIN)},
    {NULL, NULL},
};
static const Shape ROW = {"an object", cJSON_IsObject, ROW_MEMBERS};

static const Member RUN_MEMBERS[] = {
#define TEXT(field) {#field, &TEXT_SHAPE},
#define NUMBER(field) {#field, &NUMBER_SHAPE},
#include "model/run_fields.def"
#undef TEXT
#undef NUMBER
    {"profiled_inferred", &FLAG},      {"tags", LIST_OF(TEXT_SHAPE)},
    {"warnings", LIST_OF(TEXT_SHAPE)}, {"categories", &CATEGORIES},
    {"thread_list", LIST_OF(THREAD)},  {"functions", LIST_OF(ROW)},
    {"loops", LIST_OF(ROW)},           {NULL, NULL},
};
static const Shape RUN = {"an object", cJSON_IsObject, RUN_MEMBERS};
static const Shape FILE_SHAPE = OBJECT({"format", &TEXT_SHAPE}, {"version", &COUNT}, {"runs", LIST_OF(RUN)});

/* The way from the root to a value: a member's key, or else a position in a list. */
typedef struct Step {
    const struct Step *from;
    const char *key;
    guint position;
} Step;

static void describe(const Step *step, GString *out) {
    for (; step; step = step->from) {
        g_autofree char *part = step->key ? g_strconcat(step->from ? "." : "", step->key, NULL)
                                          : g_strdup_printf("[%u]", step->position);
        g_string_prepend(out, part);
    }
}

static const Shape *member_shape(const Member *members, const char *key) {
    while (members->key && strcmp(members->key, key) != 0)
        members++;
    return members->shape;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the shapes above. */
static gboolean check(const cJSON *value, const Shape *shape, const Step *place, GString *unknown,
                      GError **error) {
    if (!shape->accepts(value)) {
        g_autoptr(GString) where = g_string_new(NULL);
        describe(place, where);
        return fail(error, ERROR_MALFORMED, "%s must be %s.", where->str, shape->expected);
    }
    Step step = {place, NULL, 0};
    for (const cJSON *child = value->child; child; child = child->next, step.position++) {
        step.key = shape->members ? child->string : NULL;
        const Shape *inner = shape->members ? member_shape(shape->members, child->string) : shape->element;
        if (!inner && shape->members && unknown->len == 0)
            describe(&step, unknown);
        if (inner && !(shape->members && cJSON_IsNull(child)) && !check(child, inner, &step, unknown, error))
            return FALSE;
    }
    return TRUE;
}

gboolean run_file_check_shape(const cJSON *root, GString *unknown, GError **error) {
    return check(root, &FILE_SHAPE, NULL, unknown, error);
}
