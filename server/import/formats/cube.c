/* Score-P's and Scalasca's Cube 4 files: anchor.xml describes the metrics, the call tree and the threads, and
 * each metric has its values in a pair of files. */
#include <libxml/parser.h>
#include <string.h>

#include "base/error.h"
#include "import/bundle/source.h"
#include "import/formats/common.h"
#include "import/formats/cube_files.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/report_size.h"
#include "model/code_kind.h"
#include "model/stated_limits.h"

#define ANCHOR "anchor.xml"

/* Past this many nodes times threads, the threads keep only their totals. */
#define MOST_VALUES_BY_THREAD 4000000

typedef struct {
    guint parent, first_child, next_sibling; /* NO_INDEX for none */
    guint node;                              /* in the stacks */
    guint inclusive_row;
} CubeNode;

typedef struct {
    Bundle *bundle;
    Report *report;
    GHashTable *files; /* of the tar; NULL where the bundle has them one by one, in `folder` */
    char *folder;
    Run *run;
    xmlDoc *anchor;
    GPtrArray *metrics;  /* xmlNode, of those that can be read */
    GHashTable *regions; /* xmlNode, by id */
    GArray *nodes;       /* CubeNode, depth first */
    GArray *threads;     /* guint, by location id: its thread, from 1, or 0 */
    guint locations;
} CubeReading;

static void reading_clear(CubeReading *reading) {
    g_clear_pointer(&reading->files, g_hash_table_unref);
    g_free(reading->folder);
    xmlFreeDoc(reading->anchor);
    g_ptr_array_unref(reading->metrics);
    g_hash_table_unref(reading->regions);
    g_array_unref(reading->nodes);
    g_array_unref(reading->threads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CubeReading, reading_clear)

static BundleFile *file_beside(const CubeReading *reading, const char *name) {
    g_autofree char *path = g_strconcat(reading->folder, name, NULL);
    return bundle_find(reading->bundle, path);
}

static gboolean has_file(const CubeReading *reading, const char *name) {
    return reading->files ? g_hash_table_contains(reading->files, name) : file_beside(reading, name) != NULL;
}

static GBytes *read_file(const CubeReading *reading, const char *name, GError **error) {
    if (!has_file(reading, name)) {
        fail(error, ERROR_MALFORMED, "the Cube file has no %s: it is cut off.", name);
        return NULL;
    }
    return reading->files ? g_bytes_ref(g_hash_table_lookup(reading->files, name))
                          : bundle_read(reading->bundle, file_beside(reading, name), reading->report, error);
}

static gboolean is_named(const xmlNode *element, const char *name) {
    return element && element->type == XML_ELEMENT_NODE && strcmp((const char *)element->name, name) == 0;
}

static const char *text_in(const xmlNode *first_child) {
    return first_child && first_child->content ? (const char *)first_child->content : "";
}

static const char *attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *found = element->properties; found; found = found->next)
        if (g_ascii_strcasecmp((const char *)found->name, name) == 0)
            return text_in(found->children);
    return "";
}

/* Cube writes an element's texts before its inner elements, of which there may be very many. */
static const char *child_text(const xmlNode *element, const char *name) {
    guint left = 64;
    for (const xmlNode *child = element ? element->children : NULL; child && left > 0;
         child = child->next, left--)
        if (is_named(child, name))
            return text_in(child->children);
    return "";
}

/* -1 for what is no whole number from 0. */
static int count_in(const char *text) {
    gint64 count;
    return g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &count, NULL) ? (int)count : -1;
}

static xmlNode *next_in_document(xmlNode *element) {
    xmlNode *next = xmlFirstElementChild(element);
    for (; !next && element && element->type == XML_ELEMENT_NODE; element = element->parent)
        next = xmlNextElementSibling(element);
    return next;
}

static void note_metric(CubeReading *reading, xmlNode *metric) {
    g_autofree char *data = g_strconcat(attribute(metric, "id"), ".data", NULL);
    /* Derived metrics have no values. */
    if (has_file(reading, data) && cube_type_adds_up(child_text(metric, "dtype")) &&
        *child_text(metric, "uniq_name"))
        g_ptr_array_add(reading->metrics, metric);
}

/* The regions of an OpenMP construct hold the program's own work; those of a barrier or lock do not. */
static const char *module_of_region(const xmlNode *region) {
    const char *paradigm = child_text(region, "paradigm"), *role = child_text(region, "role");
    gboolean is_waiting = strstr(role, "barrier") || g_str_equal(role, "wrapper") ||
                          g_str_equal(role, "taskwait") || g_str_equal(role, "critical") ||
                          g_str_equal(role, "flush") || g_str_equal(role, "ordered");
    /* An artificial region stands for all that lies between MPI_Init and MPI_Finalize. */
    if ((g_str_equal(paradigm, "mpi") && !g_str_equal(role, "artificial")) ||
        g_str_equal(attribute(region, "mod"), "MPI"))
        return CATEGORY_MPI;
    return g_str_equal(paradigm, "openmp") && is_waiting ? CATEGORY_OPENMP : "program";
}

static CallSite site_of_region(Stacks *stacks, const xmlNode *region) {
    const char *name = child_text(region, "name"), *file = attribute(region, "mod");
    /* Libraries' regions have a word such as "MPI" for a file. */
    Routine routine = {module_of_region(region), *name ? name : UNKNOWN_SYMBOL,
                       strpbrk(file, "./") ? file : NULL};
    routine.line = MAX(count_in(attribute(region, "begin")), 0);
    return (CallSite){stacks_routine(stacks, routine), routine.file};
}

static CubeNode *cube_node(const CubeReading *reading, guint index) {
    return &g_array_index(reading->nodes, CubeNode, index);
}

static gboolean add_node(CubeReading *reading, xmlNode *element, GError **error) {
    const xmlNode *region = g_hash_table_lookup(reading->regions, attribute(element, "calleeId"));
    if (!region)
        return fail(error, ERROR_MALFORMED,
                    ANCHOR ", line %ld: the call tree names a region that is not listed.",
                    xmlGetLineNo(element));
    Stacks *stacks = reading->run->call_stacks;
    guint index = reading->nodes->len, site = stacks_site(stacks, site_of_region(stacks, region));
    guint parent =
        is_named(element->parent, "cnode") ? GPOINTER_TO_UINT(element->parent->_private) : NO_INDEX;
    CubeNode node = {parent, NO_INDEX, NO_INDEX};
    node.node = stacks_node(stacks, parent == NO_INDEX ? ROOT_NODE : cube_node(reading, parent)->node, site);
    element->_private = GUINT_TO_POINTER(index);
    g_array_append_val(reading->nodes, node);
    return may_read_on(stacks, error);
}

static gboolean add_thread(CubeReading *reading, const xmlNode *location, GError **error) {
    int id = count_in(attribute(location, "id"));
    if (id < 0 || id >= LIMIT_THREADS_PER_RUN)
        return fail(error, ERROR_LIMIT, "a thread's id is missing or past the threads per run limit of %d.",
                    LIMIT_THREADS_PER_RUN);
    const xmlNode *process = location->parent;
    const char *host = child_text(process->parent, "name"), *rank = child_text(process, "rank");
    host += g_str_has_prefix(host, "node ") ? strlen("node ") : 0;
    reading->locations = MAX(reading->locations, (guint)id + 1);
    g_array_set_size(reading->threads, reading->locations);
    /* Score-P gives a process's counters a location of their own. */
    if (g_str_equal(child_text(location, "type"), "metric"))
        return TRUE;
    Thread *thread = run_add_thread(reading->run, host, rank, child_text(location, "rank"));
    thread->rank = g_str_has_prefix(child_text(process, "name"), "MPI") ? count_in(rank) : NO_NUMBER;
    g_array_index(reading->threads, guint, (guint)id) = reading->run->thread_list->len;
    return TRUE;
}

static void note_creator(Run *run, const char *creator) {
    const char *space = strrchr(creator, ' ');
    g_autofree char *tool = g_strndup(creator, space ? (gsize)(space - creator) : strlen(creator));
    run->tool = *tool ? run_text(run, tool) : run->tool;
    run->tool_version = space ? run_text(run, space + 1) : NULL;
}

static gboolean read_anchor(CubeReading *reading, GError **error) {
    g_autoptr(GBytes) packed = read_file(reading, ANCHOR, error);
    g_autoptr(GBytes) bytes = packed ? gunzip_if_packed(packed, error) : NULL;
    if (!bytes)
        return FALSE;
    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(bytes, NULL) ?: "", (gssize)g_bytes_get_size(bytes));
    if (!check_item_count(text, "<=", error))
        return FALSE;
    /* Deep call trees need XML_PARSE_HUGE, which also lifts the guard against entities that expand. */
    const int options = XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOBLANKS | XML_PARSE_NOCDATA |
                        XML_PARSE_COMPACT | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC;
    if (!strstr(text, "<!DOCTYPE"))
        reading->anchor = xmlReadDoc((const xmlChar *)text, NULL, "UTF-8", options);
    if (!reading->anchor)
        return fail(error, ERROR_MALFORMED, ANCHOR " is cut off, or is not the XML that Cube 4 writes.");
    gboolean is_read = TRUE;
    for (xmlNode *at = xmlDocGetRootElement(reading->anchor); at && is_read; at = next_in_document(at)) {
        if (is_named(at, "metric"))
            note_metric(reading, at);
        else if (is_named(at, "region"))
            g_hash_table_insert(reading->regions, (gpointer)attribute(at, "id"), at);
        else if (is_named(at, "cnode"))
            is_read = add_node(reading, at, error);
        else if (is_named(at, "location") || is_named(at, "thread"))
            is_read = add_thread(reading, at, error);
        else if (is_named(at, "attr") && g_str_equal(attribute(at, "key"), "Creator"))
            note_creator(reading->run, attribute(at, "value"));
    }
    return is_read && ((reading->metrics->len && reading->nodes->len && reading->locations) ||
                       fail(error, ERROR_MALFORMED,
                            "the Cube file has no metric with values, no call tree or no threads."));
}

/* An exclusive metric's rows follow the tree depth first. An inclusive one's give each root, and then, for
 * each of its nodes in that order, all the node's children. */
static void link_and_number(const CubeReading *reading) {
    for (guint i = reading->nodes->len; i-- > 0;) {
        CubeNode *node = cube_node(reading, i);
        if (node->parent != NO_INDEX) {
            node->next_sibling = cube_node(reading, node->parent)->first_child;
            cube_node(reading, node->parent)->first_child = i;
        }
    }
    for (guint i = 0, row = 0; i < reading->nodes->len; i++) {
        if (cube_node(reading, i)->parent == NO_INDEX)
            cube_node(reading, i)->inclusive_row = row++;
        for (guint child = cube_node(reading, i)->first_child; child != NO_INDEX;
             child = cube_node(reading, child)->next_sibling)
            cube_node(reading, child)->inclusive_row = row++;
    }
}

static CubeValues *values_of(const CubeReading *reading, const xmlNode *metric, GError **error) {
    g_autofree char *index_name = g_strconcat(attribute(metric, "id"), ".index", NULL);
    g_autofree char *data_name = g_strconcat(attribute(metric, "id"), ".data", NULL);
    g_autoptr(GBytes) index = read_file(reading, index_name, error);
    g_autoptr(GBytes) data = index ? read_file(reading, data_name, error) : NULL;
    return data ? cube_values_new(index, data, child_text(metric, "dtype"), reading->nodes->len,
                                  reading->locations, error)
                : NULL;
}

/* Fills `own` by location. */
static void own_values(const CubeReading *reading, const xmlNode *metric, const CubeValues *values,
                       guint index, double *own) {
    memset(own, 0, reading->locations * sizeof *own);
    if (!g_str_equal(attribute(metric, "type"), "INCLUSIVE")) {
        cube_add_row(values, index, 1, own);
        return;
    }
    /* A little less, so that the rounding of the children's sum leaves nothing. */
    const CubeNode *node = cube_node(reading, index);
    gboolean is_exact = node->first_child == NO_INDEX || strstr(child_text(metric, "dtype"), "INT");
    cube_add_row(values, node->inclusive_row, is_exact ? 1 : 1 - 1e-13, own);
    for (guint child = node->first_child; child != NO_INDEX; child = cube_node(reading, child)->next_sibling)
        cube_add_row(values, cube_node(reading, child)->inclusive_row, -1, own);
}

static void add_thread_total(Run *run, guint thread, const char *category, double value) {
    Thread *total = run_thread(run, thread);
    total->time_s = known_or(total->time_s, 0) + value * run->call_stacks->value_s;
    categories_add(&total->categories, category, value);
}

static void make_categories_shares(const Run *run) {
    for (guint i = 0; i < run->thread_list->len; i++) {
        const Thread *thread = run_thread(run, i);
        for (guint j = 0; thread->categories && j < thread->categories->len; j++)
            category_at(thread->categories, j)->percent *= 100 * run->call_stacks->value_s / thread->time_s;
    }
}

static gboolean read_measure(const CubeReading *reading, const xmlNode *metric, GError **error) {
    Run *run = reading->run;
    if ((guint64)reading->nodes->len * reading->locations > LIMIT_FILE_BYTES)
        return fail(error, ERROR_LIMIT, "its call tree times its threads is past the limit of %llu values.",
                    LIMIT_FILE_BYTES);
    g_autoptr(CubeValues) values = values_of(reading, metric, error);
    if (!values)
        return FALSE;
    gboolean by_thread =
        !run->unit && (guint64)reading->nodes->len * reading->locations <= MOST_VALUES_BY_THREAD;
    if (!by_thread && !run->unit)
        run_warn(run,
                 "The call tree times the threads is over %d values, so only each thread's totals were kept.",
                 MOST_VALUES_BY_THREAD);
    g_autofree double *own = g_new(double, reading->locations);
    for (guint i = 0; i < reading->nodes->len && may_read_on(run->call_stacks, NULL); i++) {
        guint node = cube_node(reading, i)->node;
        const Routine *routine = node_routine(run->call_stacks, node);
        const char *category = code_category(routine->module, routine->name);
        own_values(reading, metric, values, i, own);
        for (guint location = 0; location < reading->locations; location++) {
            guint thread = g_array_index(reading->threads, guint, location);
            if (!thread || !(own[location] > 0))
                continue;
            stacks_add_at(run->call_stacks, node, by_thread ? thread - 1 : NO_THREAD, own[location]);
            if (!run->unit)
                add_thread_total(run, thread - 1, category, own[location]);
        }
    }
    make_categories_shares(run);
    return may_read_on(run->call_stacks, error);
}

/* Visits are the counts of the calls, whose time the stacks hold already. */
static gboolean read_visits(const CubeReading *reading, const xmlNode *metric, GError **error) {
    g_autoptr(CubeValues) values = values_of(reading, metric, error);
    Stacks *stacks = reading->run->call_stacks;
    g_autofree double *own = g_new(double, reading->locations);
    for (guint i = 0; values && i < reading->nodes->len; i++) {
        guint node = cube_node(reading, i)->node, parent = node_parent(stacks, node);
        own_values(reading, metric, values, i, own);
        double visits = 0;
        for (guint location = 0; location < reading->locations; location++)
            visits += own[location];
        if (parent != ROOT_NODE && visits > 0)
            stacks_add_call(stacks, (CallEdge){g_array_index(stacks->nodes, StackNode, parent).site,
                                               node_site(stacks, node)->routine, round(visits), 0});
    }
    return values != NULL;
}

static gboolean read_metrics(CubeReading *reading, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < reading->metrics->len; i++)
        g_ptr_array_add(names, (gpointer)child_text(reading->metrics->pdata[i], "uniq_name"));
    guint usual = 0, visits = NO_INDEX;
    g_ptr_array_find_with_equal_func(names, "time", g_str_equal, &usual);
    g_ptr_array_find_with_equal_func(names, "visits", g_str_equal, &visits);
    guint chosen = choose_measure(reading->report, reading->run, names, usual, error);
    if (chosen == NO_INDEX)
        return FALSE;
    const char *unit = child_text(reading->metrics->pdata[chosen], "uom");
    gboolean is_count = !*unit || g_str_equal(unit, "occ") || g_str_equal(unit, "#");
    set_stacks_unit(reading->run, is_count ? names->pdata[chosen] : unit);
    link_and_number(reading);
    return read_measure(reading, reading->metrics->pdata[chosen], error) &&
           (visits == NO_INDEX || read_visits(reading, reading->metrics->pdata[visits], error));
}

static gboolean is_anchor(const BundleFile *file) {
    return g_str_has_suffix(file->path, "/" ANCHOR);
}

static gboolean read_cube(Bundle *bundle, BundleFile *file, Report *report, GError **error) {
    g_auto(CubeReading) reading = {bundle,
                                   report,
                                   .run = report_add_run(report, NULL),
                                   .metrics = g_ptr_array_new(),
                                   .regions = g_hash_table_new(g_str_hash, g_str_equal),
                                   .nodes = g_array_new(FALSE, FALSE, sizeof(CubeNode)),
                                   .threads = g_array_new(FALSE, TRUE, sizeof(guint))};
    if (is_anchor(file)) {
        reading.folder = g_strndup(file->path, strlen(file->path) - strlen(ANCHOR));
        bundle_claim_folder(bundle, reading.folder);
    } else {
        g_autoptr(GBytes) packed = bundle_read(bundle, file, report, error);
        g_autoptr(GBytes) tar = packed ? gunzip_if_packed(packed, error) : NULL;
        if (!tar || !(reading.files = cube_untar(tar, error)))
            return FALSE;
    }
    reading.run->tool = "Cube";
    /* Score-P gives every profile one name, in a folder of the experiment's. */
    if (is_anchor(file) || g_str_has_suffix(file->path, "/profile.cubex")) {
        g_autofree char *folder = g_path_get_dirname(file->path), *name = label_from_path(folder);
        reading.run->name = run_text(reading.run, name);
    }
    run_begin_stacks(reading.run, STACKS_SYMBOLS);
    return read_anchor(&reading, error) && read_metrics(&reading, error);
}

static gboolean recognise_cube(Bundle *bundle, BundleFile *file) {
    g_autoptr(GBytes) head = bundle_head_bytes(bundle, file);
    return is_anchor(file) || g_str_has_suffix(file->path, ".cubex") || (head && starts_as_cube_file(head));
}

static const char *const WANTED[] = {"\\.cubex$", "/anchor\\.xml$", "/[0-9]+\\.(?:data|index)$", NULL};

const Importer CUBE_IMPORTER = {"cube", WANTED, recognise_cube, read_cube};
