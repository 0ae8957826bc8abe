#include "analysis/compare/crowd.h"

#include "model/code_kind.h"

enum {
    FEWEST_ROWS = 5,
    REMEMBERED_MODULES = 64,
};

/* No member has this much of a crowd's change, and no other row changes by its inverse times as much. */
#define LARGEST_PART 0.5

typedef struct {
    const char *category;
    guint count;
    double values[2], largest;
} Gathering;

/* Rows of one module share its name's address. */
typedef struct {
    const char *module;
    CodeKind kind;
} RememberedModule;

/* The program's own functions are worth their names, so they have no category here; a runtime is one row
 * already. */
static const char *category_of(const PairedRow *row, RememberedModule *modules) {
    RememberedModule *module = &modules[hash_mix(0, (guintptr)row->module) % REMEMBERED_MODULES];
    if (module->module != row->module)
        *module = (RememberedModule){row->module, module_kind(row->module)};
    switch (module->kind) {
    case CODE_PROGRAM:
    case CODE_UNKNOWN:
        return NULL;
    case CODE_KERNEL:
        return "kernel";
    case CODE_LIBRARY:
    case CODE_LANGUAGE:
        return row->module;
    default:
        return row->reasons & REASON_RUNTIME ? NULL : kind_category(function_kind(module->kind, row->name));
    }
}

static double change_of(const Gathering *gathering) {
    return gathering->values[1] - gathering->values[0];
}

/* Returns the categories (Gathering), and sets each row's to its index plus one. */
static GArray *gather(const Comparison *comparison, guint *gathering_of) {
    GArray *gatherings = g_array_new(FALSE, TRUE, sizeof(Gathering));
    RememberedModule modules[REMEMBERED_MODULES] = {{NULL}};
    g_auto(IdMap) categories;
    id_map_init(&categories, 0);
    for (guint row = 0; row < comparison->pairing->row_count; row++) {
        double before = known_or(comparison_value(comparison, row, comparison->options.baseline), 0),
               after = known_or(comparison_value(comparison, row, comparison->options.focus), 0);
        const char *category =
            before + after > 0 ? category_of(&comparison->pairing->rows[row], modules) : NULL;
        if (!category)
            continue;
        gathering_of[row] = id_map_add(&categories, hash_text(category)) + 1;
        Gathering *sum =
            &g_array_index(g_array_set_size(gatherings, categories.count), Gathering, gathering_of[row] - 1);
        *sum = (Gathering){category,
                           sum->count + 1,
                           {sum->values[0] + before, sum->values[1] + after},
                           fmax(sum->largest, fabs(after - before))};
    }
    return gatherings;
}

void comparison_find_crowd(Comparison *comparison) {
    const CompareOptions *options = &comparison->options;
    if (options->by != COMPARE_FUNCTIONS || options->focus == options->baseline || !comparison->movers->len ||
        !comparison_adds_up(comparison) || !rows_are_comparable(comparison, options->focus))
        return;
    g_autofree guint *gathering_of = g_new0(guint, comparison->pairing->row_count);
    g_autoptr(GArray) gatherings = gather(comparison, gathering_of);
    double least =
        fmax(LARGEST_PART * fabs(comparison_delta(comparison, g_array_index(comparison->movers, guint, 0),
                                                  options->focus)),
             options->margin_percent / 100 * comparison_column(comparison, options->baseline)->total.mean);
    guint chosen = NO_INDEX;
    for (guint i = 0; i < gatherings->len; i++) {
        const Gathering *gathering = &g_array_index(gatherings, Gathering, i);
        double size = fabs(change_of(gathering));
        if (size > least && gathering->count >= FEWEST_ROWS && gathering->largest < LARGEST_PART * size) {
            least = size;
            chosen = i;
        }
    }
    if (chosen == NO_INDEX)
        return;
    g_autofree guint8 *has_row = g_new0(guint8, comparison->pairing->row_count);
    for (guint row = 0; row < comparison->pairing->row_count; row++)
        has_row[row] = gathering_of[row] == chosen + 1;
    Change change = comparison_sum_change(comparison, has_row);
    const Gathering *crowd = &g_array_index(gatherings, Gathering, chosen);
    if (!change.within_noise)
        comparison->crowd = (Crowd){g_strdup_printf("%u %s functions", crowd->count, crowd->category),
                                    change.delta, g_steal_pointer(&has_row)};
}
