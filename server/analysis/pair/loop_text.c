#include "analysis/pair/loop_text.h"

#include "base/containers.h"
#include "base/line_diff.h"

/* A line that starts loops. Lines are counted from the start of the function's text. */
typedef struct {
    guint line;
    guint depth;        /* how many of the function's loops are around it */
    guint partner;      /* the other run's statement on the line that the diff gives, or NO_INDEX */
    gboolean is_edited; /* the diff gives no line, or one that is now at another depth */
    guint goes_to;      /* a line of the reference, or NO_INDEX for a new loop */
} Statement;

typedef struct {
    Lines lines;
    guint *same;         /* by line: the other run's, or NO_INDEX */
    guint *statement_at; /* by line: an index, or NO_INDEX */
    GArray *statements;  /* Statement, by line */
} Version;

static void version_clear(Version *version) {
    lines_clear(&version->lines);
    g_free(version->same);
    g_free(version->statement_at);
    g_clear_pointer(&version->statements, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, version_clear)

static Statement *statement(const Version *version, guint index) {
    return &g_array_index(version->statements, Statement, index);
}

static gboolean read_version(Version *version, Slice slice) {
    const Routine *routine = slice.spots->routine;
    if (!routine || !routine->text)
        return FALSE;
    guint32 file = place_of_region(&(Region){routine->file, 1}).file;
    version->lines = lines_of(routine->text);
    version->statement_at = no_indices(version->lines.count);
    version->statements = g_array_new(FALSE, FALSE, sizeof(Statement));
    for (const Spot *spot = slice.spots; spot < slice.spots + slice.count; spot++) {
        gint64 line = (gint64)spot->extent.first_line - routine->text_line;
        if (place_of_region(&spot->extent).file != file || line < 0 || line >= version->lines.count)
            return FALSE;
        if (version->statement_at[line] != NO_INDEX)
            continue;
        version->statement_at[line] = version->statements->len;
        g_array_append_vals(version->statements, &(Statement){(guint)line, loop_depth(spot->loop)}, 1);
    }
    return TRUE;
}

/* Where an insertion starts with the same line as what follows it, as a loop's heading often does, the diff
 * could take either for the old one. A heading belongs with its body, so it is the later. */
static void keep_headings_with_bodies(const Version *version, const Version *other) {
    guint *same = version->same, next = NO_INDEX;
    for (guint line = version->lines.count; line-- > 0;) {
        guint below = line + 1 < version->lines.count ? same[line + 1] : NO_INDEX;
        if (below != NO_INDEX && below > 0 && version->lines.hashes[line] == other->lines.hashes[below - 1])
            same[line] = below - 1;
        else if (same[line] >= next)
            same[line] = NO_INDEX;
        next = MIN(next, same[line]);
    }
}

static void find_partners(const Version *version, const Version *other) {
    for (guint i = 0; i < version->statements->len; i++) {
        Statement *own = statement(version, i);
        own->goes_to = version->same[own->line];
        own->partner = own->goes_to == NO_INDEX ? NO_INDEX : other->statement_at[own->goes_to];
        own->is_edited = own->goes_to == NO_INDEX ||
                         (own->partner != NO_INDEX && statement(other, own->partner)->depth != own->depth);
    }
}

/* A loop's heading says little, so the line after it counts too. */
static guint64 opening_text(const Version *version, guint line) {
    return hash_mix(version->lines.hashes[line],
                    line + 1 < version->lines.count ? version->lines.hashes[line + 1] : 0);
}

/* Finds the loops that were cut and pasted. */
static void match_reordered(const Version *reference, const Version *moved) {
    g_auto(IdMap) texts;
    id_map_init(&texts, 0);
    g_autofree guint *only = no_indices(reference->statements->len); /* by text */
    for (guint i = 0; i < reference->statements->len; i++)
        if (statement(reference, i)->goes_to == NO_INDEX) {
            guint known = texts.count,
                  text = id_map_add(&texts, opening_text(reference, statement(reference, i)->line));
            only[text] = text == known ? i : NO_INDEX;
        }
    for (guint i = 0; i < moved->statements->len; i++) {
        Statement *own = statement(moved, i);
        guint text =
            own->goes_to == NO_INDEX ? id_map_find(&texts, opening_text(moved, own->line)) : NO_INDEX;
        if (text == NO_INDEX || only[text] == NO_INDEX)
            continue;
        own->goes_to = statement(reference, only[text])->line;
        own->is_edited = statement(reference, only[text])->is_edited = FALSE;
        only[text] = NO_INDEX;
    }
}

/* Lists the edited statements from `*next` up to one that the edit left in place, which it passes. */
static void next_edited(const Version *version, guint *next, GPtrArray *edited) {
    g_ptr_array_set_size(edited, 0);
    while (*next < version->statements->len) {
        Statement *own = statement(version, (*next)++);
        if (own->is_edited)
            g_ptr_array_add(edited, own);
        else if (own->partner != NO_INDEX)
            break;
    }
}

/* Loops whose headings were changed or swapped pair in order, where an edit left as many, nested alike. */
static void match_rewritten(const Version *reference, const Version *moved) {
    g_autoptr(GPtrArray) before = g_ptr_array_new(), after = g_ptr_array_new();
    for (guint left = 0, right = 0; right < moved->statements->len;) {
        next_edited(reference, &left, before);
        next_edited(moved, &right, after);
        Statement **olds = (Statement **)before->pdata, **news = (Statement **)after->pdata;
        gboolean alike = before->len == after->len;
        for (guint i = 0; alike && i < after->len; i++)
            alike = olds[i]->depth == news[i]->depth;
        for (guint i = 0; alike && i < after->len; i++)
            news[i]->goes_to = olds[i]->line;
    }
}

static void rewrite_lines(const Version *version, Slice moved, int reference_start) {
    int start = moved.spots->routine->text_line;
    for (Spot *spot = moved.spots; spot < moved.spots + moved.count; spot++) {
        const Statement *own = statement(version, version->statement_at[spot->first - start]);
        int length = spot_length(spot);
        if (own->goes_to == NO_INDEX) {
            /* To a file that the reference lacks, where it can pair only with runs that have the same edit.
             */
            spot->file = hash_mix(spot->file, opening_text(version, own->line)) | 1;
            spot->first = (int)own->line;
        } else {
            spot->first = (int)MIN((gint64)reference_start + own->goes_to, G_MAXINT);
        }
        spot->last = (int)MIN((gint64)spot->first + length, G_MAXINT);
        spot->moved = spot->first != spot->extent.first_line;
        spot->by_text = own->goes_to != NO_INDEX && !own->is_edited;
    }
}

gboolean follow_text(Slice reference, Slice moved) {
    g_auto(Version) before = {0}, after = {0};
    if (!read_version(&before, reference) || !read_version(&after, moved))
        return FALSE;
    after.same = line_diff(after.lines, before.lines);
    keep_headings_with_bodies(&after, &before);
    before.same = no_indices(before.lines.count);
    for (guint line = 0; line < after.lines.count; line++)
        if (after.same[line] != NO_INDEX)
            before.same[after.same[line]] = line;
    find_partners(&before, &after);
    find_partners(&after, &before);
    match_reordered(&before, &after);
    match_rewritten(&before, &after);
    rewrite_lines(&after, moved, reference.spots->routine->text_line);
    return TRUE;
}

/* From a text's hash to its line plus 1, or to 0 if several lines have it. */
static GHashTable *unique_lines(Lines lines) {
    GHashTable *table = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint line = 0; line < lines.count; line++)
        g_hash_table_insert(
            table, &lines.hashes[line],
            GUINT_TO_POINTER(g_hash_table_contains(table, &lines.hashes[line]) ? 0 : line + 1));
    return table;
}

static guint first_line_in(const Spot *spot) {
    return (guint)(spot->extent.first_line - spot->routine->text_line);
}

static guint end_line_in(const Spot *spot, const Version *version) {
    return MIN(first_line_in(spot) + (guint)MAX(spot->extent.last_line - spot->extent.first_line, 0) + 1,
               version->lines.count);
}

const Spot **follow_bodies(Slice from, Slice to) {
    const Spot **homes = g_new0(const Spot *, from.count);
    g_auto(Version) before = {0}, after = {0};
    if (!from.spots->routine || !to.spots->routine ||
        g_strcmp0(from.spots->routine->text, to.spots->routine->text) == 0 || !read_version(&before, from) ||
        !read_version(&after, to))
        return homes;
    g_autofree const Spot **loop_at = g_new0(const Spot *, after.lines.count + 1); /* by line plus 1 */
    for (const Spot *spot = to.spots; spot < to.spots + to.count; spot++)
        for (guint line = first_line_in(spot); spot_is_innermost(spot) && line < end_line_in(spot, &after);
             line++)
            loop_at[line + 1] = loop_at[line + 1] ?: spot;
    g_autoptr(GHashTable) own = unique_lines(before.lines), other = unique_lines(after.lines);
    for (guint i = 0; i < from.count; i++) {
        const Spot *spot = &from.spots[i], *home = NULL;
        guint lines = 0, found = 0;
        /* A heading or a brace that several loops have says nothing. */
        for (guint line = first_line_in(spot); spot_is_innermost(spot) && line < end_line_in(spot, &before);
             line++) {
            const guint64 *text = &before.lines.hashes[line];
            if (!g_hash_table_lookup(own, text))
                continue;
            const Spot *there = loop_at[GPOINTER_TO_UINT(g_hash_table_lookup(other, text))];
            home = home ?: there;
            lines++;
            found += there && there == home;
        }
        homes[i] = 2 * found >= lines ? home : NULL;
    }
    return homes;
}
