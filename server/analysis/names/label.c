#include "analysis/names/label.h"

#include <string.h>

#include "analysis/names/signature.h"
#include "base/path.h"
#include "base/pattern.h"
#include "model/code_kind.h"
#include "model/source_name.h"

enum {
    LONGEST_NAME = 48,
    LONGEST_DIFFERENCE = 24,
};

static gboolean is_word_byte(char c) {
    return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

/* "mg.cpp:512-518", or NULL. */
static char *place_text(Region place, gboolean whole_range) {
    if (!place.file)
        return NULL;
    const char *file = base_name(place.file);
    if (!place.first_line)
        return g_strdup(file);
    return whole_range && place.last_line > place.first_line
               ? g_strdup_printf("%s:%d-%d", file, place.first_line, place.last_line)
               : g_strdup_printf("%s:%d", file, place.first_line);
}

/* Instances of a template that runs lambdas differ only in the function where the lambda was written. */
static void append_lambda_host(GString *label, const char *name) {
    const char *end = strstr(name, "::{lambda");
    if (!end || strstr(label->str, "{lambda"))
        return;
    if (end - name > (gssize)strlen(" const") && g_str_has_prefix(end - strlen(" const"), " const"))
        end -= strlen(" const");
    for (int depth = 0; end > name && (depth || strchr(")>", end[-1])); end--)
        depth += strchr(")>", end[-1]) ? 1 : strchr("(<", end[-1]) ? -1 : 0;
    const char *start = end;
    while (start > name && is_word_byte(start[-1]))
        start--;
    if (start < end && end - start <= LONGEST_NAME)
        g_string_append_printf(label, "<%.*s>", (int)(end - start), start);
}

/* The function's own name comes last, so a long one loses its outer scopes. */
static void append_name(GString *label, const char *name) {
    g_autofree char *stem = strpbrk(name, "(<") ? signature_stem(name) : NULL;
    const char *shown = stem && *stem ? stem : name;
    /* Fortran's "flux_module::flux" says it twice. */
    const char *scope_end = strstr(shown, "::"), *own = scope_end ? scope_end + strlen("::") : NULL;
    if (own && *own && g_str_has_prefix(shown, own) && g_str_has_prefix(shown + strlen(own), "_m"))
        shown = own;
    glong excess = g_utf8_strlen(shown, -1) - LONGEST_NAME;
    if (excess > 0) {
        shown = g_utf8_offset_to_pointer(shown, excess);
        shown = strstr(shown, "::") ?: shown;
        g_string_append(label, "…");
    }
    g_string_append(label, shown);
    append_lambda_host(label, name);
}

/* What a label takes from a function's name, which all of its loops share. */
typedef struct {
    GString *text;
    gboolean is_outlined;
    gboolean is_unowned; /* Clang's ".omp_outlined..29" does not say which function it is from */
} ShortName;

/* Code enters the kernel through functions whose names say little to its author. */
static const char *kernel_entry(const char *name) {
    if (any_pattern_matches(PATTERNS("asm_exc_page_fault", "page_fault", "async_page_fault", "el0_da"), name))
        return "page fault";
    if (any_pattern_matches(PATTERNS("entry_SYSCALL_64*", "el0_svc"), name))
        return "system call";
    return any_pattern_matches(PATTERNS("asm_sysvec_*", "asm_common_interrupt", "apic_timer_interrupt"), name)
               ? "interrupt"
               : NULL;
}

/* Returns the label of a frame whose name is no help, or NULL. */
static GString *frame_in_words(const char *name, const char *module) {
    CodeKind kind = module_kind(module);
    gboolean is_nameless = g_str_equal(name, UNKNOWN_SYMBOL) && *module && kind != CODE_UNKNOWN;
    const char *entry = kind == CODE_KERNEL ? kernel_entry(name) : NULL;
    GString *text = entry || is_nameless ? g_string_new(NULL) : NULL;
    if (text)
        g_string_printf(text, "%s (%s)", entry ? entry : module, entry ? name : "no name");
    return text;
}

static ShortName *short_name_new(const LabelSubject *subject) {
    const char *name = subject->name ?: "";
    GString *words = subject->is_source_name ? frame_in_words(name, subject->module ?: "") : NULL;
    if (words)
        return g_memdup2(&(ShortName){words}, sizeof(ShortName));
    gboolean is_symbol = *name && !subject->is_source_name;
    SourceName source = is_symbol ? source_name(subject->module ?: "", name) : (SourceName){0};
    g_autofree char *source_text = is_symbol ? source_name_shown(source) : NULL;
    ShortName shortened = {g_string_new(NULL), source.decorations & DECORATION_OUTLINED,
                           g_str_has_prefix(name, ".omp") || g_str_has_prefix(name, "__omp_outlined")};
    append_name(shortened.text, source_text ?: name);
    return g_memdup2(&shortened, sizeof shortened);
}

static void short_name_free(gpointer name) {
    g_string_free(((ShortName *)name)->text, TRUE);
    g_free(name);
}

static char *plain_label(const LabelSubject *subject, const ShortName *name) {
    g_autofree char *place = place_text(subject->place, subject->is_loop);
    const char *shown = name->is_unowned && place ? "" : name->text->str, *scope_end = g_strrstr(shown, "::");
    /* The file stands for a Fortran routine's module, whose name mostly repeats it. */
    if (subject->is_loop && scope_end && is_fortran_file(subject->place.file))
        shown = scope_end + strlen("::");
    GString *label = g_string_new(shown);
    const char *comma = label->len ? ", " : "";
    if (subject->is_loop && place)
        g_string_append_printf(label, "%s%s", label->len ? ", " : "loop at ", place);
    else if (subject->is_loop && subject->number != NO_NUMBER)
        g_string_append_printf(label, "%sloop %" G_GINT64_FORMAT, comma, subject->number);
    else if (subject->is_loop)
        g_string_append_printf(label, "%sloop", comma);
    else if (place && (name->is_unowned || name->is_outlined))
        g_string_append_printf(label, "%sregion at %s", label->len ? ", " : "parallel ", place);
    else if (name->is_outlined)
        g_string_append(label, ", parallel region");
    else if (!label->len)
        g_string_append(label, "(unnamed)");
    return g_string_free(label, FALSE);
}

/* Subjects that have one label so far. */
typedef struct {
    const LabelSubject *subjects;
    const guint *members;
    guint count;
    gsize same_start, same_end; /* the bytes that all of their names share */
} Namesakes;

static const char *name_of(const Namesakes *group, guint member) {
    return group->subjects[group->members[member]].name ?: "";
}

static void measure_names(Namesakes *group) {
    const char *first = name_of(group, 0);
    gsize first_length = strlen(first), shortest = first_length, start = first_length, end = first_length;
    for (guint i = 1; i < group->count; i++) {
        const char *name = name_of(group, i);
        if (name == first)
            continue;
        gsize length = strlen(name), same = 0;
        shortest = MIN(shortest, length);
        while (same < start && name[same] == first[same])
            same++;
        start = same;
        for (same = 0; same < MIN(end, length) && name[length - same - 1] == first[first_length - same - 1];)
            same++;
        end = same;
    }
    group->same_start = start;
    group->same_end = MIN(end, shortest - start);
}

typedef char *(*Detail)(const Namesakes *group, guint member);

static char *its_place(const Namesakes *group, guint member) {
    const LabelSubject *subject = &group->subjects[group->members[member]];
    return subject->is_loop ? NULL : place_text(subject->place, FALSE);
}

static char *its_module(const Namesakes *group, guint member) {
    return g_strdup(group->subjects[group->members[member]].module);
}

/* "float" for "f(float)" beside "f(double)": whole words, so that no character is cut. */
static char *its_part_of_the_name(const Namesakes *group, guint member) {
    if (!name_of(group, member)[group->same_start] && !group->same_end)
        return NULL;
    const char *name = name_of(group, member), *start = name + group->same_start;
    const char *end = name + strlen(name) - group->same_end;
    while (start < end && start > name && is_word_byte(*start) && is_word_byte(start[-1]))
        start--;
    while (start < end && is_word_byte(*end) && is_word_byte(end[-1]))
        end++;
    g_autofree char *part = g_strndup(start, (gsize)(end - start));
    if (g_utf8_strlen(part, -1) <= LONGEST_DIFFERENCE)
        return g_strdup(g_strstrip(part));
    *g_utf8_offset_to_pointer(part, LONGEST_DIFFERENCE) = '\0';
    return g_strconcat(g_strstrip(part), "…", NULL);
}

static char *its_number(const Namesakes *group, guint member) {
    const LabelSubject *subject = &group->subjects[group->members[member]];
    return subject->is_loop && subject->place.file && subject->number != NO_NUMBER
               ? g_strdup_printf("loop %" G_GINT64_FORMAT, subject->number)
               : NULL;
}

static char *its_turn(G_GNUC_UNUSED const Namesakes *group, guint member) {
    return g_strdup_printf("#%u", member + 1);
}

static void add_detail(Namesakes *group, Detail detail, GPtrArray *labels) {
    measure_names(group);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_full(group->count, g_free);
    gboolean differs = FALSE;
    for (guint i = 0; i < group->count; i++) {
        g_ptr_array_add(texts, detail(group, i) ?: g_strdup(""));
        differs |= !g_str_equal(texts->pdata[0], texts->pdata[i]);
    }
    for (guint i = 0; differs && i < group->count; i++) {
        const char *text = texts->pdata[i];
        g_autofree char *label = labels->pdata[group->members[i]];
        labels->pdata[group->members[i]] = g_strdup_printf(*text ? "%s (%s)" : "%s%s", label, text);
    }
}

/* Returns whether there were any namesakes. */
static gboolean tell_apart(const LabelSubject *subjects, GPtrArray *labels, Detail detail) {
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < labels->len; i++) {
        GArray *members = g_hash_table_lookup(by_label, labels->pdata[i]);
        if (!members) {
            members = g_array_new(FALSE, FALSE, sizeof(guint));
            g_ptr_array_add(groups, members);
            g_hash_table_insert(by_label, labels->pdata[i], members);
        }
        g_array_append_val(members, i);
    }
    for (guint i = 0; i < groups->len; i++) {
        const GArray *members = groups->pdata[i];
        if (members->len > 1)
            add_detail(&(Namesakes){subjects, &g_array_index(members, guint, 0), members->len}, detail,
                       labels);
    }
    return groups->len < labels->len;
}

GPtrArray *labels_of(const LabelSubject *subjects, guint count) {
    static const Detail DETAILS[] = {its_module, its_place, its_part_of_the_name, its_number, its_turn};
    GPtrArray *labels = g_ptr_array_new_full(count, g_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, short_name_free);
    for (guint i = 0; i < count; i++) {
        ShortName *name = g_hash_table_lookup(names, subjects[i].name);
        if (!name)
            g_hash_table_insert(names, (gpointer)subjects[i].name, name = short_name_new(&subjects[i]));
        g_ptr_array_add(labels, plain_label(&subjects[i], name));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(DETAILS) && tell_apart(subjects, labels, DETAILS[i]);)
        i++;
    return labels;
}

static LabelSubject subject_of(const Row *row) {
    return (LabelSubject){row->name, row->module, row->place, row->number, row->kind == ROW_LOOP};
}

GHashTable *row_labels_of(const GPtrArray *rows) {
    GHashTable *by_row = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    g_autofree LabelSubject *subjects = g_new(LabelSubject, rows->len);
    for (guint i = 0; i < rows->len; i++) {
        if (rows->pdata[i] && g_hash_table_insert(by_row, rows->pdata[i], NULL)) {
            subjects[distinct->len] = subject_of(rows->pdata[i]);
            g_ptr_array_add(distinct, rows->pdata[i]);
        }
    }
    g_autoptr(GPtrArray) labels = labels_of(subjects, distinct->len);
    for (guint i = 0; i < distinct->len; i++)
        g_hash_table_insert(by_row, distinct->pdata[i], g_steal_pointer(&labels->pdata[i]));
    return by_row;
}

char *row_label(const Row *row) {
    LabelSubject subject = subject_of(row);
    g_autoptr(GPtrArray) labels = labels_of(&subject, 1);
    return g_ptr_array_steal_index(labels, 0);
}
