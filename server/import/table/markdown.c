#include "import/table/markdown.h"

#include <string.h>

#include "model/stated_limits.h"

/* Returns the next bar that is not escaped, or the end of the text. */
static char *next_bar(char *text) {
    while (*text && *text != '|')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

static guint count_cells(char *line) {
    guint count = 1;
    for (char *bar = next_bar(line); *bar; bar = next_bar(bar + 1))
        count++;
    return count;
}

/* Returns the end of the name that starts at `name`, passing at most `surplus` bars. */
static char *name_end(char *name, guint surplus) {
    int depth = 0;
    char *at = name;
    for (;; at++, surplus--) {
        for (char *bar = next_bar(at); at < bar; at++)
            depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
        const char *word_end = at > name && at[-1] == '|' ? at - 1 : at;
        const gssize length = sizeof "operator" - 1;
        gboolean is_operator =
            word_end - name >= length && strncmp(word_end - length, "operator", (gsize)length) == 0;
        if (!*at || surplus == 0 || (depth <= 0 && !is_operator))
            return at;
    }
}

/* Removes `mark` from both ends of the cell, if it stands at both. */
static gboolean unwrap(char **cell, const char *mark) {
    size_t length = strlen(*cell), mark_length = strlen(mark);
    if (length <= 2 * mark_length || !g_str_has_prefix(*cell, mark) || !g_str_has_suffix(*cell, mark))
        return FALSE;
    (*cell)[length - mark_length] = '\0';
    *cell += mark_length;
    return TRUE;
}

/* Moves `*at` past one character, however it is escaped, and returns it. */
static char take_character(const char **at) {
    static const struct {
        const char *entity;
        char character;
    } ENTITIES[] = {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&#124;", '|'}, {"&nbsp;", ' '}};
    for (gsize i = 0; **at == '&' && i < G_N_ELEMENTS(ENTITIES); i++) {
        if (g_str_has_prefix(*at, ENTITIES[i].entity)) {
            *at += strlen(ENTITIES[i].entity);
            return ENTITIES[i].character;
        }
    }
    *at += **at == '\\' && g_ascii_ispunct((*at)[1]);
    return *(*at)++;
}

static void add_cell(Table *table, char *cell) {
    g_strstrip(cell);
    unwrap(&cell, "**");
    if (!unwrap(&cell, "`")) {
        char *out = cell;
        for (const char *at = cell; *at;)
            *out++ = take_character(&at);
        *out = '\0';
    }
    table_add_cell(table, cell, -1);
}

static char *without_outer_bars(char *line) {
    size_t length = strlen(line);
    if (length > 1 && line[length - 1] == '|' && line[length - 2] != '\\')
        line[length - 1] = '\0';
    return line + (line[0] == '|');
}

static void add_cells(Table *table, char *line, int name_column, guint width) {
    guint count = count_cells(line);
    for (int column = 0; line && column <= LIMIT_TABLE_COLUMNS; column++) {
        char *end = column == name_column && count > width ? name_end(line, count - width) : next_bar(line);
        char *rest = *end ? end + 1 : NULL;
        *end = '\0';
        add_cell(table, line);
        line = rest;
    }
}

Table *table_read_markdown(const char *path, const char *text, int name_column, guint width, GError **error) {
    g_autoptr(Table) table = table_new(path);
    for (guint number = 1; *text && table_check_size(table, NULL); number++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strstrip(g_strndup(text, length));
        if (line[strspn(line, "|-:+= \t")] != '\0') {
            table_add_row(table, number);
            add_cells(table, without_outer_bars(line), name_column, width);
        }
        text += length + (text[length] == '\n');
    }
    return table_check_size(table, error) ? g_steal_pointer(&table) : NULL;
}
