#include "import/formats/common.h"

#include <gio/gio.h>
#include <string.h>

#include "base/cancel.h"
#include "import/bundle/source.h"
#include "import/table/quantity.h"
#include "model/stated_limits.h"

static char *list_without(const GPtrArray *names, guint left_out) {
    enum {
        MOST_LISTED = 30
    };
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_LISTED); i++)
        if (i != left_out)
            g_string_append_printf(list, "%s%.60s", list->len ? ", " : "", (char *)names->pdata[i]);
    return g_string_free(g_string_append(list, names->len > MOST_LISTED ? " and more" : ""), FALSE);
}

static gboolean equal_in_any_case(gconstpointer a, gconstpointer b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

guint choose_measure(Report *report, Run *run, const GPtrArray *names, guint usual, GError **error) {
    guint chosen = usual;
    if (report->measure &&
        !g_ptr_array_find_with_equal_func((GPtrArray *)names, report->measure, g_str_equal, &chosen) &&
        !g_ptr_array_find_with_equal_func((GPtrArray *)names, report->measure, equal_in_any_case, &chosen)) {
        g_autofree char *all = list_without(names, NO_INDEX);
        fail(error, ERROR_INVALID, "it has no measure \"%.60s\". It has: %s.", report->measure, all);
        return NO_INDEX;
    }
    run->measure = run_text(run, names->pdata[chosen]);
    report->measure = chosen == usual ? NULL : run->measure;
    g_autofree char *others = list_without(names, chosen);
    if (*others)
        run_warn(
            run,
            "This run shows %.60s. The file also has %s: import it again with one of those as the measure "
            "(--measure).",
            run->measure, others);
    return chosen;
}

void set_stacks_unit(Run *run, const char *unit) {
    static const MeasureUnit XDEBUG_TICKS = {UNIT_TIME, 1e8, 1};
    const MeasureUnit *known = g_str_equal(unit, "10ns") ? &XDEBUG_TICKS : unit_by_name(unit, strlen(unit));
    run->call_stacks->value_s = known && known->kind == UNIT_TIME ? known->seconds / known->amount : MISSING;
    run->unit = is_known(run->call_stacks->value_s) ? NULL : run_text(run, unit);
}

guint named_site(Stacks *stacks, const char *module, const char *name, const char *file, int line) {
    guint routine = stacks_routine(stacks, (Routine){module, name && *name ? name : UNKNOWN_SYMBOL, file});
    return stacks_site(stacks, (CallSite){routine, file, line});
}

guint frameless_site(Stacks *stacks) {
    return named_site(stacks, NULL, "[no frames]", NULL, 0);
}

GBytes *gunzip_if_packed(GBytes *content, GError **error) {
    gsize size;
    const char *data = g_bytes_get_data(content, &size);
    if (size < 2 || memcmp(data, "\x1f\x8b", 2) != 0)
        return g_bytes_ref(content);
    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    g_autoptr(GString) out = g_string_new(NULL);
    for (GConverterResult result = G_CONVERTER_CONVERTED; result != G_CONVERTER_FINISHED;) {
        char block[1 << 16];
        gsize read, written;
        result = g_converter_convert(G_CONVERTER(gzip), data, size, block, sizeof block,
                                     G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
        if (result == G_CONVERTER_ERROR) {
            fail(error, ERROR_MALFORMED, "the compressed file is cut off or damaged.");
            return NULL;
        }
        if (out->len + written > LIMIT_FILE_BYTES) {
            fail_file_size(error);
            return NULL;
        }
        g_string_append_len(out, block, (gssize)written);
        data += read;
        size -= read;
    }
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

gboolean may_read_on(const Stacks *stacks, GError **error) {
    return stacks_check_size(stacks, error) && still_wanted(error);
}
