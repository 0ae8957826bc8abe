#include "binary/x86/assembler.h"

#include <string.h>

#include "binary/x86/decoded.h"

/* LLVM writes st(1), and has its own ways with a gather's size and with rounding, which cost nothing. */
static void append_respelled(GString *text, const char *line) {
    if (!strchr(line, '{') && !strstr(line, " st") && !strstr(line, "gather")) {
        g_string_append_printf(text, "%s\n", line);
        return;
    }
    g_autoptr(GRegex) unread = g_regex_new(" \\{(r.-)?sae\\}|\\w+ ptr (?=[^]]*mm\\d+\\*)", 0, 0, NULL);
    g_autoptr(GRegex) stack = g_regex_new("\\bst(\\d)", 0, 0, NULL);
    g_autofree char *shorter = g_regex_replace_literal(unread, line, -1, 0, "", 0, NULL);
    g_autofree char *respelled = g_regex_replace(stack, shorter, -1, 0, "st(\\1)", 0, NULL);
    g_string_append_printf(text, "%s\n", respelled);
}

void append_for_assembler(GString *text, const Code *code, guint instruction, gboolean without_load) {
    Decoded decoded;
    code_decode(code, instruction, &decoded);
    for (guint i = 1; without_load && i < decoded.info.operand_count_visible; i++) {
        if (decoded.operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) {
            decoded.operands[i].type = ZYDIS_OPERAND_TYPE_REGISTER;
            decoded.operands[i].reg = decoded.operands[0].reg;
        }
    }
    if (decoded.info.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE) {
        g_string_append_printf(text, "%s top\n", ZydisMnemonicGetString(decoded.info.mnemonic));
        return;
    }
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
    char line[256] = "";
    ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.operands,
                                    decoded.info.operand_count_visible, line, sizeof line,
                                    ZYDIS_RUNTIME_ADDRESS_NONE, NULL);
    append_respelled(text, line);
}
