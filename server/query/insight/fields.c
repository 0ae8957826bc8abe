#include "query/insight/fields.h"

#include "analysis/insight/findings.h"
#include "analysis/insight/notes.h"
#include "analysis/insight/standing.h"
#include "analysis/limits/cause.h"
#include "analysis/limits/shares.h"
#include "analysis/names/label.h"
#include "analysis/threads/thread_groups.h"
#include "base/containers.h"
#include "model/detail.h"

#define MOST_NEST_ENTRIES 200

cJSON *row_link_to_json(const Row *row, const char *label) {
    static const MetricId SHOWN[] = {METRIC_COVERAGE, METRIC_TIME, METRIC_SELF_COVERAGE, METRIC_SELF_TIME};
    if (!row)
        return cJSON_CreateNull();
    cJSON *link = cJSON_CreateObject();
    json_add_text(link, "kind", row_kind_name(row->kind));
    json_add_text(link, "key", row->key);
    json_add_number(link, "number", number_or_missing(row->number));
    json_add_text(link, "name", row->name);
    json_add_text(link, "module", row->module);
    json_add_text(link, "file", row->place.file);
    json_add_number(link, "first_line", positive_or_missing(row->place.first_line));
    json_add_number(link, "last_line", positive_or_missing(row->place.last_line));
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++)
        json_add_number(link, METRICS[SHOWN[i]].key, row_get(row, SHOWN[i]));
    g_autofree char *own_label = label ? NULL : row_label(row);
    json_add_text(link, "label", label ? label : own_label);
    return link;
}

/* Returns the labels of the rows that an array's elements point to at `offset`. The caller frees them. */
static GHashTable *labels_in(const Costs *costs, GArray *array, guint count, gsize offset) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        const Row *row = G_STRUCT_MEMBER(gpointer, array_element(array, i), offset);
        g_ptr_array_add(rows, (gpointer)row_in_source(costs, row));
    }
    return row_labels_of(rows);
}

cJSON *source_link_to_json(const Costs *costs, const Row *row, GHashTable *labels) {
    g_autofree char *alone = row && !labels ? row_label(row_in_source(costs, row)) : NULL;
    return row_link_to_json(row, labels ? g_hash_table_lookup(labels, row_in_source(costs, row)) : alone);
}

static void add_origins(cJSON *object, const GArray *origins) {
    cJSON *list = cJSON_AddArrayToObject(object, "origins");
    for (guint i = 0; origins && i < origins->len; i++) {
        const TimeOrigin *origin = &g_array_index(origins, TimeOrigin, i);
        g_autofree char *label = origin_label(origin);
        cJSON *entry = json_append_object(list);
        json_add_text(entry, "call", origin->call);
        json_add_text(entry, "label", label);
        json_add_text(entry, "key", origin->caller->key);
        json_add_text(entry, "name", origin->caller->name);
        json_add_text(entry, "file", origin->file);
        json_add_number(entry, "line", positive_or_missing(origin->line));
        json_add_number(entry, "percent", 100 * origin->share);
    }
}

static void add_places(cJSON *object, const Costs *costs, GArray *places) {
    cJSON *list = cJSON_AddArrayToObject(object, "loops");
    if (!places)
        return;
    g_autoptr(GHashTable) labels = labels_in(costs, places, places->len, offsetof(FindingPlace, row));
    for (guint i = 0; i < places->len; i++) {
        const FindingPlace *place = &g_array_index(places, FindingPlace, i);
        cJSON *link = source_link_to_json(costs, place->row, labels);
        json_add_number(link, "saving_s", place->saving_percent / 100 * costs->run->profiled_s);
        json_add_number(link, "saving_percent", place->saving_percent);
        cJSON_AddItemToArray(list, link);
    }
}

cJSON *limits_to_json(const Costs *costs) {
    LimitShare shares[LOOP_LIMIT_COUNT];
    cJSON *list = cJSON_CreateArray();
    if (!sum_limits(costs, shares))
        return list;
    for (guint i = 1; i <= LOOP_LIMIT_COUNT; i++) {
        LoopLimit limit = i % LOOP_LIMIT_COUNT; /* the unknown last */
        if (!shares[limit].loops)
            continue;
        cJSON *object = json_append_object(list);
        json_add_text(object, "limit", LIMIT_NAMES[limit]);
        json_add_text(object, "limit_basis", shares[limit].basis);
        json_add_number(object, "coverage", shares[limit].coverage);
        json_add_number(object, "time_s", shares[limit].coverage / 100 * costs->run->profiled_s);
        json_add_number(object, "loop_count", shares[limit].loops);
    }
    return list;
}

static void add_cause(cJSON *page, const Run *run, const Row *row) {
    if (row->kind != ROW_LOOP) {
        cJSON_AddNullToObject(page, "cause");
        return;
    }
    cJSON *cause = cJSON_AddObjectToObject(page, "cause");
    g_autofree char *text = loop_cause(run, row), *basis = loop_cause_basis(row);
    json_add_text(cause, "text", text);
    json_add_text(cause, "basis", basis);
    json_add_text(cause, "blamed_role", loop_blamed_role(row));
    cJSON *cycles = cJSON_AddObjectToObject(cause, "cycles");
    for (LoopLimit limit = 0; row->evidence && limit < LOOP_LIMIT_COUNT; limit++)
        if (limit_cycles(row->evidence, limit) > 0)
            json_add_number(cycles, LIMIT_NAMES[limit],
                            limit_cycles(row->evidence, limit) / loop_elements(row->evidence));
}

cJSON *notes_to_json(GArray *notes, const char *topic_key) {
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < notes->len; i++) {
        cJSON *object = json_append_object(list);
        json_add_text(object, topic_key, g_array_index(notes, Note, i).topic);
        json_add_text(object, "text", g_array_index(notes, Note, i).text);
    }
    g_array_unref(notes);
    return list;
}

static cJSON *node_to_json(const Run *run, const IcicleNode *node, GHashTable *labels) {
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "id", node->id);
    json_add_text(object, "kind", node->kind);
    json_add_text(object, "name", node->name);
    json_add_text(object, "label", g_hash_table_lookup(labels, node->row));
    json_add_text(object, "category", node->category);
    json_add_number(object, "coverage", node->coverage);
    json_add_number(object, "time_s", node->coverage / 100 * run->profiled_s);
    if (g_str_equal(node->kind, "module"))
        json_add_text(object, "runtime", module_runtime(node->name));
    if (node->pooled)
        json_add_number(object, "count", node->pooled);
    if (node->row && node->row->kind == ROW_LOOP) {
        const Row *loop = node->row;
        json_add_number(object, "number", number_or_missing(loop->number));
        json_add_text(object, "file", loop->place.file);
        json_add_number(object, "first_line", positive_or_missing(loop->place.first_line));
    }
    return object;
}

static cJSON *subtree_to_json(const Run *run, const IcicleNode *node, GHashTable *labels) {
    cJSON *object = node_to_json(run, node, labels), *children = cJSON_AddArrayToObject(object, "children");
    for (const IcicleNode *child = node->first_child; child; child = child->next)
        cJSON_AddItemToArray(children, subtree_to_json(run, child, labels));
    return object;
}

static void gather_rows(const IcicleNode *node, GPtrArray *rows) {
    g_ptr_array_add(rows, (gpointer)node->row);
    for (const IcicleNode *child = node->first_child; child; child = child->next)
        gather_rows(child, rows);
}

cJSON *icicle_to_json(const Icicle *icicle) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    gather_rows(icicle->focus, rows);
    for (const IcicleNode *above = icicle->focus->parent; above; above = above->parent)
        g_ptr_array_add(rows, (gpointer)above->row);
    g_autoptr(GHashTable) labels = row_labels_of(rows);
    cJSON *view = cJSON_CreateObject(), *path = cJSON_AddArrayToObject(view, "path");
    for (const IcicleNode *above = icicle->focus->parent; above; above = above->parent)
        cJSON_InsertItemInArray(path, 0, node_to_json(icicle->run, above, labels));
    cJSON_AddItemToObject(view, "root", subtree_to_json(icicle->run, icicle->focus, labels));
    return view;
}

cJSON *findings_to_json(const Costs *costs, GArray *findings) {
    g_autoptr(GHashTable) labels = labels_in(costs, findings, findings->len, offsetof(Finding, row));
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        cJSON *object = json_append_object(list);
        json_add_text(object, "rule", finding->rule);
        json_add_text(object, "label", finding->label);
        json_add_text(object, "subject", finding->subject);
        json_add_text(object, "name", finding->subject ? finding->subject : finding->row->name);
        json_add_text(object, "module", finding->subject ? finding->module : finding->row->module);
        json_add_text(object, "statement", finding->statement);
        json_add_text(object, "evidence", finding->evidence);
        json_add_text(object, "advice", finding->advice);
        json_add_text(object, "risk", finding->risk);
        json_add_number(object, "saving_s", finding->saving_percent / 100 * costs->run->profiled_s);
        json_add_number(object, "saving_percent", finding->saving_percent);
        cJSON_AddBoolToObject(object, "whole_time", finding->whole_time);
        cJSON_AddBoolToObject(object, "alternative", finding->is_alternative);
        json_add_text(object, "key", finding->row ? finding->row->key : NULL);
        cJSON_AddItemToObject(object, "row", source_link_to_json(costs, finding->row, labels));
        add_origins(object, finding->origins);
        add_places(object, costs, finding->places);
    }
    return list;
}

static cJSON *add_outcome(cJSON *parent, const char *key, const Run *run, double speedup) {
    cJSON *outcome = cJSON_AddObjectToObject(parent, key);
    json_add_number(outcome, "speedup", speedup);
    json_add_number(outcome, "time_s", run->profiled_s / speedup);
    json_add_number(outcome, "saving_s", run->profiled_s * (1 - 1 / speedup));
    return outcome;
}

static void add_gain(cJSON *object, const Run *run, const LoopGain *gain) {
    json_add_number(object, "speedup", gain->speedup);
    json_add_number(object, "saving_s", gain->share * run->profiled_s);
    json_add_number(object, "saving_percent", gain->share * 100);
    json_add_number(object, "thread_saving_s", gain->thread_share * run->profiled_s);
}

static void add_listed_loops(cJSON *body, const Costs *costs, const Potential *potential, guint limit) {
    cJSON *loops = cJSON_AddArrayToObject(body, "loops");
    guint count = MIN(potential->gains->len, limit);
    g_autoptr(GHashTable) labels = labels_in(costs, potential->gains, count, offsetof(LoopGain, loop));
    for (guint i = 0; i < count; i++) {
        const LoopGain *gain = &g_array_index(potential->gains, LoopGain, i);
        cJSON *loop = source_link_to_json(costs, gain->loop, labels);
        add_gain(loop, costs->run, gain);
        json_add_number(loop, "run_speedup", gain->run_speedup);
        cJSON_AddItemToArray(loops, loop);
    }
}

cJSON *potential_to_json(const Costs *costs, const PotentialQuery *query) {
    const Run *run = costs->run;
    cJSON *body = cJSON_CreateObject();
    json_add_number(body, "profiled_s", run->profiled_s);
    json_add_text(body, "basis", costs->costing == COST_BY_THREADS ? "longest" : "share");
    json_add_number(body, "workers", costs->workers);
    json_add_number(body, "speedup_without_waiting", costs->span / costs->balanced_span);
    for (PotentialKind kind = 0; kind < POTENTIAL_KIND_COUNT; kind++) {
        g_autoptr(Potential) potential = potential_new(costs, kind);
        cJSON *total = add_outcome(body, POTENTIAL_NAMES[kind], run, potential->speedup);
        json_add_number(total, "loops_to_80", potential->loops_to_80);
        json_add_number(total, "known_percent", potential->known_percent);
        json_add_number(total, "loop_count", potential->gains->len);
        if (!query->chosen)
            continue;
        add_outcome(total, "chosen", run, potential_project(potential, query->chosen));
        cJSON *curve = cJSON_AddArrayToObject(total, "curve");
        for (guint i = 0; i < MIN(potential->gains->len, query->limit); i++)
            cJSON_AddItemToArray(curve,
                                 json_number(g_array_index(potential->gains, LoopGain, i).run_speedup));
        if (kind == query->listed)
            add_listed_loops(body, costs, potential, query->limit);
    }
    return body;
}

static void add_neighbours(cJSON *page, const Costs *costs, const Run *run, const Row *row) {
    HeatRank place = heat_rank(run, row);
    json_add_number(page, "rank", place.rank);
    json_add_number(page, "count", place.count);
    cJSON_AddItemToObject(page, "previous", source_link_to_json(costs, place.hotter, NULL));
    cJSON_AddItemToObject(page, "next", source_link_to_json(costs, place.colder, NULL));
    g_autoptr(GArray) entries = nest_around(run, row, MOST_NEST_ENTRIES);
    g_autoptr(GHashTable) labels = labels_in(costs, entries, entries->len, offsetof(NestEntry, row));
    cJSON *nest = cJSON_AddArrayToObject(page, "nest");
    for (guint i = 0; i < entries->len; i++) {
        cJSON *link = source_link_to_json(costs, g_array_index(entries, NestEntry, i).row, labels);
        json_add_number(link, "depth", g_array_index(entries, NestEntry, i).depth);
        cJSON_AddItemToArray(nest, link);
    }
}

static void add_thread_times(cJSON *page, const Run *run, const Row *row) {
    cJSON *threads = cJSON_AddArrayToObject(page, "threads");
    g_autoptr(ThreadGroups) groups = row->thread_times ? thread_groups_new(run, GROUP_BY_THREAD) : NULL;
    json_add_text(page, "thread_axis", groups ? thread_groups_axis(groups) : NULL);
    for (guint i = 0; groups && i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        cJSON *object = json_append_object(threads);
        json_add_text(object, "node", thread->node);
        json_add_text(object, "process", thread->process);
        json_add_text(object, "name", thread->name);
        json_add_number(object, "rank", number_or_missing(thread->rank));
        json_add_number(object, "time_s", row_thread_time(row, i));
        guint position = groups->group_of[i];
        g_autofree char *label = thread_group_name(groups, position),
                        *tick = thread_group_tick(groups, position);
        json_add_number(object, "position", position);
        json_add_text(object, "label", label);
        json_add_text(object, "tick", tick);
    }
}

cJSON *row_page_to_json(const Costs *costs, const Run *run, const Row *row,
                        char *const details[DETAIL_PART_COUNT]) {
    cJSON *page = cJSON_CreateObject();
    add_neighbours(page, costs, run, row);
    add_thread_times(page, run, row);
    add_cause(page, run, row);
    g_autoptr(GArray) findings = findings_of_run(costs, row);
    cJSON_AddItemToObject(page, "findings", findings_to_json(costs, findings));
    cJSON_AddItemToObject(page, "cautions", notes_to_json(cautions_of_run(costs->run, row), "rule"));
    cJSON *gains = cJSON_AddObjectToObject(page, "gains");
    for (PotentialKind kind = 0; row->kind == ROW_LOOP && kind < POTENTIAL_KIND_COUNT; kind++) {
        LoopGain gain = loop_gain(costs, row, kind);
        add_gain(cJSON_AddObjectToObject(gains, POTENTIAL_NAMES[kind]), costs->run, &gain);
    }
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        cJSON_AddRawToObject(page, DETAIL_NAMES[part], details[part] ? details[part] : "[]");
    return page;
}
