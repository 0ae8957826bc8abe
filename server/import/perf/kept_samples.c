#include "import/perf/kept_samples.h"

#include "binary/kept_function.h"
#include "import/perf/frame_tree.h"

#define FUNCTIONS_TYPE "a(ayayta(tuud)ma{sv})" /* module, symbol, start, AddressTally, code */

typedef struct {
    guint64 offset;
    guint32 function;
    guint32 is_inlined;
} KeptFrame;

typedef struct {
    gint32 process, id;
} KeptThread;

static GVariant *little_endian(GVariant *value) {
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(value) : g_variant_byteswap(value);
}

static GVariant *write_functions(const Profile *profile) {
    GVariantBuilder functions;
    g_variant_builder_init(&functions, G_VARIANT_TYPE(FUNCTIONS_TYPE));
    for (guint i = 0; i < profile->functions->len; i++) {
        const ProfileFunction *function = g_ptr_array_index(profile->functions, i);
        g_variant_builder_add(&functions, "(^ay^ayt@a(tuud)m@a{sv})", function->module, function->symbol,
                              function->start, fixed_array_variant("(tuud)", function->hits),
                              function->code ? function_to_variant(function->code) : NULL);
    }
    return g_variant_builder_end(&functions);
}

static void write_tree(GVariantDict *kept, const Profile *profile) {
    const FrameTree *tree = profile->tree;
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < profile->functions->len; i++)
        g_hash_table_insert(indices, g_ptr_array_index(profile->functions, i), GUINT_TO_POINTER(i));
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(KeptFrame));
    for (guint i = 0; i < tree->frames->len; i++) {
        const TreeFrame *frame = tree_frame(tree, i);
        KeptFrame item = {frame->offset, GPOINTER_TO_UINT(g_hash_table_lookup(indices, frame->function)),
                          frame->is_inlined != FALSE};
        g_array_append_val(frames, item);
    }
    g_variant_dict_insert_value(kept, "frames", fixed_array_variant("(tuu)", frames));
    g_variant_dict_insert_value(kept, "nodes", fixed_array_variant("(uu)", tree->nodes));
    g_variant_dict_insert_value(kept, "stacks", fixed_array_variant("(uud)", tree->tallies));
    g_variant_dict_insert(kept, "has_callers", "b", tree->has_callers);
}

static void write_source_line(const char *path, int line, const char *text, gpointer lines) {
    g_variant_builder_add(lines, "(^ayi^ay)", path, line, text);
}

GBytes *kept_samples_write(const Profile *profile, const Binaries *binaries) {
    GVariantDict kept;
    g_variant_dict_init(&kept, NULL);
    g_variant_dict_insert(&kept, "event", "(^aydb)", profile->event, profile->seconds_per_weight,
                          profile->is_time_estimated);
    g_variant_dict_insert(&kept, "register_bits", "u", binaries->processor.register_bits);
    g_variant_dict_insert(&kept, "processor", "(dddd)", binaries->processor.l1_bytes,
                          binaries->processor.l2_bytes, binaries->processor.l3_bytes,
                          binaries->processor.hertz);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(KeptThread));
    for (guint i = 0; i < profile->threads->len; i++) {
        const ProfileThread *thread = g_ptr_array_index(profile->threads, i);
        g_array_append_vals(threads, &(KeptThread){thread->process, thread->id}, 1);
    }
    g_variant_dict_insert_value(&kept, "threads", fixed_array_variant("(ii)", threads));
    g_variant_dict_insert_value(&kept, "functions", write_functions(profile));
    write_tree(&kept, profile);
    GVariantBuilder lines;
    g_variant_builder_init(&lines, G_VARIANT_TYPE("a(ayiay)"));
    for (guint i = 0; i < binaries->sources->len; i++)
        source_files_each_used(g_ptr_array_index(binaries->sources, i), write_source_line, &lines);
    g_variant_dict_insert_value(&kept, "source", g_variant_builder_end(&lines));
    g_autoptr(GVariant) whole = g_variant_ref_sink(g_variant_dict_end(&kept)),
                        portable = little_endian(whole);
    return g_variant_get_data_as_bytes(portable);
}

static gboolean read_hits(Profile *profile, ProfileFunction *function, GVariant *kept) {
    gsize count;
    const AddressTally *hits = g_variant_get_fixed_array(kept, &count, sizeof *hits);
    for (gsize i = 0; i < count; i++) {
        if (hits[i].thread >= profile->threads->len)
            return FALSE;
        Counter counter = profile_counter(profile, g_ptr_array_index(profile->threads, hits[i].thread),
                                          function, hits[i].offset);
        counter_add_many(&counter, hits[i].samples, hits[i].weight);
    }
    return TRUE;
}

static gboolean read_function(Profile *profile, Binaries *binaries, GVariant *kept) {
    const char *module, *symbol;
    guint64 start;
    g_autoptr(GVariant) hits = NULL, code = NULL;
    g_variant_get(kept, "(^&ay^&ayt@a(tuud)m@a{sv})", &module, &symbol, &start, &hits, &code);
    ProfileFunction *function = profile_function(profile, module, symbol, start);
    function->code = code ? function_from_variant(code, binaries->texts) : NULL;
    if (function->code) {
        function->code->sources = g_ptr_array_index(binaries->sources, 0);
        g_ptr_array_add(binaries->functions, function->code);
    }
    return (function->code || !code) && read_hits(profile, function, hits);
}

static gboolean read_tree(Profile *profile, GVariant *kept) {
    FrameTree *tree = profile->tree;
    g_autoptr(GArray) frames = fixed_array_lookup(kept, "frames", "a(tuu)", sizeof(KeptFrame));
    g_autoptr(GArray) nodes = fixed_array_lookup(kept, "nodes", "a(uu)", sizeof(FrameNode));
    g_autoptr(GArray) stacks = fixed_array_lookup(kept, "stacks", "a(uud)", sizeof(TreeTally));
    for (guint i = 0; i < frames->len; i++) {
        KeptFrame frame = g_array_index(frames, KeptFrame, i);
        if (frame.function >= profile->functions->len ||
            frame_tree_frame(tree, (TreeFrame){g_ptr_array_index(profile->functions, frame.function),
                                               frame.offset, frame.is_inlined != 0}) != i)
            return FALSE;
    }
    for (guint i = TREE_FIRST_NODE; i < nodes->len; i++) {
        FrameNode node = g_array_index(nodes, FrameNode, i);
        if (node.parent >= i || node.frame >= frames->len ||
            frame_tree_node(tree, node.parent, node.frame) != i)
            return FALSE;
    }
    for (guint i = 0; i < stacks->len; i++) {
        TreeTally stack = g_array_index(stacks, TreeTally, i);
        if (stack.node >= nodes->len || stack.thread >= profile->threads->len)
            return FALSE;
        guint tally = frame_tree_tally(tree, stack.node, stack.thread);
        tree_tally(tree, tally)->weight += stack.weight;
    }
    return g_variant_lookup(kept, "has_callers", "b", &tree->has_callers);
}

static SourceFiles *read_source(GVariant *kept) {
    SourceFiles *files = source_files_new(NULL);
    g_autoptr(GVariantIter) lines = NULL;
    const char *path, *text;
    int line;
    if (g_variant_lookup(kept, "source", "a(ayiay)", &lines))
        while (g_variant_iter_next(lines, "(^&ayi^&ay)", &path, &line, &text))
            source_files_add_line(files, path, line, text);
    return files;
}

Profile *kept_samples_read(GBytes *content, Binaries *binaries) {
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, content, FALSE));
    g_autoptr(GVariant) kept = little_endian(stored);
    /* Checking it once spares each look-up from doing so. */
    if (!g_variant_is_normal_form(kept))
        return NULL;
    g_autoptr(GVariant) functions = g_variant_lookup_value(kept, "functions", G_VARIANT_TYPE(FUNCTIONS_TYPE));
    g_autoptr(GArray) threads = fixed_array_lookup(kept, "threads", "a(ii)", sizeof(KeptThread));
    const char *event;
    double seconds_per_weight;
    gboolean is_time_estimated;
    if (!functions || !threads->len ||
        !g_variant_lookup(kept, "event", "(^&aydb)", &event, &seconds_per_weight, &is_time_estimated) ||
        !g_variant_lookup(kept, "register_bits", "u", &binaries->processor.register_bits))
        return NULL;
    g_variant_lookup(kept, "processor", "(dddd)", &binaries->processor.l1_bytes,
                     &binaries->processor.l2_bytes, &binaries->processor.l3_bytes,
                     &binaries->processor.hertz);
    g_autoptr(Profile) profile = profile_new(event);
    g_ptr_array_add(binaries->sources, read_source(kept));
    for (guint i = 0; i < threads->len; i++)
        profile_thread(profile, g_array_index(threads, KeptThread, i).process,
                       g_array_index(threads, KeptThread, i).id);
    for (gsize i = 0; i < g_variant_n_children(functions); i++) {
        g_autoptr(GVariant) function = g_variant_get_child_value(functions, i);
        if (!read_function(profile, binaries, function))
            return NULL;
    }
    if (!read_tree(profile, kept))
        return NULL;
    profile_close(profile);
    profile->seconds_per_weight = seconds_per_weight;
    profile->is_time_estimated = is_time_estimated;
    return g_steal_pointer(&profile);
}
