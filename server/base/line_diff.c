/* Patience diff: lines that each text has once anchor the rest. */
#include "base/line_diff.h"

#include "base/containers.h"

enum {
    MOST_DEPTH = 8 /* of stretches within stretches */
};

/* The lines from `start` up to `end`, in each text. */
typedef struct {
    guint start[2], end[2];
} Stretch;

typedef struct {
    guint count[2], at[2];
    guint previous; /* in the longest rising chain that ends here */
} Occurrences;

Lines lines_of(const char *text) {
    GArray *hashes = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 hash = 0;
    for (const char *at = text;; at++) {
        if (*at && *at != '\n') {
            hash = g_ascii_isspace(*at) ? hash : hash_mix(hash, (guchar)*at);
            continue;
        }
        g_array_append_val(hashes, hash);
        hash = 0;
        if (!*at)
            break;
    }
    guint count = hashes->len;
    return (Lines){(guint64 *)g_array_free(hashes, FALSE), count};
}

void lines_clear(Lines *lines) {
    g_free(lines->hashes);
}

/* Returns each distinct line's occurrences, in the order of the first text. The caller frees them. */
static Occurrences *count_lines(const Lines texts[2], Stretch stretch, guint *count) {
    guint most = stretch.end[0] - stretch.start[0] + stretch.end[1] - stretch.start[1];
    g_auto(IdMap) distinct;
    id_map_init(&distinct, most);
    Occurrences *lines = g_new0(Occurrences, most);
    for (int side = 0; side < 2; side++)
        for (guint i = stretch.start[side]; i < stretch.end[side]; i++) {
            Occurrences *line = &lines[id_map_add(&distinct, texts[side].hashes[i])];
            line->count[side]++;
            line->at[side] = i;
        }
    *count = distinct.count;
    return lines;
}

/* Chains the most lines that both texts have once and in one order. Returns the last, or NO_INDEX. */
static guint chain_anchors(Occurrences *lines, guint count) {
    g_autofree guint *ends = g_new0(guint, count); /* of the best chain of each length */
    guint longest = 0;
    for (guint i = 0; i < count; i++) {
        if (lines[i].count[0] != 1 || lines[i].count[1] != 1)
            continue;
        guint low = 0;
        for (guint high = longest; low < high;) {
            guint middle = (low + high) / 2;
            if (lines[ends[middle]].at[1] < lines[i].at[1])
                low = middle + 1;
            else
                high = middle;
        }
        lines[i].previous = low ? ends[low - 1] : NO_INDEX;
        ends[low] = i;
        longest = MAX(longest, low + 1);
    }
    return longest ? ends[longest - 1] : NO_INDEX;
}

static gboolean has_both(Stretch stretch) {
    return stretch.start[0] < stretch.end[0] && stretch.start[1] < stretch.end[1];
}

static void match_stretch(const Lines texts[2], Stretch stretch, int depth, guint *same) {
    const guint64 *from = texts[0].hashes, *to = texts[1].hashes;
    while (has_both(stretch) && from[stretch.start[0]] == to[stretch.start[1]])
        same[stretch.start[0]++] = stretch.start[1]++;
    while (has_both(stretch) && from[stretch.end[0] - 1] == to[stretch.end[1] - 1])
        same[--stretch.end[0]] = --stretch.end[1];
    if (!has_both(stretch) || depth == MOST_DEPTH)
        return;
    guint count;
    g_autofree Occurrences *lines = count_lines(texts, stretch, &count);
    guint last = chain_anchors(lines, count);
    for (guint anchor = last; anchor != NO_INDEX; anchor = lines[anchor].previous) {
        const guint *at = lines[anchor].at;
        same[at[0]] = at[1];
        match_stretch(texts, (Stretch){{at[0] + 1, at[1] + 1}, {stretch.end[0], stretch.end[1]}}, depth + 1,
                      same);
        stretch.end[0] = at[0];
        stretch.end[1] = at[1];
    }
    if (last != NO_INDEX)
        match_stretch(texts, stretch, depth + 1, same);
}

guint *line_diff(Lines from, Lines to) {
    guint *same = no_indices(from.count);
    match_stretch((Lines[]){from, to}, (Stretch){{0, 0}, {from.count, to.count}}, 0, same);
    return same;
}
