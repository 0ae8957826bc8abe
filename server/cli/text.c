#include "cli/text.h"

#include <string.h>

#include "base/terminal.h"
#include "model/metric.h"

char *escaped(const char *text, gboolean as_markdown) {
    g_autofree char *plain = printable(text);
    GString *out = g_string_new(NULL);
    for (const char *at = plain; *at; at++) {
        gboolean inside_word = *at == '_' && at > plain && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (as_markdown && strchr("\\`*_[]<>|&~@#$", *at) && !inside_word)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

glong text_width(const char *text) {
    glong width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
    }
    return width;
}

void add_cell(TextTable *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(table->cells, escaped(text, table->as_markdown));
}

void add_figure(TextTable *table, double figure, gboolean is_signed, const char *suffix) {
    int decimals = fabs(figure) > 0 && fabs(figure) < 0.1 ? MIN(1 - (int)floor(log10(fabs(figure))), 6) : 2;
    if (is_known(figure))
        add_cell(table, "%s%.*f%s", is_signed && figure > 0 ? "+" : "", decimals, figure, suffix);
    else
        add_cell(table, "-");
}

TextTable text_table_new(gboolean as_markdown, guint text_columns) {
    return (TextTable){as_markdown, 0, text_columns, g_ptr_array_new_with_free_func(g_free)};
}

static void print_row(const TextTable *table, guint start, const glong *widths) {
    g_autoptr(GString) line = g_string_new(table->as_markdown ? "| " : "");
    for (guint i = 0; i < table->width; i++) {
        const char *cell = table->cells->pdata[start + i];
        int padding = (int)(widths[i] - text_width(cell)), left = i < table->text_columns ? 0 : padding;
        g_string_append_printf(line, "%*s%s%*s%s", left, "", cell, padding - left, "",
                               table->as_markdown ? " | " : "  ");
    }
    puts(g_strchomp(line->str));
}

void text_table_print(TextTable *table) {
    g_autofree glong *widths = g_new0(glong, table->width);
    for (guint i = 0; i < table->cells->len; i++)
        widths[i % table->width] = MAX(widths[i % table->width], text_width(table->cells->pdata[i]));
    putchar('\n');
    print_row(table, 0, widths);
    for (guint i = 0; table->as_markdown && i < table->width; i++)
        printf("|%s%s", i < table->text_columns ? " --- " : " ---: ", i + 1 == table->width ? "|\n" : "");
    for (guint start = table->width; start < table->cells->len; start += table->width)
        print_row(table, start, widths);
    g_ptr_array_unref(table->cells);
}

void print_line(const char *prefix, const char *text, gboolean as_markdown) {
    g_autofree char *line = escaped(text, as_markdown);
    printf("%s%s\n", prefix, line);
}
