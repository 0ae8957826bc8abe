#include "query/insight/fields.h"

#include "analysis/insight/findings.h"
#include "analysis/insight/neighbours.h"
#include "analysis/insight/notes.h"
#include "model/detail.h"

#define MOST_NEST_ENTRIES 200

cJSON *row_link_to_json(const Row *row) {
    static const MetricId SHOWN[] = {METRIC_COVERAGE, METRIC_TIME, METRIC_SELF_COVERAGE, METRIC_SELF_TIME};
    if (!row)
        return cJSON_CreateNull();
    cJSON *link = cJSON_CreateObject();
    json_add_text(link, "kind", row->kind == ROW_LOOP ? "loop" : "function");
    json_add_text(link, "key", row->key);
    json_add_number(link, "number", row->number == NO_NUMBER ? MISSING : (double)row->number);
    json_add_text(link, "name", row->name);
    json_add_text(link, "module", row->module);
    json_add_text(link, "file", row->place.file);
    json_add_number(link, "first_line", row->place.first_line ? row->place.first_line : MISSING);
    json_add_number(link, "last_line", row->place.last_line ? row->place.last_line : MISSING);
    for (size_t i = 0; i < G_N_ELEMENTS(SHOWN); i++)
        json_add_number(link, METRICS[SHOWN[i]].key, row_get(row, SHOWN[i]));
    return link;
}

cJSON *findings_to_json(const Costs *costs, const Row *about) {
    g_autoptr(GArray) findings = findings_of_run(costs, about);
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
        json_add_number(object, "saving_s", finding->saving_percent / 100 * costs->run->profiled_s);
        json_add_number(object, "saving_percent", finding->saving_percent);
        cJSON_AddBoolToObject(object, "whole_time", finding->whole_time);
        cJSON_AddBoolToObject(object, "alternative", finding->is_alternative);
        json_add_text(object, "key", finding->row ? finding->row->key : NULL);
        cJSON_AddItemToObject(object, "row", row_link_to_json(finding->row));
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

static void add_listed_loops(cJSON *body, const Run *run, const Potential *potential, guint limit) {
    cJSON *loops = cJSON_AddArrayToObject(body, "loops");
    for (guint i = 0; i < MIN(potential->gains->len, limit); i++) {
        const LoopGain *gain = &g_array_index(potential->gains, LoopGain, i);
        cJSON *loop = row_link_to_json(gain->loop);
        add_gain(loop, run, gain);
        json_add_number(loop, "run_speedup", gain->run_speedup);
        cJSON_AddItemToArray(loops, loop);
    }
}

cJSON *potential_to_json(const Costs *costs, const PotentialQuery *query) {
    const Run *run = costs->run;
    cJSON *body = cJSON_CreateObject();
    json_add_number(body, "profiled_s", run->profiled_s);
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
            add_listed_loops(body, run, potential, query->limit);
    }
    return body;
}

static void add_neighbours(cJSON *page, const Run *run, const Row *row) {
    HeatRank place = heat_rank(run, row);
    json_add_number(page, "rank", place.rank);
    json_add_number(page, "count", place.count);
    cJSON_AddItemToObject(page, "previous", row_link_to_json(place.hotter));
    cJSON_AddItemToObject(page, "next", row_link_to_json(place.colder));
    g_autoptr(GArray) entries = nest_around(run, row, MOST_NEST_ENTRIES);
    cJSON *nest = cJSON_AddArrayToObject(page, "nest");
    for (guint i = 0; i < entries->len; i++) {
        cJSON *link = row_link_to_json(g_array_index(entries, NestEntry, i).row);
        json_add_number(link, "depth", g_array_index(entries, NestEntry, i).depth);
        cJSON_AddItemToArray(nest, link);
    }
}

static void add_thread_times(cJSON *page, const Run *run, const Row *row) {
    cJSON *threads = cJSON_AddArrayToObject(page, "threads");
    for (guint i = 0; row->thread_times && i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        cJSON *object = json_append_object(threads);
        json_add_text(object, "node", thread->node);
        json_add_text(object, "process", thread->process);
        json_add_text(object, "name", thread->name);
        json_add_number(object, "rank", thread->rank == NO_NUMBER ? MISSING : thread->rank);
        json_add_number(object, "time_s", row_thread_time(row, i));
    }
}

cJSON *row_page_to_json(const Costs *costs, const Row *row, char *const details[DETAIL_PART_COUNT]) {
    cJSON *page = cJSON_CreateObject();
    add_neighbours(page, costs->run, row);
    add_thread_times(page, costs->run, row);
    cJSON_AddItemToObject(page, "findings", findings_to_json(costs, row));
    cJSON_AddItemToObject(page, "cautions", cautions_of_run(costs->run, row));
    cJSON *gains = cJSON_AddObjectToObject(page, "gains");
    for (PotentialKind kind = 0; row->kind == ROW_LOOP && kind < POTENTIAL_KIND_COUNT; kind++) {
        LoopGain gain = loop_gain(costs, row, kind);
        add_gain(cJSON_AddObjectToObject(gains, POTENTIAL_NAMES[kind]), costs->run, &gain);
    }
    for (DetailPart part = 0; part < DETAIL_PART_COUNT; part++)
        cJSON_AddRawToObject(page, DETAIL_NAMES[part], details[part] ? details[part] : "[]");
    return page;
}
