#include "analysis/insight/ranking.h"

#include <string.h>

#include "analysis/insight/wording.h"
#include "base/containers.h"
#include "base/sort.h"

#define MOST_PER_RULE 5
/* A loop's finding stands apart from the serial section around it if it would save this much more. */
#define CLEARLY_MORE 1.25

void finding_clear(gpointer data) {
    Finding *finding = data;
    g_free(finding->statement);
    g_free(finding->evidence);
    g_free(finding->written_advice);
    g_clear_pointer(&finding->origins, g_array_unref);
    g_clear_pointer(&finding->places, g_array_unref);
}

int largest_saving_first(gconstpointer a, gconstpointer b) {
    /* Compared in whole millionths, so that rounding does not decide between equal savings. */
    double left = round(1e4 * known_or(((const Finding *)a)->saving_percent, 0));
    double right = round(1e4 * known_or(((const Finding *)b)->saving_percent, 0));
    return COMPARE(right, left);
}

typedef struct Entry Entry;
struct Entry {
    Finding finding;
    Entry *leader; /* what it is an alternative to, or NULL */
    Entry *host;   /* what it was merged into, or NULL */
    double cost;   /* of the loops that were merged into it, and its own */
    gboolean is_listed;
};

static gboolean is_alternative_to(const Finding *finding, const Finding *other) {
    if (finding->subject || other->subject || finding == other || finding->covers_loops)
        return FALSE;
    if (!other->covers_loops)
        return finding->row == other->row && other < finding;
    return (finding->row == other->row || finding->function == other->row) &&
           !(finding->saving_percent > CLEARLY_MORE * other->saving_percent);
}

static void find_leaders(Entry *entries, guint count) {
    for (Entry *entry = entries; entry < entries + count; entry++) {
        for (Entry *other = entries; other < entries + count && !entry->leader; other++)
            if (is_alternative_to(&entry->finding, &other->finding))
                entry->leader = other;
        /* Any leader that has one of its own comes earlier. */
        if (entry->leader && entry->leader->leader)
            entry->leader = entry->leader->leader;
    }
}

static Entry *listed_leader(const Entry *entry) {
    return entry->leader && entry->leader->host ? entry->leader->host : entry->leader;
}

/* The compiler makes several loops of one, and the fix is made once. */
static gboolean are_one_statement(const Row *a, const Row *b) {
    return a->place.first_line && a->place.first_line == b->place.first_line &&
           a->place.last_line == b->place.last_line && g_strcmp0(a->place.file, b->place.file) == 0;
}

/* A remainder loop goes with its main loop, even where its few samples suggest another fix. */
static gboolean has_same_fix(const Entry *entry, const Entry *other) {
    const Finding *a = &entry->finding, *b = &other->finding;
    return a->fix && b->fix &&
           (a->fix == b->fix ||
            (a->row->function == b->row->function && are_one_statement(a->row, b->row))) &&
           a->rule == b->rule && a->whole_time == b->whole_time &&
           is_known(a->saving_percent) == is_known(b->saving_percent) &&
           listed_leader(entry) == listed_leader(other);
}

static void add_place(const Costs *costs, Entry *entry, const Finding *finding) {
    Finding *host = &entry->finding;
    entry->cost += finding->whole_time ? finding->saving_percent / 100 * costs->span
                                       : cost_on_mean_thread(costs, finding->row);
    if (!host->places)
        host->places = g_array_new(FALSE, FALSE, sizeof(FindingPlace));
    for (guint i = 0; i < host->places->len; i++) {
        FindingPlace *known = &g_array_index(host->places, FindingPlace, i);
        if (are_one_statement(known->row, finding->row)) {
            known->saving_percent += finding->saving_percent;
            return;
        }
    }
    g_array_append_vals(host->places, &(FindingPlace){finding->row, finding->saving_percent}, 1);
}

static void merge(const Costs *costs, Entry *entries, guint count, gboolean alternatives) {
    for (Entry *entry = entries; entry < entries + count; entry++) {
        if ((entry->leader != NULL) != alternatives)
            continue;
        for (Entry *other = entries; other < entry && !entry->host; other++)
            if (!other->host && has_same_fix(entry, other))
                entry->host = other;
        if (entry->host && !entry->host->finding.places)
            add_place(costs, entry->host, &entry->host->finding);
        if (entry->host)
            add_place(costs, entry->host, &entry->finding);
    }
}

/* The evidence opens with the first loop's time, which the saving of all may well exceed. */
static void add_total_time(const Costs *costs, Finding *finding, double cost) {
    if (!*finding->evidence)
        return;
    const char *end = strstr(finding->evidence, ". ") ?: finding->evidence + strlen(finding->evidence) - 1;
    g_autofree char *evidence = finding->evidence;
    finding->evidence = g_strdup_printf("%.*s, or %s with the %s%s", (int)(end - evidence), evidence,
                                        cost_phrase(costs, fmin(cost, costs->span)).text,
                                        finding->places->len == 1 ? "compiler's copies of it" : "rest", end);
}

/* Loops that different threads run at once do not add up: the run can lose only what its longest thread
 * saves, or spends waiting. */
static void sum_places(const Costs *costs, Finding *finding, double cost) {
    double sum = 0, on_longest = 100 * known_or(costs->longest_waiting, 0) / costs->span;
    for (guint i = 0; i < finding->places->len; i++) {
        const FindingPlace *place = &g_array_index(finding->places, FindingPlace, i);
        double longest = row_get(place->row, METRIC_SELF_LONGEST_TIME);
        sum += place->saving_percent;
        on_longest += place->saving_percent * known_or(longest / cost_on_mean_thread(costs, place->row), 1);
    }
    if (is_known(sum))
        finding->saving_percent = fmax(finding->saving_percent, fmin(fmin(sum, on_longest), 100));
    add_total_time(costs, finding, cost);
    if (finding->places->len == 1) {
        g_clear_pointer(&finding->places, g_array_unref);
        return;
    }
    g_autofree char *statement = finding->statement;
    finding->statement =
        g_strdup_printf("%s, like %s", statement, count_phrase(finding->places->len - 1, "other loop").text);
}

static gboolean is_worth_listing(const Entry *entry) {
    return !entry->host && !(entry->finding.saving_percent < LEAST_SAVING_PERCENT);
}

static int largest_entry_first(gconstpointer a, gconstpointer b) {
    return largest_saving_first(&(*(Entry *const *)a)->finding, &(*(Entry *const *)b)->finding);
}

static void list_entry(GArray *list, Entry *entry) {
    entry->finding.is_alternative = entry->leader != NULL;
    entry->is_listed = TRUE;
    g_array_append_val(list, entry->finding);
}

static guint count_of_rule(const GArray *list, const char *rule) {
    guint count = 0;
    for (guint i = 0; i < list->len; i++)
        count +=
            g_array_index(list, Finding, i).rule == rule && !g_array_index(list, Finding, i).is_alternative;
    return count;
}

GArray *rank_findings(const Costs *costs, GArray *found) {
    g_array_sort(found, largest_saving_first);
    g_autofree Entry *entries = g_new0(Entry, found->len + 1);
    for (guint i = 0; i < found->len; i++)
        entries[i].finding = g_array_index(found, Finding, i);
    find_leaders(entries, found->len);
    merge(costs, entries, found->len, FALSE);
    merge(costs, entries, found->len, TRUE);
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    for (Entry *entry = entries; entry < entries + found->len; entry++) {
        if (entry->finding.places)
            sum_places(costs, &entry->finding, entry->cost);
        if (is_worth_listing(entry))
            g_ptr_array_add(ranked, entry);
    }
    g_ptr_array_sort(ranked, largest_entry_first);

    GArray *list = array_new_with_clear(sizeof(Finding), finding_clear);
    for (guint i = 0; i < ranked->len; i++) {
        Entry *entry = ranked->pdata[i];
        if (entry->leader || count_of_rule(list, entry->finding.rule) >= MOST_PER_RULE)
            continue;
        list_entry(list, entry);
        for (guint j = 0; j < ranked->len; j++)
            if (listed_leader(ranked->pdata[j]) == entry)
                list_entry(list, ranked->pdata[j]);
    }
    for (guint i = 0; i < found->len; i++)
        if (!entries[i].is_listed)
            finding_clear(&entries[i].finding);
    return list;
}
